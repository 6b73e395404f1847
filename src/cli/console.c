#include "cli/console.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/save.h"
#include "core/platform/signals.h"
#include "core/platform/terminal.h"
#include "plan/command_settings.h"
#include "render/text/problems.h"

bool ilap_is_interactive(int fd) {
    return ilap_is_terminal(fd) && !ilap_equal(getenv("TERM"), "dumb");
}

/* Of the terminal, or for a pipe or a file what COLUMNS says; 0 if neither tells. */
static size_t find_columns(int fd) {
    enum { MOST_COLUMNS = 10000 };
    size_t columns = ilap_is_terminal(fd) ? ilap_terminal_width(fd) : 0;
    const char *variable = getenv("COLUMNS");
    int64_t given;
    if (columns || !variable || !ilap_parse_integer(variable, &given, &(ilap_error){0}))
        return columns;
    return (size_t)ILAP_MIN(ILAP_MAX(given, 0), MOST_COLUMNS);
}

ilap_page ilap_page_for(ilap_arena *arena, int fd, const ilap_assignments *settings) {
    const char *when = ilap_text_of(settings, &ilap_color_setting), *no_color = getenv("NO_COLOR");
    bool suits = ilap_is_interactive(fd) && !(no_color && *no_color);
    return (ilap_page){.text.arena = arena,
                       .color = ilap_equal(when, "always") || (suits && !ilap_equal(when, "never")),
                       .verbose = ilap_is_on(settings, &ilap_verbose_setting),
                       .columns = find_columns(fd),
                       .is_log = !ilap_is_terminal(fd)};
}

bool ilap_print(int fd, const ilap_buffer *text, ilap_error *error) {
    return ilap_write_all(fd, text->data, text->size) || errno == EPIPE ||
           ILAP_FAIL(error, "cannot write the output: %s", strerror(errno));
}

void ilap_print_to_stderr(const ilap_page *page) {
    ilap_write_all(STDERR_FILENO, page->text.data, page->text.size);
}

ilap_exit_code ilap_refuse(ilap_arena *arena, const ilap_assignments *settings,
                           const ilap_error *error) {
    ilap_page page = ilap_page_for(arena, STDERR_FILENO, settings);
    bool interrupted = ilap_interrupted();
    ilap_say_error(&page, interrupted ? "interrupted before anything was measured" : error->message,
                   interrupted ? NULL : error->hint);
    ilap_print_to_stderr(&page);
    return interrupted ? ILAP_EXIT_INTERRUPTED : ILAP_EXIT_USAGE;
}
