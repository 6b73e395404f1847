#include "formats/tflite.h"

#include <math.h>
#include <string.h>

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "formats/flatbuffer.h"
#include "formats/identify.h"
#include "formats/weights.h"

/* Field positions and numbers from schema.fbs. */
enum { MODEL_CODES = 1, MODEL_SUBGRAPHS = 2, MODEL_BUFFERS = 4, MODEL_SIGNATURES = 7 };
enum { GRAPH_TENSORS = 0, GRAPH_INPUTS = 1, GRAPH_OUTPUTS = 2, GRAPH_OPERATORS = 3 };
enum {
    TENSOR_SHAPE = 0,
    TENSOR_TYPE = 1,
    TENSOR_BUFFER = 2,
    TENSOR_NAME = 3,
    TENSOR_QUANTIZATION = 4,
    TENSOR_FREE_SHAPE = 7
};
enum { QUANTIZATION_SCALES = 2, QUANTIZATION_ZERO_POINTS = 3 };
enum { BUFFER_DATA = 0, BUFFER_OFFSET = 1, BUFFER_SIZE = 2 };
enum { SIGNATURE_INPUTS = 0, SIGNATURE_OUTPUTS = 1, SIGNATURE_KEY = 2, SIGNATURE_SUBGRAPH = 4 };
enum { MAP_NAME = 0, MAP_TENSOR = 1 };
enum { OPERATOR_CODE = 0, OPERATOR_INPUTS = 1, OPERATOR_OUTPUTS = 2, CODE_OLD = 0, CODE_NEW = 3 };
enum { EMBEDDING_LOOKUP = 7, RESHAPE = 22, GATHER = 36, SQUEEZE = 43, CAST = 53, EXPAND_DIMS = 70 };
enum {
    RESIZE_BILINEAR = 23,
    PAD = 34,
    STRIDED_SLICE = 45,
    TOPK = 48,
    SLICE = 65,
    TRANSPOSE_CONV = 67
};
enum {
    TILE = 69,
    FILL = 94,
    RANGE = 96,
    RESIZE_NEAREST = 97,
    UNIQUE = 103,
    WHERE = 109,
    BROADCAST_TO = 130
};
enum { SHAPE = 77, IF = 118, NMS_V4 = 120, NMS_V5 = 121 };
enum { TYPE_INT4 = 17, TYPE_UINT4 = 20 };
enum { MOST_OPERANDS = 16 };

typedef struct {
    ilap_arena *arena;
    ilap_flatbuffer *fb;
    size_t root, graph;
} reader;

static int32_t type_of(const reader *r, size_t tensor) {
    static const int32_t types[] = {
        ILAP_FLOAT32,   ILAP_FLOAT16,       ILAP_INT32,   ILAP_UINT8,
        ILAP_INT64,     ILAP_STRING,        ILAP_BOOL,    ILAP_INT16,
        ILAP_COMPLEX64, ILAP_INT8,          ILAP_FLOAT64, ILAP_COMPLEX128,
        ILAP_UINT64,    [15] = ILAP_UINT32, ILAP_UINT16,  [18] = ILAP_BFLOAT16};
    uint64_t type = ilap_fb_number(r->fb, tensor, TENSOR_TYPE, 1);
    return type < ILAP_COUNT(types) ? types[type] : 0;
}

static ilap_quantization read_quantization(const reader *r, size_t tensor) {
    size_t table = ilap_fb_child(r->fb, tensor, TENSOR_QUANTIZATION);
    int32_t bits = ilap_fb_integer_of(r->fb, table, QUANTIZATION_SCALES, 0),
            type = type_of(r, tensor);
    float scale;
    memcpy(&scale, &bits, sizeof scale);
    if (ilap_fb_count_of(r->fb, table, QUANTIZATION_SCALES) != 1 || !(scale > 0) ||
        !isfinite(scale) || !ilap_is_integer_type(type) || ilap_type_of(type)->size > 2)
        return (ilap_quantization){0};
    size_t zero_points = ilap_fb_child(r->fb, table, QUANTIZATION_ZERO_POINTS);
    return (ilap_quantization){scale, (int32_t)ilap_fb_value(r->fb, zero_points, 0, 8)};
}

/* A signature gives a tensor the name that its users know. */
static const char *name_in(const reader *r, size_t maps, uint64_t tensor) {
    for (size_t i = 0, count = ILAP_MIN(ilap_fb_count(r->fb, maps), ILAP_MOST_PORTS); i < count;
         i++) {
        size_t map = ilap_fb_item(r->fb, maps, i);
        if (ilap_fb_number(r->fb, map, MAP_TENSOR, 4) == tensor)
            return ilap_fb_name(r->arena, r->fb, ilap_fb_child(r->fb, map, MAP_NAME));
    }
    return NULL;
}

