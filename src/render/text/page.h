/* Lines for a terminal, Markdown or HTML. All that goes in is escaped, so a name can never act as
 * markup or as an escape sequence. */
#pragma once

#include <stdbool.h>

#include "core/base/buffer.h"

typedef enum ilap_style {
    ILAP_PLAIN,
    ILAP_BOLD,
    ILAP_DIM,
    ILAP_GOOD,
    ILAP_BAD,
    ILAP_CAUTION
} ilap_style;

enum { ILAP_USUAL_COLUMNS = 80, ILAP_FEWEST_COLUMNS = 30 };

typedef struct ilap_page {
    ilap_buffer text;
    enum { ILAP_TERMINAL, ILAP_MARKDOWN, ILAP_HTML } markup;

    /* These are for a terminal. */
    bool color, verbose;
    size_t columns; /* that lines are broken to fit; 0 for the usual */
    bool is_log;    /* an error then stays on one line, so that it can be searched for */

    const char *hint; /* that waits for ilap_say_hint() */

    /* Of the line that is being written. */
    bool in_line, stays_whole;
    size_t line_start;
    size_t hanging; /* how much further in than its first part the others start */
} ilap_page;

size_t ilap_columns_of(const ilap_page *page);
/* False for a terminal without --verbose, which shows only what matters most. */
bool ilap_shows_detail(const ilap_page *page);

void ilap_say(ilap_page *page, ilap_style style, const char *format, ...) ILAP_PRINTF(3);
/* The same, and ends the line. */
#define ILAP_SAY_LINE(page, ...) (ilap_say(page, __VA_ARGS__), ilap_end_line(page))
/* Starts a line with "LABEL: ". */
void ilap_say_label(ilap_page *page, ilap_style style, const char *label);
/* With no line under way it leaves an empty one, but never first or twice. */
void ilap_end_line(ilap_page *page);
/* Takes back an empty last line. */
void ilap_end_page(ilap_page *page);
/* Starts a section. */
void ilap_say_title(ilap_page *page, const char *title);

/* A report has one hint, since several would each name another --time. The first is kept. */
void ilap_keep_hint(ilap_page *page, const char *hint);
void ilap_say_hint(ilap_page *page);

/* Lines to be copied as they are. `language` is for Markdown. */
void ilap_say_code(ilap_page *page, const char *language, const ilap_strings *lines);

/* For tables: adds text that is no part of a line. On a terminal it must be printable. */
void ilap_add_styled(ilap_page *page, ilap_style style, const char *text);
