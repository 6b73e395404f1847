#include "engines/genai/folder.h"

#include <string.h>

#include "core/base/text.h"
#include "formats/identify.h"
#include "formats/onnx.h"
#include "formats/weights.h"
#include "result/json.h"

#define CONFIG_FILE "genai_config.json"

enum { MOST_CONFIG_BYTES = 1 << 20 };

static void add_graph(ilap_arena *arena, ilap_model *model, const json_t *part) {
    const char *name = ilap_json_text_at(part, "filename");
    if (name && *name) ILAP_PUSH(arena, &model->external_files, {ilap_strdup(arena, name)});
}

/* A decoder is one graph, or a pipeline of them. */
static void list_graphs(ilap_arena *arena, ilap_model *model, const json_t *decoder) {
    const char *name;
    json_t *stage;
    add_graph(arena, model, decoder);
    ILAP_EACH_JSON (stages, json_object_get(decoder, "pipeline"))
        json_object_foreach (stages, name, stage) add_graph(arena, model, stage);
}

static bool read_parts(ilap_arena *arena, ilap_model *model, const json_t *parts,
                       ilap_error *error) {
    const json_t *decoder = json_object_get(parts, "decoder");
    json_int_t vocabulary = json_integer_value(json_object_get(parts, "vocab_size")),
               positions = json_integer_value(json_object_get(parts, "context_length"));
    if (json_object_get(parts, "encoder"))
        return ILAP_FAIL(error, "is for a model with an encoder, such as Whisper, and inferlap "
                                "times only decoders of text");
    list_graphs(arena, model, decoder);
    if (!model->external_files.count || vocabulary <= 0 || vocabulary > INT32_MAX)
        return ILAP_FAIL(
            error, "lacks a name in model.decoder.filename or a whole number in model.vocab_size");
    model->signature.positions = (uint64_t)ILAP_MAX(positions, 0);
    ILAP_PUSH(arena, &model->for_adapter,
              ilap_format(arena, "vocabulary=%lld", (long long)vocabulary));
    ILAP_PUSH(arena, &model->for_adapter,
              ilap_format(arena, "positions=%lld", (long long)ILAP_MAX(positions, 0)));
    ILAP_EACH_JSON (
        provider, json_object_get(json_object_get(decoder, "session_options"), "provider_options"))
        if (json_object_size(provider))
            ILAP_PUSH(arena, &model->for_adapter,
                      ilap_format(arena, "own_provider=%s",
                                  json_object_iter_key(json_object_iter(provider))));
    return true;
}

static bool read_config(ilap_arena *arena, ilap_model *model, ilap_bytes file, ilap_error *error) {
    if (file.size > MOST_CONFIG_BYTES)
        return ILAP_FAIL(error, "has more than 1 MiB, which is the limit");
    if (ilap_has_magic(file, 0, "\xEF\xBB\xBF") || memchr(file.data, 0, file.size)) {
        ilap_error_set(error, "has a byte-order mark, or is UTF-16, which GenAI cannot read");
        return ILAP_HINT(error, "Save it as plain UTF-8.");
    }
    json_error_t fault;
    json_t *config = json_loadb((const char *)file.data, file.size, 0, &fault);
    if (!config)
        return ILAP_FAIL(error, "is not valid JSON: at line %d, %s", fault.line, fault.text);
    bool is_read = read_parts(arena, model, json_object_get(config, "model"), error);
    json_decref(config);
    return is_read;
}

/* A graph's own files of weights are added with a size, and the graphs have none. */
static bool read_graph(ilap_arena *arena, ilap_model *model, const ilap_external_file *external,
                       ilap_bytes file, ilap_error *error) {
    ilap_model graph = {0};
    if (external->needed_bytes || !ilap_ends_with(external->location, ".onnx")) return true;
    if (!ilap_onnx_format.read(arena, &graph, file, error)) return false;
    if (!model->signature.weights) model->signature.weights = graph.signature.weights;
    const char *location = external->location;
    ILAP_EACH (data, &graph.external_files)
        ILAP_PUSH(arena, &model->external_files,
                  {ilap_format(arena, "%.*s%s", (int)(ilap_path_name(location) - location),
                               location, data->location),
                   ILAP_MAX(data->needed_bytes, 1)});
    const ilap_port *logits = ilap_find_port(&graph.signature.outputs, "logits");
    if (logits && logits->rank == 3 && logits->dims[1].size != 1)
        ILAP_PUSH(arena, &model->for_adapter, "gives_all_logits=true");
    /* The graph's arithmetic is in the type of its cache. */
    ILAP_EACH (port, &graph.signature.inputs)
        if (port->rank == 4 && !ilap_pairs_find(&model->for_adapter, "own_dtype") &&
            ilap_type_of(port->type)->kind == ILAP_KIND_FLOAT)
            ILAP_PUSH(arena, &model->for_adapter,
                      ilap_format(arena, "own_dtype=%s", ilap_weights_of_type(port->type, 0).type));
    return true;
}

static bool recognises(const char *path, ilap_bytes file) {
    (void)file;
    return ilap_equal(ilap_path_name(path), CONFIG_FILE);
}

const ilap_file_format ilap_genai_format = {.name = "a GenAI folder",
                                            .folder_file = CONFIG_FILE,
                                            .recognises = recognises,
                                            .read = read_config,
                                            .external_word = "a file",
                                            .read_external = read_graph};