static ilap_port read_port(const reader *r, uint32_t index, size_t maps) {
    size_t tensor = ilap_fb_item_of(r->fb, r->graph, GRAPH_TENSORS, index);
    const char *own = ilap_fb_name(r->arena, r->fb, ilap_fb_child(r->fb, tensor, TENSOR_NAME)),
               *known = name_in(r, maps, index);
    ilap_port port = {.name = known ? known : own,
                      .alias = own,
                      .type = type_of(r, tensor),
                      .has_shape = true,
                      .rank = ilap_fb_count_of(r->fb, tensor, TENSOR_SHAPE),
                      .quantization = read_quantization(r, tensor)};
    port.is_unnamed = ilap_starts_with(port.name, "args_");
    if (!port.type) port.not_tensor = "resource, or of a packed type";
    r->fb->broken |= !tensor || port.rank > ILAP_MAX_RANK;
    if (r->fb->broken) port.rank = 0;
    for (size_t axis = 0; axis < port.rank; axis++) {
        bool is_free = ilap_fb_integer_of(r->fb, tensor, TENSOR_FREE_SHAPE, axis) < 0;
        port.dims[axis].size = is_free ? -1 : ilap_fb_integer_of(r->fb, tensor, TENSOR_SHAPE, axis);
    }
    return port;
}

static bool has_data(const reader *r, size_t buffer) {
    uint64_t offset = ilap_fb_number(r->fb, buffer, BUFFER_OFFSET, 8);
    return ilap_fb_bytes(r->fb, ilap_fb_child(r->fb, buffer, BUFFER_DATA)).size ||
           (offset > 1 &&
            ilap_fb_part(r->fb, offset, ilap_fb_number(r->fb, buffer, BUFFER_SIZE, 8)).size);
}

static bool is_constant(const reader *r, size_t tensor) {
    return has_data(r, ilap_fb_item_of(r->fb, r->root, MODEL_BUFFERS,
                                       ilap_fb_number(r->fb, tensor, TENSOR_BUFFER, 4)));
}

static const char *find_weight_type(const reader *r) {
    ilap_weight_tally tally = {0};
    for (size_t i = 0, count = ilap_fb_count_of(r->fb, r->graph, GRAPH_TENSORS); i < count; i++) {
        size_t tensor = ilap_fb_item_of(r->fb, r->graph, GRAPH_TENSORS, i);
        if (!is_constant(r, tensor)) continue;
        double values = ilap_fb_count_weights(r->fb, tensor, TENSOR_SHAPE);
        uint64_t type = ilap_fb_number(r->fb, tensor, TENSOR_TYPE, 1);
        ilap_count_weights(r->arena, &tally,
                           type == TYPE_INT4 || type == TYPE_UINT4
                               ? (ilap_weight_share){"int4", 4, values}
                               : ilap_weights_of_type(type_of(r, tensor), values));
    }
    return ilap_main_weight_type(&tally);
}

static uint64_t op_of(const reader *r, size_t node) {
    size_t code =
        ilap_fb_item_of(r->fb, r->root, MODEL_CODES, ilap_fb_number(r->fb, node, OPERATOR_CODE, 4));
    return ILAP_MAX(ilap_fb_number(r->fb, code, CODE_OLD, 1),
                    ilap_fb_number(r->fb, code, CODE_NEW, 4));
}

/* Whether the values of one of the node's inputs, and no constant, decide its result's size. */
static bool computes_its_size(const reader *r, size_t node) {
    static const struct {
        uint8_t op, first, last; /* the inputs that decide */
    } sizers[] = {
        {RESHAPE, 1, 1},        {RESIZE_BILINEAR, 1, 1}, {PAD, 1, 1},    {STRIDED_SLICE, 1, 3},
        {TOPK, 1, 1},           {SLICE, 1, 2},           {TILE, 1, 1},   {FILL, 0, 0},
        {RANGE, 0, 2},          {RESIZE_NEAREST, 1, 1},  {UNIQUE, 0, 0}, {WHERE, 0, 0},
        {TRANSPOSE_CONV, 0, 0}, {BROADCAST_TO, 1, 1}};
    size_t inputs = ilap_fb_count_of(r->fb, node, OPERATOR_INPUTS);
    uint64_t op = op_of(r, node);
    for (size_t i = 0; i < ILAP_COUNT(sizers); i++)
        for (size_t at = sizers[i].first; sizers[i].op == op && at <= sizers[i].last && at < inputs;
             at++)
            if (!is_constant(r, ilap_fb_item_of(r->fb, r->graph, GRAPH_TENSORS,
                                                (uint32_t)ilap_fb_integer_of(r->fb, node,
                                                                             OPERATOR_INPUTS, at))))
                return true;
    return false;
}

