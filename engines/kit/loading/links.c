#include "links.h"

#include "kit.h"
#include "native.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

file_path join_path(const char *folder, const char *name) {
    file_path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s", folder, name) >= PATH_MAX) *path.text = '\0';
    return path;
}

const char *name_of(const char *path) {
    const char *root_end = path + ilap_root_length(path), *name = path + strlen(path);
    while (name > root_end && !strchr(ILAP_SEPARATORS, name[-1])) name--;
    return name;
}

file_path folder_of(const char *path) {
    file_path folder;
    snprintf(folder.text, sizeof folder.text, "%.*s.", (int)(name_of(path) - path), path);
    return folder;
}

file_path resolve_path(const char *path) {
    file_path real;
    if (!realpath(path, real.text)) *real.text = '\0';
    return real;
}

bool lies_below(const char *file, const char *folder) {
    file_path real_file = resolve_path(file), real_folder = resolve_path(folder);
    size_t length = strlen(real_folder.text);
    return strncmp(real_file.text, real_folder.text, length) == 0 && real_file.text[length] == '/';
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

static void make_folders_above(file_path path) {
    for (char *slash = path.text; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(path.text, 0700);
    }
}

/* A hard link costs nothing, but cannot cross file systems. An earlier worker may have done this.
 */
bool gather_file(const char *from_folder, const char *to_folder, const char *name) {
    file_path from = resolve_path(join_path(from_folder, name).text),
              to = join_path(to_folder, name),
              unfinished = join_path(setting("scratch"), "copying");
    make_folders_above(to);
    if (access(to.text, F_OK) == 0 || link(from.text, to.text) == 0 ||
        (copy_file(from.text, unfinished.text) && rename(unfinished.text, to.text) == 0))
        return true;
    return fail(
        "Set TMPDIR to a folder on the model's file system, or put real files in place of the "
        "links.",
        "ONNX Runtime follows no link to a model's data, and %s cannot be copied: %s", from.text,
        strerror(errno));
}
