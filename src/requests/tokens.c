#include "requests/tokens.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/signals.h"
#include "discovery/hub.h"
#include "discovery/places.h"
#include "plan/variant_settings.h"
#include "requests/texts.h"

#define FILE_NAME "tokenizer.json"
/* What python/tokenize_texts.py prints. */
#define NO_LIBRARY "no tokenizers"
#define PAD_ID "pad id "

typedef struct {
    uint32_t count, first_count, was_cut;
} header;

static const char *find_named(ilap_arena *arena, const char *name, ilap_error *error) {
    if (ilap_is_hub_name(name) && !ilap_is_file(name))
        return ilap_hub_resolve(
            arena, ilap_ends_with(name, ".json") ? name : ilap_path_join(arena, name, FILE_NAME),
            error);
    const char *path = ilap_is_folder(name) ? ilap_path_join(arena, name, FILE_NAME) : name;
    if (ilap_is_file(path)) return path;
    ilap_error_set(error, "%s does not exist", path);
    ilap_error_hint(error, "It takes a " FILE_NAME ", its folder, or hf:OWNER/REPO.");
    return NULL;
}

/* Hugging Face keeps it in a repository's top folder, and the models in onnx/. */
static const char *find_beside(ilap_arena *arena, const ilap_model *model) {
    const char *folder = ilap_path_folder(arena, ilap_path_absolute(arena, model->file.path));
    bool is_nested = ilap_equal(ilap_path_name(folder), "onnx");
    const char *beside =
                   ilap_path_join(arena, ilap_path_folder(arena, model->file.path), FILE_NAME),
               *above = ilap_path_join(arena, ilap_path_folder(arena, folder), FILE_NAME);
    if (ilap_is_file(beside)) return beside;
    if (is_nested && ilap_is_file(above)) return above;
    if (ilap_equal(model->name, model->file.path) || !ilap_is_hub_name(model->name)) return NULL;
    const char *repository = ilap_path_folder(arena, model->name);
    ilap_error ignored;
    return find_named(arena, is_nested ? ilap_path_folder(arena, repository) : repository,
                      &ignored);
}

bool ilap_find_tokenizer(ilap_arena *arena, const ilap_variant *variant, const char **path,
                         ilap_error *error) {
    const ilap_assignment *named = ilap_lookup(&variant->settings, &ilap_tokenizer_setting);
    *path = named ? find_named(arena, named->text, error)
            : variant->model->signature.is_declared && variant->model->file.path
                ? find_beside(arena, variant->model)
                : NULL;
    return *path || !named || ILAP_CONTEXT(error, "%s", named->origin);
}

static bool write_texts(const ilap_request_set *set, const ilap_strings *fields, const char *path,
                        ilap_arena *arena, ilap_error *error) {
    FILE *file = fopen(path, "we");
    bool sound = true;
    for (size_t i = 0; file && sound && i < set->places.count; i++) {
        ilap_arena scratch = {0};
        json_t *record = ilap_read_record(set, i, error);
        for (size_t part = 0; sound && part < 2; part++) {
            const char *text = part >= fields->count ? ""
                               : record ? ilap_text_in(&scratch, record, fields->items[part], error)
                                        : NULL;
            sound = text || ILAP_CONTEXT(error, "%s", ilap_name_request(arena, set, i));
            if (text) fwrite(text, 1, strlen(text) + 1, file);
        }
        json_decref(record);
        ilap_arena_free(&scratch);
    }
    bool is_written = file && !ferror(file);
    if (file && fclose(file) != 0) is_written = false;
    return sound && (is_written || ILAP_FAIL(error, "cannot write %s: %s", path, strerror(errno)));
}

/* In the first of the usual environments that has Hugging Face's library. */
static bool run_library(ilap_arena *arena, const ilap_variant *variant, const char *tokenizer,
                        const char *texts, ilap_token_store *store, ilap_error *error) {
    const char *script = ilap_own_file(arena, "python/tokenize_texts.py", error),
               *most = ilap_text_of(&variant->settings, &ilap_max_tokens_setting), *output;
    ilap_strings prefixes = ilap_usual_prefixes(arena);
    if (!script) return false;
    ILAP_EACH (prefix, &prefixes) {
        const char *arguments[] = {ilap_interpreter_in(arena, *prefix),
                                   script,
                                   tokenizer,
                                   texts,
                                   store->path,
                                   most ? most : "0"};
        if (!arguments[0]) continue;
        bool ran = ilap_process_run(
            arena, &(ilap_command){.arguments = {arguments, ILAP_COUNT(arguments), 0}}, &output,
            error);
        if (ilap_starts_with(output, NO_LIBRARY)) continue;
        const char *pad = strstr(output, PAD_ID);
        if (!ran || !pad)
            return !ilap_interrupted() && ILAP_FAIL(error, "%s cannot be used as a tokenizer: %s",
                                                    tokenizer, ilap_trim(arena, output));
        store->pad_id = strtoll(pad + strlen(PAD_ID), NULL, 10);
        return true;
    }
    ilap_error_set(error,
                   "text needs Hugging Face's tokenizers library, and no Python here has it");
    return ILAP_HINT(error, "Run 'pip install tokenizers'.");
}

static bool list_offsets(ilap_token_store *store, size_t count, ilap_error *error) {
    for (size_t i = 0, offset = 0; i < count; i++) {
        header h;
        if (!ilap_read_at(store->path, offset, &h, sizeof h, error)) return false;
        store->offsets[i] = offset;
        store->cut += h.was_cut != 0;
        store->longest = ILAP_MAX(store->longest, h.count);
        offset += sizeof h + h.count * sizeof(int32_t);
    }
    return true;
}

ilap_token_store *ilap_tokenize(ilap_arena *arena, const ilap_request_set *set,
                                const ilap_strings *fields, const ilap_variant *variant,
                                const char *tokenizer, ilap_engine_tokenizer *engine,
                                ilap_error *error) {
    const char *texts = ilap_path_join(arena, set->folder, "texts"),
               *named = ilap_text_of(&variant->settings, &ilap_tokenizer_setting);
    ilap_token_store *store = ILAP_NEW(arena, ilap_token_store, 1);
    *store = (ilap_token_store){
        named       ? named
        : tokenizer ? "the " FILE_NAME " beside the model"
                    : "the model's own tokenizer",
        ilap_format(arena, "%s/ids-%zu", set->folder, ilap_list_folder(arena, set->folder).count),
        ILAP_NEW(arena, size_t, set->places.count)};
    bool sound = write_texts(set, fields, texts, arena, error) &&
                 (tokenizer ? run_library(arena, variant, tokenizer, texts, store, error)
                            : engine(arena, variant, texts, store->path, error)) &&
                 list_offsets(store, set->places.count, error);
    remove(texts);
    return sound ? store : NULL;
}

bool ilap_read_tokens(ilap_arena *arena, const ilap_token_store *store, size_t index,
                      ilap_tensor *ids, size_t *first_count, ilap_error *error) {
    header h;
    if (!ilap_read_at(store->path, store->offsets[index], &h, sizeof h, error)) return false;
    *ids = (ilap_tensor){"", ILAP_INT32, 1, {h.count}};
    *first_count = h.first_count;
    if (!h.count) return ILAP_FAIL(error, "its text has no tokens");
    return ilap_tensor_allocate(arena, ids, error) &&
           ilap_read_at(store->path, store->offsets[index] + sizeof h, ids->data, ids->size_bytes,
                        error);
}
