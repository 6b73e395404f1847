#include "engines/torch/exported.h"

#include <string.h>

#include "core/base/text.h"
#include "engines/torch/archive.h"
#include "formats/weights.h"
#include "result/json.h"

/* Where the graph lies since PyTorch 2.8, and before. */
#define GRAPH_ENTRY "*/models/*.json"
#define OLD_GRAPH_ENTRY "*serialized_exported_program.json"

typedef struct {
    ilap_arena *arena;
    const json_t *tensors, *ranges;
} reader;

/* Follows keys, up to a NULL. */
#define AT(object, ...) follow(object, (const char *const[]){__VA_ARGS__, NULL})
static json_t *follow(const json_t *object, const char *const *keys) {
    for (; *keys; keys++) object = json_object_get(object, *keys);
    return (json_t *)object;
}

/* The file's numbers are one above PyTorch's own, but for bfloat16. */
static int32_t type_of(const json_t *tensor) {
    enum { BFLOAT16 = 13, LAST = 29 };
    json_int_t type = json_integer_value(json_object_get(tensor, "dtype"));
    return type == BFLOAT16          ? ILAP_BFLOAT16
           : type > 0 && type < LAST ? ilap_torch_type(type - 1)
                                     : 0;
}

/* A free size is a symbol, as in "Symbol('s53', ...)", or an expression of symbols. The latter has
 * the size of the example that the model was exported with. */
static void read_dim(const reader *r, const json_t *size, ilap_port *port, size_t axis) {
    const char *text = json_string_value(AT(size, "as_expr", "expr_str")), *start = "Symbol('";
    port->dims[axis].size = text ? -1 : json_integer_value(json_object_get(size, "as_int"));
    if (!text) return;
    if (!ilap_starts_with(text, start)) {
        port->needs->axes[axis].size =
            ILAP_MAX(json_integer_value(AT(size, "as_expr", "hint", "as_int")), 0);
        return;
    }
    const char *name = port->dims[axis].name =
        ilap_strndup(r->arena, text + strlen(start), strcspn(text + strlen(start), "'"));
    json_int_t least = json_integer_value(AT(r->ranges, name, "min_val")),
               most = json_integer_value(AT(r->ranges, name, "max_val"));
    /* A least size of 2 is only what the exporter assumed, and is not enforced. */
    port->needs->axes[axis] =
        (ilap_axis_needs){.least = least > 2 && least <= INT32_MAX ? least : 0,
                          .most = ILAP_MAX(most, 0),
                          .capped_by = "its exported range"};
}

static ilap_port read_port(const reader *r, const char *name) {
    const json_t *tensor = json_object_get(r->tensors, name),
                 *sizes = json_object_get(tensor, "sizes");
    ilap_port port = {.name = ilap_strdup(r->arena, name),
                      .is_unnamed = ilap_starts_with(name, "args_"),
                      .type = type_of(tensor),
                      .has_shape = true,
                      .rank = ILAP_MIN(json_array_size(sizes), ILAP_MAX_RANK),
                      .needs = ILAP_NEW(r->arena, ilap_input_needs, 1)};
    if (!port.type || port.rank < json_array_size(sizes))
        port.not_tensor = "tensor of an unusual type or rank";
    for (size_t axis = 0; axis < port.rank; axis++)
        read_dim(r, json_array_get(sizes, axis), &port, axis);
    return port;
}

static double count_values(const json_t *tensor) {
    double values = json_array_size(json_object_get(tensor, "sizes")) > 1;
    ILAP_EACH_JSON (size, json_object_get(tensor, "sizes"))
        values *= json_number_value(json_object_get(size, "as_int"));
    return values;
}

static void read_inputs(const reader *r, const json_t *specs, ilap_signature *signature) {
    ilap_weight_tally tally = {0};
    ILAP_EACH_JSON (spec, specs) {
        void *only = json_object_iter(spec);
        const json_t *argument = only ? json_object_get(json_object_iter_value(only), "arg") : NULL;
        const char *name = json_string_value(AT(argument, "as_tensor", "name")),
                   *weight = ilap_json_text_at(argument, "name");
        const json_t *tensor = weight ? json_object_get(r->tensors, weight) : NULL;
        ilap_count_weights(r->arena, &tally,
                           ilap_weights_of_type(type_of(tensor), count_values(tensor)));
        if (name && json_object_get(spec, "user_input") &&
            signature->inputs.count <= ILAP_MOST_PORTS)
            ILAP_PUSH(r->arena, &signature->inputs, read_port(r, name));
    }
    signature->weights = ilap_main_weight_type(&tally);
}

