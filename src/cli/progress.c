#include "cli/progress.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

#include "cli/console.h"
#include "core/base/text.h"
#include "core/platform/save.h"
#include "core/platform/suspend.h"
#include "plan/command_settings.h"

#define CLEAR_LINE "\r\033[K"

/* Rarely, since the terminal that draws it is other load. */
#define REDRAW_NS (200 * ILAP_MS)

void ilap_clear_progress(ilap_progress_bar *bar) {
    if (bar->drawn_ns) ilap_write_all(STDERR_FILENO, CLEAR_LINE, strlen(CLEAR_LINE));
    bar->drawn_ns = 0;
}

static const char *phrase_time(ilap_arena *arena, const ilap_progress *progress) {
    double left_s = ceil((progress->expected_ns - progress->elapsed_ns) / ILAP_S);
    if (!isfinite(left_s) || left_s < 1)
        return ilap_format(arena, "%.0f s so far", progress->elapsed_ns / ILAP_S);
    if (left_s < 120) return ilap_format(arena, "up to %.0f s left", left_s);
    return ilap_format(arena, "up to %.0f min left", ceil(left_s / 60));
}

static void draw(void *context, const ilap_progress *progress) {
    ilap_progress_bar *bar = context;
    if (bar->drawn_ns && ilap_since_ns(bar->drawn_ns) < REDRAW_NS) return;
    bar->drawn_ns = ilap_awake_ns();

    ilap_arena arena = {0};
    ilap_page page = ilap_page_for(&arena, STDERR_FILENO, bar->settings);
    size_t columns = page.columns ? page.columns : ILAP_USUAL_COLUMNS, cells = columns / 4;
    size_t filled = (size_t)(fmin(progress->elapsed_ns / progress->expected_ns, 1) * (double)cells);
    ilap_buffer done = {.arena = &arena}, to_do = done, words = done;
    for (size_t i = 0; i < cells; i++)
        ilap_buffer_puts(i < filled ? &done : &to_do, i < filled ? "█" : "░");
    ilap_buffer_printf(&words, " %s", phrase_time(&arena, progress));
    if (progress->launch) ilap_buffer_printf(&words, " · launch %zu", progress->launch);
    ilap_buffer_printf(&words, " · %s %s", progress->doing,
                       progress->variant ? ilap_printable(&arena, progress->variant) : "");
    /* A line that wrapped could not be erased. */
    while (words.size && cells + ilap_text_width(words.data) >= columns) {
        size_t size = words.size - 1;
        while (size && (words.data[size] & 0xC0) == 0x80) size--;
        ilap_buffer_truncate(&words, size);
    }
    ilap_buffer_puts(&page.text, CLEAR_LINE);
    ilap_say(&page, ILAP_GOOD, "%s", ilap_buffer_text(&done));
    ilap_say(&page, ILAP_DIM, "%s", ilap_buffer_text(&to_do));
    ilap_say(&page, ILAP_PLAIN, "%s", ilap_buffer_text(&words));
    ilap_print_to_stderr(&page);
    ilap_arena_free(&arena);
}

static void show_log(void *context, const char *bytes, size_t size) {
    ilap_clear_progress(context);
    ilap_write_all(STDERR_FILENO, bytes, size);
}

ilap_observer ilap_observe(ilap_progress_bar *bar, const ilap_assignments *settings) {
    *bar = (ilap_progress_bar){.settings = settings};
    bool wanted =
        ilap_is_on(settings, &ilap_progress_setting) && ilap_is_interactive(STDERR_FILENO);
    return (ilap_observer){bar, wanted ? draw : NULL,
                           ilap_is_on(settings, &ilap_verbose_setting) ? show_log : NULL};
}

void ilap_show_notice(void *bar, const char *text) {
    ilap_arena arena = {0};
    ilap_page page = ilap_page_for(&arena, STDERR_FILENO, ((ilap_progress_bar *)bar)->settings);
    ilap_clear_progress(bar);
    ILAP_SAY_LINE(&page, ILAP_DIM, "%s", text);
    ilap_print_to_stderr(&page);
    ilap_arena_free(&arena);
}
