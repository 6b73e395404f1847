#include "engines/openvino/ir.h"

#include <expat.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "formats/identify.h"
#include "formats/weights.h"

enum { MOST_XML_BYTES = 256 << 20, MOST_LAYERS = 1000000 };
/* As in <net><layers><layer><output><port><dim>. The body of a loop lies deeper. */
enum { LAYER_DEPTH = 3, DATA_DEPTH, PORT_DEPTH, DIM_DEPTH };

typedef enum { OTHER, PARAMETER, CONSTANT, RESULT, GATHER, KEEPS_VALUES } layer_kind;

typedef struct {
    layer_kind kind;
    const char *name;   /* of its first output, or else its own */
    size_t input;       /* the one whose values it holds, from 1; or 0 */
    size_t output;      /* the one that it is, from 1; or 0 */
    int64_t table_rows; /* of a Gather's first input, if that is a matrix */
} layer;

typedef struct {
    ilap_arena *arena;
    XML_Parser xml;
    ilap_signature *signature;
    ILAP_LIST(layer) layers; /* at their ids */
    layer *current;          /* NULL outside a layer, and in one whose id is not its place */
    ilap_weight_tally weights;
    uint64_t weight_bytes;
    size_t depth, ports_seen;
    ilap_port port; /* the latest <port> */
    char size[24];  /* the text of the latest <dim> */
    bool is_too_large;
} parser;

static const char *attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(*attributes, name) == 0) return attributes[1];
    return "";
}

static uint64_t number(const char **attributes, const char *name) {
    return strtoull(attribute(attributes, name), NULL, 10);
}

static int32_t type_named(const char *name) {
    static const char *const names[] = {"",    "f32", "u8",     "i8",      "u16", "i16",
                                        "i32", "i64", "string", "boolean", "f16", "f64",
                                        "u32", "u64", "",       "",        "bf16"};
    for (size_t type = 0; type < ILAP_COUNT(names); type++)
        if (strcmp(names[type], name) == 0) return (int32_t)type;
    return 0;
}

/* "?,3,1..512": a size, or a range of them. "..." stands for any rank. */
static void read_shape(ilap_arena *arena, const char *text, ilap_port *port) {
    port->has_shape = strcmp(text, "...") != 0;
    for (; port->has_shape && *text && port->rank < ILAP_MAX_RANK; port->rank++) {
        char *end;
        int64_t size = strtoll(text, &end, 10);
        bool is_range = ilap_starts_with(end, "..");
        port->dims[port->rank].size = is_range || end == text || size < 0 ? -1 : size;
        if (is_range && size >= 0 && size <= INT32_MAX)
            ilap_needs_to_fill(arena, port)->axes[port->rank] =
                (ilap_axis_needs){.least = size,
                                  .most = ILAP_MAX(strtoll(end + 2, NULL, 10), 0),
                                  .capped_by = "its declared shape"};
        text += strcspn(text, ",");
        text += *text == ',';
    }
}

static void start_layer(parser *p, const char **attributes) {
    static const struct {
        const char *type;
        layer_kind kind;
    } kinds[] = {{"Parameter", PARAMETER},  {"Const", CONSTANT},        {"Result", RESULT},
                 {"Gather", GATHER},        {"Convert", KEEPS_VALUES},  {"Reshape", KEEPS_VALUES},
                 {"Squeeze", KEEPS_VALUES}, {"Unsqueeze", KEEPS_VALUES}};
    uint64_t id = number(attributes, "id");
    p->is_too_large |= id >= MOST_LAYERS ||
                       p->signature->inputs.count + p->signature->outputs.count > ILAP_MOST_PORTS;
    if (p->is_too_large) return;
    while (p->layers.count <= id) ILAP_PUSH(p->arena, &p->layers, {0});
    p->current = &p->layers.items[id];
    *p->current = (layer){.name = ilap_strdup(p->arena, attribute(attributes, "name"))};
    p->ports_seen = 0;
    for (size_t i = 0; i < ILAP_COUNT(kinds); i++)
        if (strcmp(kinds[i].type, attribute(attributes, "type")) == 0)
            p->current->kind = kinds[i].kind;
    p->signature->nodes +=
        p->current->kind != PARAMETER && p->current->kind != CONSTANT && p->current->kind != RESULT;
}

/* The weights of a loop's body are in the same file. */
static void read_constant(parser *p, const char **attributes) {
    const char *type = attribute(attributes, "element_type");
    uint64_t size = number(attributes, "size"), offset = number(attributes, "offset");
    if (!*type || !*attribute(attributes, "offset")) return;
    p->weight_bytes =
        ILAP_MAX(p->weight_bytes, offset > UINT64_MAX - size ? UINT64_MAX : offset + size);
    if (!strchr(attribute(attributes, "shape"), ',')) return;
    size_t each = ilap_type_of(type_named(type))->size;
    ilap_count_weights(
        p->arena, &p->weights,
        ilap_ends_with(type, "4") && !each
            ? (ilap_weight_share){"int4", 4, 2 * (double)size}
            : ilap_weights_of_type(type_named(type), (double)size / (double)ILAP_MAX(each, 1)));
}

static void add_input(parser *p, const char **attributes) {
    ilap_port port = {.name = p->current->name,
                      .alias = p->current->name,
                      .type = type_named(attribute(attributes, "element_type"))};
    if (!port.type) port.not_tensor = "value of a packed or open type";
    read_shape(p->arena, attribute(attributes, "shape"), &port);
    ILAP_PUSH(p->arena, &p->signature->inputs, port);
    p->current->input = p->signature->inputs.count;
}

