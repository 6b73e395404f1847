/* The two output streams. */
#pragma once

#include "plan/values.h"
#include "render/text/page.h"

typedef enum ilap_exit_code {
    ILAP_EXIT_OK = 0,
    ILAP_EXIT_SLOWER = 1,
    ILAP_EXIT_USAGE = 2,
    ILAP_EXIT_FAILED = 3,
    ILAP_EXIT_UNDECIDED = 4,
    ILAP_EXIT_INTERRUPTED = 130
} ilap_exit_code;

/* Whether `fd` is a terminal that can redraw a line. */
bool ilap_is_interactive(int fd);

/* An empty page for that descriptor, as wide and as coloured as the settings and the environment
 * say. */
ilap_page ilap_page_for(ilap_arena *arena, int fd, const ilap_assignments *settings);

/* A reader that has closed its pipe is no failure. */
bool ilap_print(int fd, const ilap_buffer *text, ilap_error *error);

void ilap_print_to_stderr(const ilap_page *page);

/* Prints the error, and returns the exit code for it. */
ilap_exit_code ilap_refuse(ilap_arena *arena, const ilap_assignments *settings,
                           const ilap_error *error);