static void find_limits(const reader *r, const json_t *nodes, ilap_signature *signature) {
    ILAP_EACH_JSON (node, nodes) {
        if (!ilap_equal(ilap_json_text_at(node, "target"), "torch.ops.aten.embedding.default"))
            continue;
        const json_t *inputs = json_object_get(node, "inputs");
        const char *table =
                       json_string_value(AT(json_array_get(inputs, 0), "arg", "as_tensor", "name")),
                   *indexes =
                       json_string_value(AT(json_array_get(inputs, 1), "arg", "as_tensor", "name"));
        const json_t *rows = table ? json_array_get(AT(r->tensors, table, "sizes"), 0) : NULL;
        ILAP_EACH (port, &signature->inputs)
            if (rows && ilap_equal(port->name, indexes))
                ilap_limit_to_table(r->arena, port, ilap_strdup(r->arena, table),
                                    json_integer_value(json_object_get(rows, "as_int")));
    }
}

static bool read_program(ilap_arena *arena, const json_t *program, ilap_signature *signature,
                         ilap_error *error) {
    const json_t *graph = AT(program, "graph_module", "graph"),
                 *specs = AT(program, "graph_module", "signature");
    reader r = {arena, json_object_get(graph, "tensor_values"),
                json_object_get(program, "range_constraints")};
    if (!r.tensors || !specs) {
        ilap_error_set(
            error, "is damaged: it starts as an exported program, but its graph cannot be read");
        return ILAP_HINT(error, ILAP_GET_IT_AGAIN);
    }
    *signature = (ilap_signature){.is_declared = true,
                                  .nodes = json_array_size(json_object_get(graph, "nodes"))};
    read_inputs(&r, json_object_get(specs, "input_specs"), signature);
    ILAP_EACH_JSON (spec, json_object_get(specs, "output_specs")) {
        const char *name = json_string_value(AT(spec, "user_output", "arg", "as_tensor", "name"));
        if (name && signature->outputs.count <= ILAP_MOST_PORTS)
            ILAP_PUSH(arena, &signature->outputs, read_port(&r, name));
    }
    if (!ilap_check_port_count(ILAP_MAX(signature->inputs.count, signature->outputs.count), error))
        return false;
    find_limits(&r, json_object_get(graph, "nodes"), signature);
    return true;
}

static bool read_model(ilap_arena *arena, ilap_model *model, ilap_bytes file, ilap_error *error) {
    ilap_arena scratch = {0};
    ilap_bytes text;
    bool is_read = ilap_torch_read_entry(
        &scratch, file, ilap_torch_has_entry(file, GRAPH_ENTRY) ? GRAPH_ENTRY : OLD_GRAPH_ENTRY,
        &text, error);
    json_t *program = is_read && text.data
                          ? json_loadb((const char *)text.data, text.size, JSON_ALLOW_NUL, NULL)
                          : NULL;
    ilap_arena_free(&scratch);
    if (is_read && !text.data) {
        ilap_error_set(error,
                       "holds no exported program: it may be a package that AOTInductor compiled");
        return ILAP_HINT(error, "Save the program with torch.export.save and add --compile, or "
                                "load this file in a Python target.");
    }
    is_read = is_read && read_program(arena, program, &model->signature, error);
    json_decref(program);
    ILAP_PUSH(arena, &model->for_adapter, "is_exported=true");
    return is_read;
}

static bool recognises(const char *path, ilap_bytes file) {
    return ilap_torch_has_entry(file, "*/archive_format") ||
           ilap_torch_has_entry(file, OLD_GRAPH_ENTRY) ||
           (ilap_is_zip(file) && ilap_ends_with(path, ".pt2") && !ilap_torch_has_entry(file, "*"));
}

const ilap_file_format ilap_torch_exported_format = {
    .name = "a .pt2 file", .suffix = ".pt2", .recognises = recognises, .read = read_model};
