#include "formats/onnx.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/tensor/proto.h"
#include "core/tensor/protobuf.h"
#include "formats/identify.h"
#include "formats/onnx_needs.h"
#include "formats/weights.h"

/* Field numbers from onnx.proto. */
enum { MODEL_GRAPH = 7, MODEL_OPSET = 8 };
enum { GRAPH_NODE = 1, GRAPH_INITIALIZER = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT = 12 };
enum { NODE_INPUT = 1, NODE_OUTPUT = 2, NODE_OP = 4, NODE_ATTRIBUTE = 5 };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_INT = 3, ATTRIBUTE_TEXT = 4, ATTRIBUTE_TENSOR = 5 };
enum { ATTRIBUTE_GRAPH = 6, ATTRIBUTE_INTS = 8, ATTRIBUTE_TEXTS = 9 };
enum { VALUE_NAME = 1, VALUE_TYPE = 2 };
enum { TYPE_TENSOR = 1, TYPE_SEQUENCE = 4, TYPE_MAP = 5, TYPE_OPTIONAL = 9 };
enum { TENSOR_ELEMENT = 1, TENSOR_SHAPE = 2, DIM_VALUE = 1, DIM_NAME = 2 };

enum { DEEPEST_SUBGRAPH = 64, SMALL_CONSTANT_BYTES = 512, MOST_ATTRIBUTE_VALUES = 1000 };
/* Names are looked up by going through a list, which these keep short. */
enum { MOST_FED = 2000, MOST_PORTS = 20000, MOST_FILES = 20000, MOST_GRAPH_MIB = 512 };

typedef struct {
    ilap_arena *arena;
    ilap_model *model;
    ilap_signature *signature;
    ilap_onnx_graph *graph;
    size_t depth, bytes_before;
    const char *excess; /* the limit that it passed */
} parser;

static bool within(parser *p, size_t count, size_t limit, const char *what) {
    if (count > limit) p->excess = ilap_format(p->arena, "%zu %s", limit, what);
    return count <= limit;
}

/* Two bytes of a file can stand for hundreds in memory. */
static bool has_room(parser *p) {
    return within(p, (p->arena->bytes - p->bytes_before) >> 20, MOST_GRAPH_MIB,
                  "MiB of graph, weights aside") &&
           within(p, p->signature->inputs.count + p->signature->outputs.count, MOST_PORTS,
                  "inputs and outputs") &&
           within(p, p->model->external_files.count, MOST_FILES, "external data files");
}

static ilap_dim read_dim(ilap_arena *arena, ilap_bytes message) {
    static const char *const placeholders[] = {"", "?", "None", "-1"};
    ilap_dim dim = {-1, NULL};
    ilap_pb_reader reader = {.rest = message};
    for (ilap_pb_field field; ilap_pb_next(&reader, &field);) {
        if (field.number == DIM_VALUE) dim = (ilap_dim){(int64_t)field.value, NULL};
        if (field.number == DIM_NAME) dim = (ilap_dim){-1, ilap_pb_string(arena, &field)};
    }
    for (size_t i = 0; i < ILAP_COUNT(placeholders); i++)
        if (ilap_equal(dim.name, placeholders[i])) dim.name = NULL;
    return dim;
}

static bool read_tensor_type(parser *p, ilap_bytes message, ilap_port *port) {
    ilap_pb_reader reader = {.rest = message};
    for (ilap_pb_field field; ilap_pb_next(&reader, &field);) {
        if (field.number == TENSOR_ELEMENT) port->type = (int32_t)(field.value & INT32_MAX);
        if (field.number != TENSOR_SHAPE) continue;
        port->has_shape = true;
        ilap_pb_reader dims = {.rest = field.bytes};
        for (ilap_pb_field dim; ilap_pb_next(&dims, &dim);) {
            if (!within(p, port->rank + 1, ILAP_MAX_RANK, "dimensions in a tensor")) return false;
            port->dims[port->rank++] = read_dim(p->arena, dim.bytes);
        }
    }
    return !reader.broken;
}

