#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Whether a person is reading, on a terminal that takes escape codes. */
bool ilap_is_terminal(int fd);
/* 0 if unknown. */
size_t ilap_terminal_width(int fd);
