#include "engines/executorch/program.h"

#include <inttypes.h>
#include <string.h>

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "engines/executorch/xnnpack.h"
#include "engines/torch/archive.h"
#include "formats/flatbuffer.h"
#include "formats/identify.h"
#include "result/json.h"

/* Field positions and numbers from program.fbs. */
enum { PROGRAM_PLANS = 1, PROGRAM_SEGMENTS = 4, SEGMENT_OFFSET = 0, SEGMENT_SIZE = 1 };
enum {
    PLAN_NAME,
    PLAN_CONTAINERS,
    PLAN_VALUES,
    PLAN_INPUTS,
    PLAN_OUTPUTS,
    PLAN_CHAINS,
    PLAN_OPERATORS,
    PLAN_DELEGATES
};
enum {
    UNION_KIND = 0,
    UNION_CONTENT = 1,
    VALUE_INT = 2,
    VALUE_BOOL = 3,
    VALUE_DOUBLE = 4,
    VALUE_TENSOR = 5
};
enum {
    TENSOR_TYPE = 0,
    TENSOR_SIZES = 2,
    TENSOR_ORDER = 3,
    TENSOR_BUFFER = 5,
    TENSOR_DYNAMISM = 8
};
enum { CHAIN_INSTRUCTIONS = 2, KERNEL_CALL = 1, DELEGATE_CALL = 2 };
enum { DELEGATE_ID = 0, DELEGATE_DATA = 1, DATA_LOCATION = 0, DATA_INDEX = 1, IN_SEGMENT = 1 };
/* The header that follows the magic, if the file has segments. */
enum { HEADER_MAGIC_AT = 8, SEGMENTS_START_AT = 24 };
enum { MOST_DELEGATES = 20000 };

typedef struct {
    ilap_arena *arena;
    ilap_flatbuffer *fb;
    ilap_model *model;
    size_t root, plan;
} reader;

static void tell_adapter(const reader *r, const char *name, const char *value) {
    ILAP_PUSH(r->arena, &r->model->for_adapter, ilap_format(r->arena, "%s=%s", name, value));
}

static ilap_bytes read_segment(const reader *r, uint64_t index) {
    size_t segment = ilap_fb_item_of(r->fb, r->root, PROGRAM_SEGMENTS, index);
    uint64_t start = 0, size = ilap_fb_number(r->fb, segment, SEGMENT_SIZE, 8);
    ilap_bytes field = ilap_fb_part(r->fb, SEGMENTS_START_AT, sizeof start);
    if (ilap_has_magic(r->fb->file, HEADER_MAGIC_AT, "eh")) memcpy(&start, field.data, field.size);
    return ilap_fb_part(r->fb, size ? start + ilap_fb_number(r->fb, segment, SEGMENT_OFFSET, 8) : 0,
                        size);
}

/* A tensor that can change has the greatest size of each dimension, and does not say which can. */
static ilap_port read_port(const reader *r, size_t tensor, const char *name) {
    ilap_port port = {.name = name,
                      .type =
                          ilap_torch_type((int64_t)ilap_fb_number(r->fb, tensor, TENSOR_TYPE, 1)),
                      .has_shape = true,
                      .rank = ilap_fb_count_of(r->fb, tensor, TENSOR_SIZES),
                      .needs = ILAP_NEW(r->arena, ilap_input_needs, 1)};
    bool can_change = ilap_fb_number(r->fb, tensor, TENSOR_DYNAMISM, 1);
    if (!port.type) port.not_tensor = "tensor of an unusual type";
    r->fb->broken |= port.rank > ILAP_MAX_RANK;
    if (r->fb->broken) port.rank = 0;
    for (size_t axis = 0; axis < port.rank; axis++) {
        int64_t size = ilap_fb_integer_of(r->fb, tensor, TENSOR_SIZES, axis);
        bool is_free = can_change && size > 1 && !(port.rank == 4 && axis == 1),
             is_length = ilap_is_integer_type(port.type) || (axis == 0 && port.rank > 1);
        port.dims[axis].size = is_free ? -1 : size;
        if (is_free)
            port.needs->axes[axis] = (ilap_axis_needs){
                .most = size, .example = is_length ? 0 : size, .capped_by = "its exported range"};
    }
    return port;
}

/* The keys of a dict in a tree of arguments or results, as PyTorch writes it. None if it is no
 * dict. */
static ilap_strings list_keys(ilap_arena *arena, const json_t *node) {
    ilap_strings keys = {0};
    const char *context = ilap_json_text_at(node, "context");
    json_t *list = context && ilap_equal(ilap_json_text_at(node, "type"), "builtins.dict")
                       ? json_loads(context, 0, NULL)
                       : NULL;
    ILAP_EACH_JSON (key, list) ILAP_PUSH(arena, &keys, ilap_json_as_text(arena, key));
    json_decref(list);
    return keys;
}