static bool read_port(parser *p, ilap_bytes message, ilap_ports *ports) {
    ilap_arena *arena = p->arena;
    ilap_pb_field name = {0};
    ilap_bytes type = {0}, inner;
    if (!ilap_pb_find(message, VALUE_NAME, &name.bytes)) return false;
    ilap_port port = {.name = ilap_pb_string(arena, &name)};
    ilap_pb_find(message, VALUE_TYPE, &type);
    if (ilap_pb_find(type, TYPE_OPTIONAL, &inner)) port.optional = ilap_pb_find(inner, 1, &type);
    if (ilap_pb_find(type, TYPE_TENSOR, &inner)) {
        if (!read_tensor_type(p, inner, &port)) return false;
    } else {
        port.not_tensor = ilap_pb_find(type, TYPE_SEQUENCE, &inner) ? "sequence"
                          : ilap_pb_find(type, TYPE_MAP, &inner)    ? "map"
                                                                    : "sparse or untyped value";
    }
    ILAP_PUSH(arena, ports, port);
    return true;
}

static void need_external(const parser *p, const ilap_proto_header *header) {
    ILAP_EACH (file, &p->model->external_files) {
        if (strcmp(file->location, header->location) != 0) continue;
        file->needed_bytes = ILAP_MAX(file->needed_bytes, header->end_offset);
        return;
    }
    ILAP_PUSH(p->arena, &p->model->external_files, {header->location, header->end_offset});
}

/* `name` replaces the tensor's own, for the value of a Constant node. */
static bool read_constant(parser *p, ilap_bytes message, const char *name) {
    ilap_proto_header header;
    if (!ilap_read_proto_header(p->arena, message, &header)) return false;
    if (header.location) need_external(p, &header);
    ilap_tensor constant = header.tensor, with_data;
    ilap_error ignored;
    if (message.size <= SMALL_CONSTANT_BYTES && ilap_is_integer_type(constant.type) &&
        ilap_read_proto(p->arena, message, &with_data, &ignored))
        constant = with_data;
    if (name) constant.name = name;
    ILAP_PUSH(p->arena, &p->graph->constants, constant);
    return has_room(p);
}

static bool read_graph(parser *p, ilap_bytes message);

static ilap_strings list_ports(const parser *p, ilap_bytes graph, uint64_t number) {
    ilap_strings names = {0};
    ilap_pb_reader reader = {.rest = graph};
    for (ilap_pb_field field, name = {0};
         ilap_pb_next(&reader, &field) && names.count < MOST_PORTS;)
        if (field.number == number && ilap_pb_find(field.bytes, VALUE_NAME, &name.bytes))
            ILAP_PUSH(p->arena, &names, ilap_pb_string(p->arena, &name));
    return names;
}

/* A subgraph's nodes stand before their owner. Extra nodes and inputs tie its values to the
 * owner's. A loop's body takes a count and a condition first, and gives the next condition first.
 */
static bool read_subgraph(parser *p, ilap_bytes graph, ilap_onnx_node *owner) {
    ilap_strings carried = list_ports(p, graph, GRAPH_INPUT),
                 results = list_ports(p, graph, GRAPH_OUTPUT);
    bool is_loop = ilap_equal(owner->op, "Loop") && carried.count >= 2 && results.count;
    if (is_loop) carried = (ilap_strings){carried.items + 2, carried.count - 2};
    ilap_strings taken = {0};
    ILAP_EACH (name, &owner->inputs) ILAP_PUSH(p->arena, &taken, *name);
    ILAP_PUSH(p->arena, &p->graph->nodes, {"", taken, carried});
    if (!read_graph(p, graph)) return false;
    if (is_loop) ILAP_PUSH(p->arena, &p->graph->nodes, {"Loop", {results.items, 1}});
    ILAP_EACH (name, &results) ILAP_PUSH(p->arena, &owner->inputs, *name);
    return true;
}

