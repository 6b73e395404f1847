/* What the files of this folder share. */
#pragma once

#include <stdbool.h>
#include <windows.h>

#include "core/base/arena.h"

/* Names the three handles that a worker inherits: for requests, for replies, and an event that asks
 * it to give up. */
#define ILAP_CHANNEL_VARIABLE "ILAP_CHANNEL"

/* Text as it is. For a path, see ilap_native_path(). A NUL among the `size` bytes stays one. */
wchar_t *ilap_widen(ilap_arena *arena, const char *text, size_t size);
char *ilap_narrow(ilap_arena *arena, const wchar_t *text);

/* NULL on Windows itself. */
const char *ilap_wine_version(void);

/* For GetLastError(). */
const char *ilap_windows_error(ilap_arena *arena);

/* NOLINTNEXTLINE(performance-no-int-to-ptr): that is how the C runtime gives it */
static inline HANDLE ilap_handle_of(int fd) { return (HANDLE)_get_osfhandle(fd); }

/* Across writes that take only a part. Sets errno on failure. */
bool ilap_write_to_handle(HANDLE handle, const void *data, size_t size);

static inline unsigned long long ilap_ns_in_file_time(FILETIME time) {
    return 100 * ((unsigned long long)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

/* Of a process and all that it started, which are in this job. NULL is the caller's own job. */
unsigned long long ilap_cpu_ns_of(HANDLE process, HANDLE job);
/* Counts it in ilap_children_cpu_ns(). */
void ilap_add_child_cpu(unsigned long long ns);