static bool sizes_outputs_late(const reader *r, const ilap_signature *signature) {
    size_t tensors = ilap_fb_count_of(r->fb, r->graph, GRAPH_TENSORS);
    bool *is_late = ILAP_NEW(r->arena, bool, tensors), is_any = false;
    for (size_t i = 0; i < signature->nodes; i++) {
        size_t node = ilap_fb_item_of(r->fb, r->graph, GRAPH_OPERATORS, i);
        uint32_t result = (uint32_t)ilap_fb_integer_of(r->fb, node, OPERATOR_OUTPUTS, 0);
        if (result < tensors) is_late[result] = computes_its_size(r, node);
    }
    for (size_t i = 0; i < signature->outputs.count; i++) {
        uint32_t output = (uint32_t)ilap_fb_integer_of(r->fb, r->graph, GRAPH_OUTPUTS, i);
        is_any |= output < tensors && is_late[output];
    }
    return is_any;
}

/* Follows the inputs' values to the operators whose work they decide. A tensor is put down to one
 * input only, which is enough for a warning. */
static void find_steering(const reader *r, ilap_signature *signature) {
    size_t tensors = ilap_fb_count_of(r->fb, r->graph, GRAPH_TENSORS);
    ilap_port **sources = ILAP_NEW(r->arena, ilap_port *, tensors);
    for (size_t i = 0; i < signature->inputs.count && !r->fb->broken; i++)
        sources[(uint32_t)ilap_fb_integer_of(r->fb, r->graph, GRAPH_INPUTS, i)] =
            &signature->inputs.items[i];
    for (size_t i = 0; i < signature->nodes; i++) {
        size_t node = ilap_fb_item_of(r->fb, r->graph, GRAPH_OPERATORS, i);
        uint64_t op = op_of(r, node);
        const char *name = op == IF                       ? "IF"
                           : op == WHERE                  ? "WHERE"
                           : op == UNIQUE                 ? "UNIQUE"
                           : op == NMS_V4 || op == NMS_V5 ? "NON_MAX_SUPPRESSION"
                                                          : NULL;
        size_t deciding =
            op == SHAPE ? 0
            : op == IF  ? 1
                        : ILAP_MIN(ilap_fb_count_of(r->fb, node, OPERATOR_INPUTS), MOST_OPERANDS);
        ilap_port *source = NULL;
        for (size_t at = 0; !source && at < deciding; at++) {
            uint32_t input = (uint32_t)ilap_fb_integer_of(r->fb, node, OPERATOR_INPUTS, at);
            if (input < tensors) source = sources[input];
        }
        uint32_t result = (uint32_t)ilap_fb_integer_of(r->fb, node, OPERATOR_OUTPUTS, 0);
        if (result < tensors) sources[result] = source;
        if (source && name) ilap_needs_to_fill(r->arena, source)->steers = name;
    }
}

/* Follows each input through the operators that keep its values, to the tables that it indexes. */
static void find_limits(const reader *r, ilap_signature *signature) {
    size_t tensors = ilap_fb_count_of(r->fb, r->graph, GRAPH_TENSORS);
    ilap_port **holders = ILAP_NEW(r->arena, ilap_port *, tensors);
    ILAP_EACH (port, &signature->inputs)
        if (ilap_is_integer_type(port->type) && !r->fb->broken)
            holders[(uint32_t)ilap_fb_integer_of(r->fb, r->graph, GRAPH_INPUTS,
                                                 ILAP_INDEX(port, &signature->inputs))] = port;
    for (size_t i = 0; i < signature->nodes; i++) {
        size_t node = ilap_fb_item_of(r->fb, r->graph, GRAPH_OPERATORS, i);
        uint64_t op = op_of(r, node);
        uint32_t source = (uint32_t)ilap_fb_integer_of(r->fb, node, OPERATOR_INPUTS, op == GATHER),
                 result = (uint32_t)ilap_fb_integer_of(r->fb, node, OPERATOR_OUTPUTS, 0);
        if (source >= tensors || result >= tensors || !holders[source]) continue;
        if (op == RESHAPE || op == SQUEEZE || op == CAST || op == EXPAND_DIMS)
            holders[result] = holders[source];
        size_t table = ilap_fb_item_of(
            r->fb, r->graph, GRAPH_TENSORS,
            (uint32_t)ilap_fb_integer_of(r->fb, node, OPERATOR_INPUTS, op != GATHER));
        if ((op == GATHER || op == EMBEDDING_LOOKUP) &&
            ilap_fb_count_of(r->fb, table, TENSOR_SHAPE) == 2)
            ilap_limit_to_table(r->arena, holders[source], "a table of embeddings",
                                ilap_fb_integer_of(r->fb, table, TENSOR_SHAPE, 0));
    }
}