static bool read_attribute(parser *p, ilap_bytes message, ilap_onnx_node *node) {
    ilap_onnx_attribute attribute = {.name = ""};
    bool is_constant = strcmp(node->op, "Constant") == 0 && node->outputs.count;
    ilap_pb_reader reader = {.rest = message};
    for (ilap_pb_field field; ilap_pb_next(&reader, &field);) {
        bool has_numbers = field.number == ATTRIBUTE_INT || field.number == ATTRIBUTE_INTS;
        ilap_pb_reader numbers = {.rest = field.bytes};
        for (uint64_t value; has_numbers && attribute.numbers.count < MOST_ATTRIBUTE_VALUES &&
                             ilap_pb_varint(&numbers, &value);)
            ILAP_PUSH(p->arena, &attribute.numbers, (int64_t)value);
        if ((field.number == ATTRIBUTE_TEXT || field.number == ATTRIBUTE_TEXTS) &&
            attribute.texts.count < MOST_ATTRIBUTE_VALUES &&
            field.bytes.size <= SMALL_CONSTANT_BYTES)
            ILAP_PUSH(p->arena, &attribute.texts, ilap_pb_string(p->arena, &field));
        if (field.number == ATTRIBUTE_NAME) attribute.name = ilap_pb_string(p->arena, &field);
        if (field.number == ATTRIBUTE_TENSOR &&
            !read_constant(p, field.bytes, is_constant ? node->outputs.items[0] : ""))
            return false;
        if (field.number == ATTRIBUTE_GRAPH && !read_subgraph(p, field.bytes, node)) return false;
        if (!has_room(p)) return false;
    }
    if (attribute.numbers.count || attribute.texts.count)
        ILAP_PUSH(p->arena, &node->attributes, attribute);
    return !reader.broken;
}

static bool read_node(parser *p, ilap_bytes message) {
    ilap_onnx_node node = {.op = "", .is_nested = p->depth > 1};
    ilap_pb_reader reader = {.rest = message};
    ilap_pb_field field;
    while (ilap_pb_next(&reader, &field)) {
        if (field.number == NODE_OP) node.op = ilap_pb_string(p->arena, &field);
        if (field.number == NODE_INPUT || field.number == NODE_OUTPUT)
            ILAP_PUSH(p->arena, field.number == NODE_INPUT ? &node.inputs : &node.outputs,
                      ilap_pb_string(p->arena, &field));
        if (!has_room(p)) return false;
    }
    if (reader.broken) return false;
    for (reader.rest = message; ilap_pb_next(&reader, &field);)
        if (field.number == NODE_ATTRIBUTE && !read_attribute(p, field.bytes, &node)) return false;
    ILAP_PUSH(p->arena, &p->graph->nodes, node);
    p->signature->draws_random |= ilap_starts_with(node.op, "Random") ||
                                  ilap_equal(node.op, "Multinomial") ||
                                  ilap_equal(node.op, "Bernoulli");
    p->signature->nodes += p->depth == 1 && strcmp(node.op, "Constant") != 0;
    return true;
}

static bool read_graph(parser *p, ilap_bytes message) {
    bool sound = within(p, ++p->depth, DEEPEST_SUBGRAPH, "levels of subgraphs"),
         is_top = p->depth == 1;
    ilap_pb_reader reader = {.rest = message};
    for (ilap_pb_field field; sound && ilap_pb_next(&reader, &field);) {
        if (field.number == GRAPH_NODE) sound = read_node(p, field.bytes);
        if (field.number == GRAPH_INITIALIZER) sound = read_constant(p, field.bytes, NULL);
        if (field.number == GRAPH_INPUT && is_top)
            sound = read_port(p, field.bytes, &p->signature->inputs);
        if (field.number == GRAPH_OUTPUT && is_top)
            sound = read_port(p, field.bytes, &p->signature->outputs);
        sound = sound && has_room(p);
    }
    p->depth--;
    return sound && !reader.broken;
}

