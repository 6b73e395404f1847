#include "core/platform/channel.h"

#include <signal.h>

#include "core/platform/raw_files.h"
#include "core/platform/windows/handles.h"

const char ilap_channel_name[] = "pipe";

static HANDLE requests, replies, abandoned;

/* The C runtime keeps one table of handlers for all of a process's libraries, Python among them. */
static void CALLBACK interrupt(void *context, BOOLEAN timed_out) {
    (void)context, (void)timed_out;
    raise(SIGINT);
}

/* Windows 11 takes a process with no window for background work. It would run that at a low clock
 * on the slow cores, and ignore its requests for fine timers. */
static void forbid_throttling(void) {
    enum { VERSION = 1, EXECUTION_SPEED = 1, TIMER_RESOLUTION = 4 };
    /* Windows 10 refuses the second. */
    ULONG states[][3] = {{VERSION, EXECUTION_SPEED, 0},
                         {VERSION, EXECUTION_SPEED | TIMER_RESOLUTION, 0}};
    for (size_t i = 0; i < ILAP_COUNT(states); i++)
        SetProcessInformation(GetCurrentProcess(), ProcessPowerThrottling, states[i],
                              sizeof states[i]);
}

/* Unlike Ctrl-C, it reaches every process of the console. The tool then closes its workers. */
static BOOL WINAPI ignore_ctrl_break(DWORD kind) { return kind == CTRL_BREAK_EVENT; }

static HANDLE take_handle(char **text) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    HANDLE handle = (HANDLE)(uintptr_t)strtoull(*text, text, 10);
    return handle && SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) ? handle : NULL;
}

bool ilap_open_channel(void) {
    char *handles = getenv(ILAP_CHANNEL_VARIABLE);
    if (!handles || !(requests = take_handle(&handles)) || !(replies = take_handle(&handles)) ||
        !(abandoned = take_handle(&handles)) || GetFileType(requests) != FILE_TYPE_PIPE)
        return false;
    forbid_throttling();
    SetConsoleCtrlHandler(ignore_ctrl_break, TRUE);
    RegisterWaitForSingleObject(&(HANDLE){NULL}, abandoned, interrupt, NULL, INFINITE,
                                WT_EXECUTEONLYONCE);
    /* What a model printed just before it crashed should reach the log. There is no buffering by
     * lines. */
    setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
    return true;
}

bool ilap_channel_read(void *into, size_t size) {
    DWORD got;
    for (char *at = into; size; at += got, size -= got)
        if (!ReadFile(requests, at, (DWORD)ILAP_MIN(size, ILAP_LARGEST_TRANSFER), &got, NULL))
            return false;
    return true;
}

void ilap_channel_write(const void *data, size_t size) {
    ilap_write_to_handle(replies, data, size);
}

bool ilap_is_abandoned(void) { return !PeekNamedPipe(requests, NULL, 0, NULL, &(DWORD){0}, NULL); }

bool ilap_pause(uint64_t ns) { return ilap_sleep_unless(abandoned, ns); }