/* Only keyword arguments, and the results in a dict, keep their names. Those come last. */
static ilap_strings list_names(const reader *r, size_t field) {
    size_t containers = ilap_fb_child(r->fb, r->plan, PLAN_CONTAINERS);
    json_t *tree = json_loads(
               ilap_fb_string(r->fb, ilap_fb_child(r->fb, containers, field == PLAN_OUTPUTS)), 0,
               NULL),
           *top = json_array_get(tree, 1);
    ilap_strings names = list_keys(
        r->arena,
        field == PLAN_OUTPUTS ? top : json_array_get(json_object_get(top, "children_spec"), 1));
    json_decref(tree);
    return names;
}

/* As JSON. A number among the arguments keeps the value that it was exported with. */
static const char *format_constant(const reader *r, uint64_t kind, size_t content) {
    uint64_t bits = ilap_fb_number(r->fb, content, 0, kind == VALUE_BOOL ? 1 : 8);
    double real;
    memcpy(&real, &bits, sizeof real);
    if (kind == VALUE_INT) return ilap_format(r->arena, "%" PRId64, (int64_t)bits);
    if (kind == VALUE_DOUBLE) return ilap_format(r->arena, "%.17e", real);
    return kind != VALUE_BOOL ? "null" : bits ? "true" : "false";
}

static const char *format_order(const reader *r, size_t tensor) {
    ilap_bytes order = ilap_fb_bytes(r->fb, ilap_fb_child(r->fb, tensor, TENSOR_ORDER));
    ilap_strings axes = {0};
    for (size_t i = 0; i < ILAP_MIN(order.size, ILAP_MAX_RANK); i++)
        ILAP_PUSH(r->arena, &axes, ilap_format(r->arena, "%d", order.data[i]));
    return ilap_format(r->arena, "[%s]", ilap_join(r->arena, &axes, ","));
}

/* The adapter gets each argument as a constant, or as the order of a tensor's axes in memory. */
static void read_ports(const reader *r, size_t field, ilap_ports *ports) {
    ilap_strings names = list_names(r, field);
    size_t count = ilap_fb_count_of(r->fb, r->plan, field),
           unnamed = names.count <= count ? count - names.count : count;
    for (size_t i = 0; i < count; i++) {
        size_t value = ilap_fb_item_of(r->fb, r->plan, PLAN_VALUES,
                                       (uint32_t)ilap_fb_integer_of(r->fb, r->plan, field, i)),
               content = ilap_fb_child(r->fb, value, UNION_CONTENT);
        uint64_t kind = ilap_fb_number(r->fb, value, UNION_KIND, 1);
        const char *name = i < unnamed ? ilap_format(r->arena, "%s_%zu",
                                                     field == PLAN_INPUTS ? "input" : "output", i)
                                       : names.items[i - unnamed];
        if (field == PLAN_INPUTS)
            tell_adapter(r, "argument",
                         kind == VALUE_TENSOR ? format_order(r, content)
                                              : format_constant(r, kind, content));
        else
            tell_adapter(r, "output", name);
        if (kind != VALUE_TENSOR) continue;
        ILAP_PUSH(r->arena, ports, read_port(r, content, name));
        ports->items[ports->count - 1].is_unnamed = i < unnamed;
    }
}

/* The adapter gets each instruction: a kernel's name, or a backend's after "@". */
static void read_instructions(const reader *r) {
    size_t chain = ilap_fb_item_of(r->fb, r->plan, PLAN_CHAINS, 0);
    for (size_t i = 0, count = ilap_fb_count_of(r->fb, chain, CHAIN_INSTRUCTIONS); i < count; i++) {
        size_t instruction = ilap_fb_item_of(r->fb, chain, CHAIN_INSTRUCTIONS, i);
        uint64_t kind = ilap_fb_number(r->fb, instruction, UNION_KIND, 1),
                 index =
                     ilap_fb_number(r->fb, ilap_fb_child(r->fb, instruction, UNION_CONTENT), 0, 4);
        size_t called = ilap_fb_item_of(
            r->fb, r->plan, kind == KERNEL_CALL ? PLAN_OPERATORS : PLAN_DELEGATES, index);
        bool is_call = kind == KERNEL_CALL || kind == DELEGATE_CALL;
        const char *name = is_call ? ilap_fb_string(r->fb, ilap_fb_child(r->fb, called, 0)) : "";
        tell_adapter(r, "instruction",
                     ilap_format(r->arena, "%s%.100s", kind == DELEGATE_CALL ? "@" : "", name));
        r->model->signature.nodes += is_call;
    }
}