/* The one that FILE:NAME names, or else that of the main graph. 0 if the file has none. */
static bool choose_signature(const reader *r, ilap_model *model, size_t *chosen,
                             ilap_error *error) {
    ilap_strings keys = {0};
    *chosen = 0;
    for (size_t i = 0, count = ILAP_MIN(ilap_fb_count_of(r->fb, r->root, MODEL_SIGNATURES),
                                        ILAP_MOST_PORTS);
         i < count; i++) {
        size_t signature = ilap_fb_item_of(r->fb, r->root, MODEL_SIGNATURES, i);
        const char *key =
            ilap_fb_name(r->arena, r->fb, ilap_fb_child(r->fb, signature, SIGNATURE_KEY));
        ILAP_PUSH(r->arena, &keys, key);
        if (model->function ? ilap_equal(key, model->function)
                            : !*chosen || !ilap_fb_number(r->fb, signature, SIGNATURE_SUBGRAPH, 4))
            *chosen = signature;
    }
    if (*chosen)
        ILAP_PUSH(r->arena, &model->for_adapter,
                  ilap_format(r->arena, "entry=%s",
                              ilap_fb_string(r->fb, ilap_fb_child(r->fb, *chosen, SIGNATURE_KEY))));
    if (keys.count > 1 && !model->function)
        ILAP_PUSH(r->arena, &model->for_adapter,
                  ilap_format(r->arena, "entries=%s", ilap_join(r->arena, &keys, ", ")));
    if (*chosen || !model->function || r->fb->broken) return true;
    ilap_error_set(error, "has no signature named '%s'", model->function);
    return ilap_hint_names(error, model->function, &keys, "Its signatures are");
}

static bool read_model(ilap_arena *arena, ilap_model *model, ilap_bytes file, ilap_error *error) {
    ilap_flatbuffer fb = {file};
    reader r = {arena, &fb, ilap_fb_root(&fb)};
    size_t chosen;
    if (!choose_signature(&r, model, &chosen, error)) return false;
    r.graph = ilap_fb_item_of(&fb, r.root, MODEL_SUBGRAPHS,
                              ilap_fb_number(&fb, chosen, SIGNATURE_SUBGRAPH, 4));
    ilap_signature *signature = &model->signature;
    *signature = (ilap_signature){.is_declared = true,
                                  .nodes = ilap_fb_count_of(&fb, r.graph, GRAPH_OPERATORS),
                                  .weights = find_weight_type(&r)};
    for (size_t field = GRAPH_INPUTS; field <= GRAPH_OUTPUTS; field++) {
        size_t count = ilap_fb_count_of(&fb, r.graph, field),
               maps = ilap_fb_child(&fb, chosen,
                                    field == GRAPH_INPUTS ? SIGNATURE_INPUTS : SIGNATURE_OUTPUTS);
        if (!ilap_check_port_count(count, error)) return false;
        for (size_t i = 0; i < count; i++)
            ILAP_PUSH(arena, field == GRAPH_INPUTS ? &signature->inputs : &signature->outputs,
                      read_port(&r, (uint32_t)ilap_fb_integer_of(&fb, r.graph, field, i), maps));
    }
    find_limits(&r, signature);
    find_steering(&r, signature);
    signature->sizes_outputs_late = sizes_outputs_late(&r, signature);
    if (signature->sizes_outputs_late)
        ILAP_PUSH(arena, &model->for_adapter, "sizes_outputs_late=1");
    /* Where the weights come last, only they show that the file was cut. */
    for (size_t i = 0, count = ilap_fb_count_of(&fb, r.root, MODEL_BUFFERS); i < count; i++)
        has_data(&r, ilap_fb_item_of(&fb, r.root, MODEL_BUFFERS, i));
    if (r.graph && !fb.broken) return true;
    ilap_error_set(error, "is truncated or damaged: it starts as a .tflite model, but parts of it "
                          "lie outside the file");
    return ILAP_HINT(error, ILAP_GET_IT_AGAIN);
}

static bool recognises(const char *path, ilap_bytes file) {
    (void)path;
    return ilap_has_magic(file, 4, "TFL3");
}

const ilap_file_format ilap_tfl3_format = {.name = "a .tflite file",
                                           .suffix = ".tflite",
                                           .has_functions = true,
                                           .recognises = recognises,
                                           .read = read_model};
