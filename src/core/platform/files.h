/* Paths, and reading files. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"

bool ilap_is_file(const char *path);
bool ilap_is_folder(const char *path);
bool ilap_same_file(const char *a, const char *b);

/* A path that the user typed may have any of the system's separators. Those made here have "/". */
bool ilap_is_separator(char letter);
bool ilap_path_is_absolute(const char *path);
const char *ilap_path_join(ilap_arena *arena, const char *folder, const char *name);
/* "." for a bare name. */
const char *ilap_path_folder(ilap_arena *arena, const char *path);
const char *ilap_path_name(const char *path);
/* From the root, with no link in the path itself followed. */
const char *ilap_path_absolute(ilap_arena *arena, const char *path);
/* With symbolic links resolved; the path itself if it does not exist. */
const char *ilap_path_resolve(ilap_arena *arena, const char *path);
/* What stands between its separators. */
ilap_strings ilap_path_parts(ilap_arena *arena, const char *path);
/* The folders of a variable such as PATH, which may be NULL. */
ilap_strings ilap_split_path_list(ilap_arena *arena, const char *list);

/* The names in a folder, sorted; none if it cannot be read. */
ilap_strings ilap_list_folder(ilap_arena *arena, const char *folder);
/* The paths that match a wildcard pattern below `folder`, which is taken literally. Sorted. */
ilap_strings ilap_glob(ilap_arena *arena, const char *folder, const char *pattern);
/* Makes a folder and those above it. Sets errno on failure. */
bool ilap_make_folders(ilap_arena *arena, const char *folder, unsigned mode);
/* Removes a folder and all below it. Follows no symbolic link. */
void ilap_remove_tree(const char *folder);
/* Holds the folder until the process ends. False only if another process holds it. */
bool ilap_claim_folder(const char *folder);

/* A descriptor, or -1 with errno set. "/dev/stdin" works on every system. */
int ilap_open_to_read(const char *path);

/* The first MiB of a small text file, such as one under /proc; NULL if it cannot be read. */
char *ilap_read_text(ilap_arena *arena, const char *path);

typedef struct ilap_bytes {
    const uint8_t *data;
    size_t size;
} ilap_bytes;

/* Maps a regular file, so that only the parts read cost memory. An error names the path. */
bool ilap_map_file(const char *path, ilap_bytes *bytes, ilap_error *error);
void ilap_unmap_file(ilap_bytes *bytes);

/* Exactly `size` bytes from `offset` on. An error names the path. */
bool ilap_read_at(const char *path, size_t offset, void *into, size_t size, ilap_error *error);