/* NULL where a backend holds weights in a form of its own that is not known here. */
static const char *find_weight_type(const reader *r) {
    ilap_weight_tally tally = {0};
    size_t values_left = r->fb->file.size;
    for (size_t i = 0,
                count = ILAP_MIN(ilap_fb_count_of(r->fb, r->plan, PLAN_DELEGATES), MOST_DELEGATES);
         i < count; i++) {
        size_t data =
            ilap_fb_child(r->fb, ilap_fb_item_of(r->fb, r->plan, PLAN_DELEGATES, i), DELEGATE_DATA);
        if (ilap_fb_number(r->fb, data, DATA_LOCATION, 1) != IN_SEGMENT ||
            !ilap_count_xnnpack_weights(r->arena,
                                        read_segment(r, ilap_fb_number(r->fb, data, DATA_INDEX, 4)),
                                        &values_left, &tally))
            return NULL;
    }
    for (size_t i = 0, count = ilap_fb_count_of(r->fb, r->plan, PLAN_VALUES); i < count; i++) {
        size_t value = ilap_fb_item_of(r->fb, r->plan, PLAN_VALUES, i),
               tensor = ilap_fb_child(r->fb, value, UNION_CONTENT);
        if (ilap_fb_number(r->fb, value, UNION_KIND, 1) == VALUE_TENSOR &&
            ilap_fb_number(r->fb, tensor, TENSOR_BUFFER, 4))
            ilap_count_weights(
                r->arena, &tally,
                ilap_weights_of_type(
                    ilap_torch_type((int64_t)ilap_fb_number(r->fb, tensor, TENSOR_TYPE, 1)),
                    ilap_fb_count_weights(r->fb, tensor, TENSOR_SIZES)));
    }
    return ilap_main_weight_type(&tally);
}

/* The one that FILE:NAME names, or else "forward", or else the first. */
static bool choose_plan(reader *r, ilap_error *error) {
    const char *wanted = r->model->function;
    ilap_strings names = {0};
    for (size_t i = 0,
                count = ILAP_MIN(ilap_fb_count_of(r->fb, r->root, PROGRAM_PLANS), ILAP_MOST_PORTS);
         i < count; i++) {
        size_t plan = ilap_fb_item_of(r->fb, r->root, PROGRAM_PLANS, i);
        const char *name = ilap_fb_name(r->arena, r->fb, ilap_fb_child(r->fb, plan, PLAN_NAME));
        ILAP_PUSH(r->arena, &names, name);
        if (wanted ? ilap_equal(name, wanted) : !r->plan || ilap_equal(name, "forward"))
            r->plan = plan;
    }
    tell_adapter(r, "entry", ilap_fb_string(r->fb, ilap_fb_child(r->fb, r->plan, PLAN_NAME)));
    if (r->plan || !wanted || r->fb->broken) return true;
    ilap_error_set(error, "has no method named '%s'", wanted);
    return ilap_hint_names(error, wanted, &names, "Its methods are");
}

static bool read_model(ilap_arena *arena, ilap_model *model, ilap_bytes file, ilap_error *error) {
    ilap_flatbuffer fb = {file};
    reader r = {arena, &fb, model, ilap_fb_root(&fb)};
    ilap_signature *signature = &model->signature;
    if (!choose_plan(&r, error)) return false;
    if (!ilap_check_port_count(ILAP_MAX(ilap_fb_count_of(&fb, r.plan, PLAN_INPUTS),
                                        ilap_fb_count_of(&fb, r.plan, PLAN_OUTPUTS)),
                               error))
        return false;
    *signature = (ilap_signature){.is_declared = true, .weights = find_weight_type(&r)};
    read_ports(&r, PLAN_INPUTS, &signature->inputs);
    read_ports(&r, PLAN_OUTPUTS, &signature->outputs);
    read_instructions(&r);
    /* The weights come last, so only they show that the file was cut. */
    for (size_t i = 0, count = ilap_fb_count_of(&fb, r.root, PROGRAM_SEGMENTS); i < count; i++)
        read_segment(&r, i);
    if (r.plan && !fb.broken) return true;
    ilap_error_set(error, "is truncated or damaged: it starts as an ExecuTorch program, but parts "
                          "of it lie outside the file");
    return ILAP_HINT(error, ILAP_GET_IT_AGAIN);
}

static bool recognises(const char *path, ilap_bytes file) {
    (void)path;
    return ilap_has_magic(file, 4, "ET12");
}

const ilap_file_format ilap_executorch_format = {.name = "a .pte file",
                                                 .suffix = ".pte",
                                                 .has_functions = true,
                                                 .recognises = recognises,
                                                 .read = read_model};
