/* A model whose files are links, as they are in Hugging Face's cache, for a runtime that follows
 * none out of the model's folder. */
#pragma once

#include <limits.h>
#include <stdbool.h>

/* One that does not fit, or cannot be resolved, is empty. */
typedef struct file_path {
    char text[PATH_MAX];
} file_path;

file_path join_path(const char *folder, const char *name);
const char *name_of(const char *path);
file_path folder_of(const char *path);
file_path resolve_path(const char *path);

/* With the links of both resolved. */
bool lies_below(const char *file, const char *folder);

/* Puts the file itself, and not a link, under the same name in the other folder. */
bool gather_file(const char *from_folder, const char *to_folder, const char *name);
