#include "core/platform/windows/pipe.h"

#include <ntsecapi.h>

#include "core/platform/process.h"

/* Only a named pipe can be used without waiting. It has room for one client, which is us. */
HANDLE ilap_open_pipe(ilap_pipe *pipe, bool is_for_writing) {
    unsigned long long drawn = 0;
    char name[64];
    RtlGenRandom(&drawn, sizeof drawn);
    snprintf(name, sizeof name, "\\\\.\\pipe\\inferlap-%016llx", drawn);
    DWORD mode = (is_for_writing ? PIPE_ACCESS_OUTBOUND : PIPE_ACCESS_INBOUND) |
                 FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE;
    HANDLE own = CreateNamedPipeA(name, mode, PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1,
                                  sizeof pipe->buffer, sizeof pipe->buffer, 0, NULL);
    if (own == INVALID_HANDLE_VALUE) return NULL;
    pipe->handle = own;
    pipe->is_for_writing = is_for_writing;
    pipe->wait.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (!pipe->wait.hEvent) return NULL;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE other =
        CreateFileA(name, is_for_writing ? GENERIC_READ : GENERIC_WRITE | FILE_READ_ATTRIBUTES, 0,
                    &inherited, OPEN_EXISTING, 0, NULL);
    return other == INVALID_HANDLE_VALUE ? NULL : other;
}

void ilap_close_pipe(ilap_pipe *pipe) {
    if (!pipe->handle) return;
    /* The system may not be left to write into the buffer. */
    if (pipe->is_under_way) {
        CancelIoEx(pipe->handle, &pipe->wait);
        GetOverlappedResult(pipe->handle, &pipe->wait, &(DWORD){0}, TRUE);
    }
    CloseHandle(pipe->handle);
    if (pipe->wait.hEvent) CloseHandle(pipe->wait.hEvent);
    pipe->handle = NULL;
    pipe->is_under_way = false;
}

static void note_start(ilap_pipe *pipe, BOOL has_ended) {
    pipe->is_under_way = has_ended || GetLastError() == ERROR_IO_PENDING;
    if (!pipe->is_under_way) ilap_close_pipe(pipe);
}

/* False if the transfer is still under way. */
static bool finish(ilap_pipe *pipe) {
    DWORD count = 0;
    if (!pipe->is_under_way) return true;
    if (WaitForSingleObject(pipe->wait.hEvent, 0) != WAIT_OBJECT_0) return false;
    pipe->is_under_way = false;
    if (!GetOverlappedResult(pipe->handle, &pipe->wait, &count, FALSE)) ilap_close_pipe(pipe);
    pipe->start = 0;
    pipe->end = count;
    return true;
}

bool ilap_pipe_is_ready(ilap_pipe *pipe) {
    while (finish(pipe)) {
        if (!pipe->handle || pipe->is_for_writing || pipe->start < pipe->end) return true;
        note_start(pipe,
                   ReadFile(pipe->handle, pipe->buffer, sizeof pipe->buffer, NULL, &pipe->wait));
    }
    return false;
}

ssize_t ilap_read_pipe(ilap_pipe *pipe, void *into, size_t size) {
    if (!ilap_pipe_is_ready(pipe)) return ILAP_NOTHING_YET;
    size = ILAP_MIN(size, pipe->end - pipe->start);
    memcpy(into, pipe->buffer + pipe->start, size);
    pipe->start += (DWORD)size;
    return (ssize_t)size;
}

size_t ilap_write_pipe(ilap_pipe *pipe, const void *data, size_t size) {
    if (!size || !ilap_pipe_is_ready(pipe)) return 0;
    if (!pipe->handle) return size;
    size = ILAP_MIN(size, sizeof pipe->buffer);
    memcpy(pipe->buffer, data, size);
    note_start(pipe, WriteFile(pipe->handle, pipe->buffer, (DWORD)size, NULL, &pipe->wait));
    return size;
}
