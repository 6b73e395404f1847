#include "core/platform/terminal.h"

#include <sys/ioctl.h>
#include <unistd.h>

bool ilap_is_terminal(int fd) { return isatty(fd); }

size_t ilap_terminal_width(int fd) {
    struct winsize size;
    return ioctl(fd, TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
}
