#include "model/model.h"

#include "base/text.h"
#include "base/units.h"
#include "model/hash.h"
#include "model/hub.h"

#include <string.h>

static bool check_part(ilap_bytes file, const char *path, ilap_error *error) {
    ilap_gguf part;
    ilap_error cause;
    if (ilap_read_gguf(file, &part, &cause)) return true;
    ilap_error_set(error, "%s %s", path, cause.message);
    return ILAP_HINT(error, "%s", cause.hint);
}

/* An ONNX model's external data, or a later part of a split GGUF. */
static bool find_data_file(ilap_arena *arena, ilap_model *model, const ilap_external_file *external,
                           bool from_hub, ilap_error *error) {
    const char *path =
        ilap_path_join(arena, ilap_path_folder(arena, model->file.path), external->location);
    const char *what = model->kind == ILAP_MODEL_GGUF ? "a part" : "the external data";
    if (from_hub && !ilap_is_file(path)) {
        const char *sibling =
            ilap_hub_sibling(arena, model->name, model->file.path, external->location);
        if (!ilap_hub_resolve(arena, sibling, error))
            return ILAP_CONTEXT(error, "%s of %s is missing", what, model->name);
    }
    if (!ilap_is_file(path)) {
        ilap_error_set(error, "%s of %s is missing: there is no %s", what, model->name, path);
        return ILAP_HINT(
            error,
            "The model keeps weights in that file. Copy it beside the model, under that name.");
    }
    ilap_bytes file;
    if (!ilap_map_file(path, &file, error)) return false;
    bool whole = ilap_check_not_placeholder(path, file, ilap_format(arena, "%s of the model", what),
                                            error) &&
                 (model->kind != ILAP_MODEL_GGUF || check_part(file, path, error));
    if (whole && file.size < external->needed_bytes)
        whole = ILAP_FAIL(error, "%s, %s of %s, is truncated: it has %s of %s", path, what,
                          model->name, ilap_format_size(arena, (double)file.size),
                          ilap_format_size(arena, (double)external->needed_bytes));
    model->size_bytes += (double)file.size;
    ilap_unmap_file(&file);
    ILAP_PUSH(arena, &model->data_files, {.path = path});
    return whole;
}

static bool find_parts(ilap_arena *arena, ilap_model *model, bool from_hub, ilap_error *error) {
    const ilap_gguf *gguf = &model->gguf;
    if (gguf->parts < 2) return true;
    if (!ilap_gguf_split_stem(model->file.path))
        return ILAP_FAIL(error,
                         "%s is one part of a split model, and llama.cpp finds the others by a "
                         "name such as m-00001-of-00003.gguf",
                         model->name);
    if (gguf->part) {
        ilap_error_set(error, "%s is not the first part of its model", model->name);
        return ILAP_HINT(error, "Name %s.",
                         ilap_gguf_part_name(arena, model->file.path, 0, gguf->parts));
    }
    for (uint64_t part = 1; part < gguf->parts; part++)
        if (!find_data_file(arena, model,
                            &(ilap_external_file){
                                ilap_gguf_part_name(arena, model->file.path, part, gguf->parts), 0},
                            from_hub, error))
            return false;
    return true;
}

static bool read_content(ilap_arena *arena, ilap_model *model, ilap_bytes file, ilap_error *error) {
    model->size_bytes = (double)file.size;
    if (!ilap_identify(model->function ? model->file.path : model->name, file, &model->kind, error))
        return false;
    ilap_error cause;
    if (model->kind == ILAP_MODEL_GGUF   ? ilap_read_gguf(file, &model->gguf, &cause)
        : model->kind == ILAP_MODEL_ONNX ? ilap_read_onnx(arena, file, &model->graph, &cause)
                                         : true)
        return true;
    ilap_error_set(error, "%s %s", model->name, cause.message);
    return ILAP_HINT(error, "%s", cause.hint);
}

static void hint_models_inside(ilap_arena *arena, const char *folder, ilap_error *error) {
    ilap_strings inside = ilap_glob(arena, folder, "*.onnx");
    if (!inside.count) inside = ilap_glob(arena, folder, "*/*.onnx");
    if (!inside.count) inside = ilap_glob(arena, folder, "*.gguf");
    if (inside.count) ilap_error_hint(error, "Did you mean '%s'?", inside.items[0]);
}

ilap_model *ilap_open_model(ilap_arena *arena, const char *name, ilap_error *error) {
    ilap_model *model = ILAP_NEW(arena, ilap_model, 1);
    bool from_hub = ilap_is_hub_name(name) && !ilap_is_file(name);
    model->name = name;
    model->file.path = from_hub ? ilap_hub_resolve(arena, name, error) : name;
    if (!model->file.path) return NULL;
    const char *colon = from_hub || ilap_is_file(name) ? NULL : strrchr(name, ':');
    if (colon && colon[1] &&
        ilap_ends_with(ilap_strndup(arena, name, (size_t)(colon - name)), ".py")) {
        model->file.path = ilap_strndup(arena, name, (size_t)(colon - name));
        model->function = colon + 1;
    }

    ilap_bytes file;
    if (!ilap_map_file(model->file.path, &file, error)) {
        if (ilap_is_folder(name)) hint_models_inside(arena, name, error);
        if (strstr(name, "://"))
            ilap_error_hint(error, "Download it first, or name it as hf:OWNER/REPO/PATH.");
        return NULL;
    }
    bool sound = read_content(arena, model, file, error);
    ilap_unmap_file(&file);
    ILAP_EACH (external, &model->graph.external_files)
        sound = sound && find_data_file(arena, model, external, from_hub, error);
    return sound && find_parts(arena, model, from_hub, error) ? model : NULL;
}

static bool hash(ilap_arena *arena, ilap_hashed_file *file, ilap_error *error) {
    if (file->path && !file->sha256) file->sha256 = ilap_hash_file(arena, file->path, error);
    return !file->path || file->sha256;
}

bool ilap_hash_model(ilap_arena *arena, ilap_model *model, ilap_error *error) {
    ILAP_EACH (file, &model->data_files)
        if (!hash(arena, file, error)) return false;
    return hash(arena, &model->file, error);
}
