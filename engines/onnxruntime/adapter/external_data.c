#include "external_data.h"

#include "links.h"

#include <string.h>

static file_path gathered;

const char *ort_path_to_load(const char *path) { return *gathered.text ? gathered.text : path; }

/* From 1.24.2 on, the folder of the model's own real file counts too, and from 1.32 on, all of
 * Hugging Face's cache. */
static bool is_allowed(const char *model, const char *file) {
    return lies_below(file, folder_of(model).text) ||
           (!ort_equal(ort.version, "1.24.1") &&
            lies_below(file, folder_of(resolve_path(model).text).text)) ||
           (ort.minor_version >= 32 &&
            strstr(resolve_path(folder_of(model).text).text, "/snapshots/") &&
            strstr(resolve_path(file).text, "/blobs/"));
}

static bool would_be_refused(const char *model) {
    const char *name;
    for (size_t i = 0; ort.minor_version >= 24 && (name = host->setting("data_file", i)); i++)
        if (!is_allowed(model, join_path(folder_of(model).text, name).text)) return true;
    return false;
}

bool ort_gather_model(void) {
    const char *model = setting("model"), *name;
    if (!*setting("scratch") || !would_be_refused(model)) return true;
    file_path from = folder_of(model), to = join_path(setting("scratch"), "model");
    for (size_t i = 0; (name = host->setting("data_file", i)); i++)
        if (!gather_file(from.text, to.text, name)) return false;
    name = name_of(model);
    gathered = join_path(to.text, name);
    return gather_file(from.text, to.text, name);
}