static int by_name(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Older exporters list every weight as an input too. */
static bool set_aside_initializers(parser *p) {
    ilap_onnx_graph *graph = p->graph;
    size_t kept = 0, count = graph->constants.count;
    const char **names = ILAP_NEW(p->arena, const char *, count);
    for (size_t i = 0; i < count; i++) names[i] = graph->constants.items[i].name;
    qsort((void *)names, count, sizeof *names, by_name);
    ILAP_EACH (input, &p->signature->inputs) {
        if (bsearch((const void *)&input->name, (const void *)names, count, sizeof *names, by_name))
            ILAP_PUSH(p->arena, &p->signature->overridable, *input);
        else
            p->signature->inputs.items[kept++] = *input;
    }
    p->signature->inputs.count = kept;
    return within(p, kept, MOST_FED, "inputs to feed");
}

/* MatMulNBits packs its weights into bytes. */
static const char *find_weight_type(ilap_arena *arena, const ilap_onnx_graph *graph) {
    enum { UINT4 = 21, INT4 = 22, FIRST_FLOAT8 = 17, LAST_FLOAT8 = 20 };
    bool is_packed = false;
    ilap_weight_tally tally = {0};
    ILAP_EACH (node, &graph->nodes)
        ILAP_EACH (attribute, &node->attributes)
            is_packed |= ilap_equal(node->op, "MatMulNBits") &&
                         ilap_equal(attribute->name, "bits") && attribute->numbers.count &&
                         attribute->numbers.items[0] == 4;
    ILAP_EACH (constant, &graph->constants) {
        double values = constant->rank > 1;
        for (size_t axis = 0; axis < constant->rank; axis++)
            values *= (double)constant->shape[axis];
        int32_t type = constant->type;
        ilap_count_weights(
            arena, &tally,
            is_packed && type == ILAP_UINT8 ? (ilap_weight_share){"int4", 4, 2 * values}
            : type == UINT4 || type == INT4 ? (ilap_weight_share){"int4", 4, values}
            : type >= FIRST_FLOAT8 && type <= LAST_FLOAT8 ? (ilap_weight_share){"f8", 8, values}
                                                          : ilap_weights_of_type(type, values));
    }
    return ilap_main_weight_type(&tally);
}

static bool recognises(const char *path, ilap_bytes file) {
    (void)path;
    /* A model's producer could be any text, but a safetensors header's length has zeros. */
    bool is_safetensors = ilap_has_magic(file, 8, "{\"") && !file.data[6] && !file.data[7];
    bool is_flatbuffer = file.size > 8 && !file.data[1] && !file.data[2] && !file.data[3];
    if (is_safetensors || is_flatbuffer || ilap_has_magic(file, 4, "TFL3")) return false;
    /* ir_version comes first, and then a string or a graph. In a TensorProto a number follows. */
    if (file.data[0] != 0x08) return false;
    return file.size < 3 ||
           (file.data[1] < 0x40 && ((file.data[2] & 7) == ILAP_PB_BYTES || file.data[2] == 0x28));
}

static bool read_model(ilap_arena *arena, ilap_model *model, ilap_bytes file, ilap_error *error) {
    ilap_onnx_graph *graph = ILAP_NEW(arena, ilap_onnx_graph, 1);
    graph->inputs = &model->signature.inputs;
    model->signature = (ilap_signature){.is_declared = true};
    ilap_pb_reader reader = {.rest = file};
    for (ilap_pb_field field; ilap_pb_next(&reader, &field);) {}
    ilap_bytes message, opset;
    bool has_graph = ilap_pb_find(file, MODEL_GRAPH, &message);
    parser p = {arena, model, &model->signature, graph, .bytes_before = arena->bytes};
    bool is_damaged =
        reader.broken || (has_graph && !(read_graph(&p, message) && set_aside_initializers(&p)));
    if (p.excess) return ILAP_FAIL(error, "has more than %s, which is the limit", p.excess);

    if (!is_damaged) ilap_find_onnx_needs(arena, graph);
    model->signature.weights = find_weight_type(arena, graph);

    if (reader.missing_bytes)
        ilap_error_set(error, "is truncated: it has %s, and at least %s more are missing",
                       ilap_format_size(arena, (double)file.size),
                       ilap_format_size(arena, (double)reader.missing_bytes));
    else if (is_damaged)
        ilap_error_set(error,
                       "is damaged: it starts as an ONNX model, but its graph cannot be read");
    else if (!has_graph)
        ilap_error_set(error,
                       "holds no ONNX graph: it is truncated, or another kind of protobuf file");
    else if (!ilap_pb_find(file, MODEL_OPSET, &opset))
        ilap_error_set(error, "is truncated: it ends before its list of operator sets");
    else
        return true;
    return ILAP_HINT(error, ILAP_GET_IT_AGAIN);
}

const ilap_file_format ilap_onnx_format = {.name = "an ONNX file",
                                           .suffix = ".onnx",
                                           .recognises = recognises,
                                           .read = read_model,
                                           .external_word = "the external data"};