/* A tensor may have several names, with commas between them. The layer's own is preferred. */
static void name_layer(parser *p, const char *names) {
    ilap_strings all = ilap_split(p->arena, names, ',');
    if (!ilap_contains(&all, p->current->name)) p->current->name = all.items[0];
    if (p->current->kind == PARAMETER && p->current->input)
        p->signature->inputs.items[p->current->input - 1].name = p->current->name;
}

/* Edges come in the order of the graph. */
static void follow_edge(parser *p, const char **attributes) {
    uint64_t from = number(attributes, "from-layer"), to = number(attributes, "to-layer"),
             port = number(attributes, "to-port");
    if (from >= p->layers.count || to >= p->layers.count) return;
    const layer *source = &p->layers.items[from];
    layer *target = &p->layers.items[to];
    if (target->output && source->name)
        p->signature->outputs.items[target->output - 1].name = source->name;
    if (target->kind == KEEPS_VALUES && port == 0) target->input = source->input;
    if (target->kind == GATHER && port == 1 && source->input)
        ilap_limit_to_table(p->arena, &p->signature->inputs.items[source->input - 1],
                            "a table of embeddings", target->table_rows);
}

static void start_element(void *context, const char *name, const char **attributes) {
    parser *p = context;
    p->depth++;
    p->size[0] = '\0';
    if (ilap_equal(name, "data")) read_constant(p, attributes);
    if (p->depth == LAYER_DEPTH && ilap_equal(name, "layer")) start_layer(p, attributes);
    if (p->depth == LAYER_DEPTH && ilap_equal(name, "edge")) follow_edge(p, attributes);
    if (p->is_too_large) XML_StopParser(p->xml, XML_FALSE);
    if (!p->current) return;
    if (p->depth == DATA_DEPTH && ilap_equal(name, "data") && p->current->kind == PARAMETER &&
        !p->current->input)
        add_input(p, attributes);
    if (p->depth != PORT_DEPTH || !ilap_equal(name, "port")) return;
    p->port = (ilap_port){.name = p->current->name, .has_shape = true};
    if (*attribute(attributes, "names")) name_layer(p, attribute(attributes, "names"));
}

static void add_text(void *context, const char *text, int length) {
    parser *p = context;
    if (p->depth == DIM_DEPTH)
        strncat(p->size, text, ILAP_MIN((size_t)length, sizeof p->size - 1 - strlen(p->size)));
}

static void end_first_port(parser *p) {
    if (p->current->kind == GATHER && p->port.rank == 2)
        p->current->table_rows = p->port.dims[0].size;
    if (p->current->kind != RESULT) return;
    ILAP_PUSH(p->arena, &p->signature->outputs, p->port);
    p->current->output = p->signature->outputs.count;
}

static void end_element(void *context, const char *name) {
    parser *p = context;
    if (p->current && p->depth == DIM_DEPTH && ilap_equal(name, "dim") &&
        p->port.rank < ILAP_MAX_RANK)
        p->port.dims[p->port.rank++].size = strtoll(p->size, NULL, 10);
    if (p->current && p->depth == PORT_DEPTH && ilap_equal(name, "port") && !p->ports_seen++)
        end_first_port(p);
    if (p->depth-- == LAYER_DEPTH) p->current = NULL;
}

static bool parse(parser *p, ilap_bytes file, ilap_error *error) {
    p->xml = XML_ParserCreate(NULL);
    if (!p->xml) ilap_out_of_memory();
    XML_SetUserData(p->xml, p);
    XML_SetElementHandler(p->xml, start_element, end_element);
    XML_SetCharacterDataHandler(p->xml, add_text);
    bool is_whole =
        XML_Parse(p->xml, (const char *)file.data, (int)file.size, XML_TRUE) == XML_STATUS_OK;
    if (!is_whole)
        ilap_error_set(error, "is truncated or damaged: its XML fails at line %lu (%s)",
                       (unsigned long)XML_GetCurrentLineNumber(p->xml),
                       XML_ErrorString(XML_GetErrorCode(p->xml)));
    XML_ParserFree(p->xml);
    if (p->is_too_large)
        return ILAP_FAIL(error,
                         "has more than %d layers, or %d inputs and outputs, which is the limit",
                         MOST_LAYERS, ILAP_MOST_PORTS);
    if (is_whole && !p->signature->outputs.count)
        is_whole = ILAP_FAIL(error, "is damaged: its graph has no output");
    return is_whole || ILAP_HINT(error, ILAP_GET_IT_AGAIN);
}

static bool read_model(ilap_arena *arena, ilap_model *model, ilap_bytes file, ilap_error *error) {
    if (file.size > MOST_XML_BYTES)
        return ILAP_FAIL(error, "has more than 256 MiB of XML, which is the limit");
    model->signature = (ilap_signature){.is_declared = true};
    parser p = {arena, .signature = &model->signature};
    if (!parse(&p, file, error)) return false;
    model->signature.weights = ilap_main_weight_type(&p.weights);
    const char *name = ilap_path_name(model->file.path), *dot = strrchr(name, '.');
    if (p.weight_bytes)
        ILAP_PUSH(
            arena, &model->external_files,
            {ilap_format(arena, "%.*s.bin", (int)(dot ? (size_t)(dot - name) : strlen(name)), name),
             p.weight_bytes});
    return true;
}

static bool recognises(const char *path, ilap_bytes file) {
    char opening[512];
    (void)path;
    ilap_read_opening(file, opening, sizeof opening);
    return opening[0] == '<' && strstr(opening, "<net ");
}

const ilap_file_format ilap_openvino_ir_format = {.name = "an OpenVINO IR file",
                                                  .suffix = ".xml",
                                                  .recognises = recognises,
                                                  .read = read_model,
                                                  .external_word = "the weights' file"};
