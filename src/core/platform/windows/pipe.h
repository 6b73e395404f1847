/* The tool's end of a pipe to or from a child. No call waits. Windows cannot say when a pipe is
 * ready, so a read or a write is left under way on a buffer of our own. */
#pragma once

#include <sys/types.h>

#include "core/platform/windows/handles.h"

typedef struct ilap_pipe {
    HANDLE handle;   /* NULL once it is closed */
    OVERLAPPED wait; /* its event is set when the transfer ends */
    bool is_for_writing, is_under_way;
    DWORD start, end; /* of the bytes that have been read, and not yet taken */
    char buffer[1 << 16];
} ilap_pipe;

/* Gives the child's end, which it can inherit; NULL on failure. The pipe must then stay in place.
 */
HANDLE ilap_open_pipe(ilap_pipe *pipe, bool is_for_writing);
/* Safe to repeat. */
void ilap_close_pipe(ilap_pipe *pipe);

/* Whether it has bytes or room, or has ended. If not, its event will be set when it does. */
bool ilap_pipe_is_ready(ilap_pipe *pipe);

/* As ilap_process_read() and ilap_process_write(). */
ssize_t ilap_read_pipe(ilap_pipe *pipe, void *into, size_t size);
size_t ilap_write_pipe(ilap_pipe *pipe, const void *data, size_t size);
