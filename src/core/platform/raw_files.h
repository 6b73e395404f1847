/* What files.c and save.c need of each system. These set errno on failure. */
#pragma once

#include <stdbool.h>

#include "core/base/arena.h"

/* macOS and Windows refuse to read or write 2 GiB at once. */
enum { ILAP_LARGEST_TRANSFER = 1 << 30 };

/* In any order, with "." and "..". */
ilap_strings ilap_read_folder(ilap_arena *arena, const char *folder);
/* NULL if it is no link, or the system does not say where it leads. */
const char *ilap_read_link(ilap_arena *arena, const char *path);
/* To read, even if it is a pipe that nothing writes to. */
int ilap_open_without_waiting(const char *path);
/* NULL on failure. The descriptor may then be closed. */
const void *ilap_map_descriptor(int fd, size_t size);

/* A pipe, a device or one of the process's own descriptors, which must not be replaced. */
bool ilap_is_stream(const char *path);
int ilap_open_stream(const char *path);
/* A new file, named as `pattern` with the XXXXXX before its last `suffix_length` bytes changed. */
int ilap_create_unique(char *pattern, size_t suffix_length);
/* Gives the file the permissions of the one that it will replace, or else the usual ones. */
void ilap_take_permissions(int fd, const char *replaced);
/* Returns once its content is on the disk. */
bool ilap_flush(int fd);
/* Folders that may be on another disk than the temporary one. NULL ends them. */
const char *ilap_spare_folder(size_t index);
