#include "core/platform/terminal.h"

#include "core/platform/windows/handles.h"

/* Not isatty(), which is true of NUL too. A console takes escape codes only once it is asked to. */
bool ilap_is_terminal(int fd) {
    HANDLE console = ilap_handle_of(fd);
    DWORD mode;
    return GetConsoleMode(console, &mode) &&
           SetConsoleMode(console,
                          mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

size_t ilap_terminal_width(int fd) {
    CONSOLE_SCREEN_BUFFER_INFO screen;
    if (!GetConsoleScreenBufferInfo(ilap_handle_of(fd), &screen)) return 0;
    return (size_t)screen.srWindow.Right - (size_t)screen.srWindow.Left + 1;
}
