#include "formats/model.h"

#include <string.h>

#include "core/base/address.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "discovery/hash.h"
#include "discovery/hub.h"
#include "formats/identify.h"

/* Starts a format's message with the file's name. Always false. */
static bool blame(const char *name, const ilap_error *cause, ilap_error *error) {
    ilap_error_set(error, "%s %s", name, cause->message);
    return ILAP_HINT(error, "%s", cause->hint);
}

static bool find_data_file(ilap_arena *arena, ilap_model *model, const ilap_external_file *external,
                           bool from_hub, ilap_error *error) {
    const char *path =
        ilap_path_join(arena, ilap_path_folder(arena, model->file.path), external->location);
    const char *what = model->format->external_word;
    ilap_error cause;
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
                 (!model->format->read_external ||
                  model->format->read_external(arena, model, external, file, &cause) ||
                  blame(path, &cause, error));
    if (whole && file.size < external->needed_bytes)
        whole = ILAP_FAIL(error, "%s, %s of %s, is truncated: it has %s of %s", path, what,
                          model->name, ilap_format_size(arena, (double)file.size),
                          ilap_format_size(arena, (double)external->needed_bytes));
    model->size_bytes += (double)file.size;
    ilap_unmap_file(&file);
    ILAP_PUSH(arena, &model->data_files, {.path = path});
    return whole;
}

/* A link to a model seldom has links to its data beside it. Then the real file is the one to load.
 */
static void follow_link_to_data(ilap_arena *arena, ilap_model *model) {
    if (!model->external_files.count) return;
    const char *location = model->external_files.items[0].location,
               *real = ilap_path_resolve(arena, model->file.path);
    if (!ilap_is_file(ilap_path_join(arena, ilap_path_folder(arena, model->file.path), location)) &&
        ilap_is_file(ilap_path_join(arena, ilap_path_folder(arena, real), location)))
        model->file.path = real;
}

static bool read_content(ilap_arena *arena, ilap_model *model, ilap_bytes file, ilap_error *error) {
    const char *name =
        model->function || ilap_is_folder(model->name) ? model->file.path : model->name;
    ilap_error cause;
    model->size_bytes = (double)file.size;
    model->format = ilap_identify(name, file, error);
    return model->format &&
           (!model->format->read || model->format->read(arena, model, file, &cause) ||
            blame(name, &cause, error));
}

static void split_function(ilap_arena *arena, ilap_model *model) {
    const char *colon = strrchr(model->name, ':');
    if (!colon || !colon[1]) return;
    const char *path = ilap_strndup(arena, model->name, (size_t)(colon - model->name));
    ILAP_EACH (format, &ilap_file_formats) {
        if (!(*format)->has_functions || !ilap_ends_with(path, (*format)->suffix)) continue;
        model->file.path = path;
        model->function = colon + 1;
    }
}

static void hint_models_inside(ilap_arena *arena, const char *folder, ilap_error *error) {
    ILAP_EACH (format, &ilap_file_formats) {
        const char *standing = (*format)->folder_file;
        ilap_strings folders = standing
                                   ? ilap_glob(arena, folder, ilap_format(arena, "*/%s", standing))
                                   : (ilap_strings){0};
        if (folders.count)
            ilap_error_hint(error, "Did you mean '%s'?", ilap_path_folder(arena, folders.items[0]));
    }
    ILAP_EACH (format, &ilap_file_formats) {
        if (*error->hint || !(*format)->suffix || (*format)->target) continue;
        ilap_strings inside =
            ilap_glob(arena, folder, ilap_format(arena, "*%s", (*format)->suffix));
        if (!inside.count)
            inside = ilap_glob(arena, folder, ilap_format(arena, "*/*%s", (*format)->suffix));
        if (!inside.count) continue;
        ilap_error_hint(error, "Did you mean '%s'?", inside.items[0]);
        return;
    }
}

static const char *file_standing_for(ilap_arena *arena, const char *folder) {
    ILAP_EACH (format, &ilap_file_formats) {
        const char *path =
            (*format)->folder_file ? ilap_path_join(arena, folder, (*format)->folder_file) : NULL;
        if (path && ilap_is_file(path)) return path;
    }
    return folder;
}

/* A file of weights often has its model's name, with another ending. */
static void hint_model_beside(ilap_arena *arena, const char *path, ilap_error *error) {
    const char *dot = strrchr(ilap_path_name(path), '.');
    ILAP_EACH (format, &ilap_file_formats) {
        if (!dot || !(*format)->external_word || !(*format)->suffix ||
            ilap_equal(dot, (*format)->suffix))
            continue;
        const char *other =
            ilap_format(arena, "%.*s%s", (int)(dot - path), path, (*format)->suffix);
        if (ilap_is_file(other)) ilap_error_hint(error, "Did you mean '%s'?", other);
    }
}

static bool open_address(ilap_arena *arena, ilap_model *model, ilap_error *error) {
    ilap_strings endings = {0};
    model->address = model->name;
    model->name = ilap_hide_in_addresses(arena, model->address);
    if (strpbrk(model->address, " \t\n"))
        return ILAP_FAIL(error, "an address may not hold spaces: write each as %%20");
    ILAP_EACH (format, &ilap_file_formats) {
        if (!(*format)->name_address) continue;
        ILAP_PUSH(arena, &endings, (*format)->address_ending);
        if ((model->stem = (*format)->name_address(arena, model->name))) {
            model->format = *format;
            return true;
        }
    }
    ilap_error_set(error, "%s is no endpoint that inferlap knows", model->name);
    return ILAP_HINT(
        error,
        "A server's address ends in %s. Download a file first, or name it as hf:OWNER/REPO/PATH.",
        ilap_join(arena, &endings, ", or in "));
}

bool ilap_open_model(ilap_arena *arena, ilap_model *model, ilap_error *error) {
    if (ilap_is_address(model->name)) return open_address(arena, model, error);
    const char *name = model->name;
    bool from_hub = ilap_is_hub_name(name) && !ilap_is_file(name);
    model->file.path = from_hub ? ilap_hub_resolve(arena, name, error) : name;
    if (!model->file.path) return false;
    if (!from_hub && ilap_is_folder(name))
        model->file.path = file_standing_for(arena, name);
    else if (!from_hub && !ilap_is_file(name))
        split_function(arena, model);

    ilap_bytes file;
    if (!ilap_map_file(model->file.path, &file, error)) {
        if (ilap_is_folder(name)) hint_models_inside(arena, name, error);
        bool is_like_address = strstr(name, "://") ||
                               (strchr(name, ':') && (strstr(name, "/v1") || strstr(name, "/v2")));
        if (!is_like_address || from_hub || model->function) return false;
        const char *scheme = strstr(name, "://") ? "" : "http://";
        ilap_error_set(error, "%s does not exist",
                       ilap_hide_in_addresses(arena, ilap_format(arena, "%s%s", scheme, name)) +
                           strlen(scheme));
        ilap_error_hint(error, "A server's address starts with http:// or https://. Download a "
                               "file first, or name it as hf:OWNER/REPO/PATH.");
        return false;
    }
    bool sound = read_content(arena, model, file, error);
    ilap_unmap_file(&file);
    if (!model->format) {
        if (!*error->hint) hint_model_beside(arena, model->file.path, error);
        return sound;
    }
    if (!from_hub) follow_link_to_data(arena, model);
    for (size_t i = 0; sound && i < model->external_files.count; i++) {
        ilap_external_file external = model->external_files.items[i];
        sound = find_data_file(arena, model, &external, from_hub, error);
    }
    return sound;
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
