#include "external_data.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static ort_path gathered;

const char *ort_path_to_load(const char *path) { return *gathered.text ? gathered.text : path; }

static ort_path join(const char *folder, const char *name) {
    ort_path path;
    /* A path that does not fit is left empty, which no file has. */
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= PATH_MAX) *path.text = '\0';
    return path;
}

static ort_path folder_of(const char *path) {
    const char *slash = strrchr(path, '/');
    ort_path folder = {"."};
    if (slash) snprintf(folder.text, sizeof folder.text, "%.*s/.", (int)(slash - path), path);
    return folder;
}

static ort_path resolve(const char *path) {
    ort_path real;
    if (!realpath(path, real.text)) *real.text = '\0';
    return real;
}

static bool lies_below(const char *file, const char *folder) {
    ort_path real_file = resolve(file), real_folder = resolve(folder);
    size_t length = strlen(real_folder.text);
    return strncmp(real_file.text, real_folder.text, length) == 0 && real_file.text[length] == '/';
}

/* From 1.24.2 on, the folder of the model's own real file counts too, and from 1.32 on, all of
 * Hugging Face's cache. */
static bool is_allowed(const char *model, const char *file) {
    return lies_below(file, folder_of(model).text) ||
           (!ort_equal(ort.version, "1.24.1") &&
            lies_below(file, folder_of(resolve(model).text).text)) ||
           (ort.minor_version >= 32 && strstr(resolve(folder_of(model).text).text, "/snapshots/") &&
            strstr(resolve(file).text, "/blobs/"));
}

static bool would_be_refused(const char *model) {
    const char *name;
    for (size_t i = 0; ort.minor_version >= 24 && (name = host->setting("data_file", i)); i++)
        if (!is_allowed(model, join(folder_of(model).text, name).text)) return true;
    return false;
}

static bool copy_file(const char *from, const char *to) {
    static char buffer[1 << 16];
    FILE *source = fopen(from, "rb"), *target = source ? fopen(to, "wb") : NULL;
    bool copied = target != NULL;
    while (copied && !feof(source)) {
        size_t size = fread(buffer, 1, sizeof buffer, source);
        copied = !ferror(source) && fwrite(buffer, 1, size, target) == size;
    }
    if (target) copied &= fclose(target) == 0;
    if (source) fclose(source);
    return copied;
}

static void make_folders_above(ort_path path) {
    for (char *slash = path.text; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path.text, 0700);
    }
}

/* A hard link costs nothing, but cannot cross file systems. An earlier worker may have done this.
 */
static bool gather(const char *from_folder, const char *to_folder, const char *name) {
    ort_path from = resolve(join(from_folder, name).text), to = join(to_folder, name),
             unfinished = join(setting("scratch"), "copying");
    make_folders_above(to);
    if (access(to.text, F_OK) == 0 || link(from.text, to.text) == 0 ||
        (copy_file(from.text, unfinished.text) && rename(unfinished.text, to.text) == 0))
        return true;
    return ort_fail(
        "Set TMPDIR to a folder on the model's file system, or put real files in place of the "
        "links.",
        "ONNX Runtime %s follows no link to a model's data, and %s cannot be copied: %s",
        ort.version, from.text, strerror(errno));
}

bool ort_gather_model(void) {
    const char *model = setting("model"), *slash = strrchr(model, '/'), *name;
    if (!*setting("scratch") || !would_be_refused(model)) return true;
    ort_path from = folder_of(model), to = join(setting("scratch"), "model");
    for (size_t i = 0; (name = host->setting("data_file", i)); i++)
        if (!gather(from.text, to.text, name)) return false;
    name = slash ? slash + 1 : model;
    gathered = join(to.text, name);
    return gather(from.text, to.text, name);
}
