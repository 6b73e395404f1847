#include "core/document/csv.h"

#include <string.h>

#include "core/base/text.h"

enum { LONGEST_CELL_MIB = 64, MOST_CELLS = 1 << 20 };

static char find_separator(const char *line) {
    static const char separators[] = ",;\t";
    size_t counts[sizeof separators] = {0}, best = 0;
    bool is_quoted = false;
    for (; *line; line++) {
        is_quoted ^= *line == '"';
        if (!is_quoted && strchr(separators, *line))
            counts[strchr(separators, *line) - separators]++;
    }
    for (size_t i = 1; separators[i]; i++)
        if (counts[i] && counts[i] + 1 >= counts[best]) best = i;
    return separators[best];
}

static const char *refuse(ilap_csv_reader *reader, const char *problem, ilap_error *error) {
    if (!reader->lines->has_failed)
        ilap_error_set(error, "%s:%zu: %s", reader->lines->path, reader->line, problem);
    reader->lines->has_failed = true;
    return NULL;
}

/* `at` is past the opening quote. Gives what follows the closing one, or NULL. */
static const char *read_quoted(ilap_csv_reader *reader, const char *at, ilap_buffer *cell,
                               ilap_error *error) {
    while (at && cell->size >> 20 < LONGEST_CELL_MIB) {
        size_t length = strcspn(at, "\"");
        ilap_buffer_add(cell, at, length);
        at += length;
        if (*at && at[1] != '"') return at + 1;
        ilap_buffer_puts(cell, *at ? "\"" : "\n");
        at = *at ? at + 2 : ilap_next_line(reader->lines, error);
    }
    return refuse(reader, "a quote opens here, and never closes", error);
}

/* Many tab-separated files have no quoting, and a quote there may simply start a text. It opens a
 * cell if it closes at the cell's end, or if the row needs more lines to fill it. */
static bool opens_cell(const ilap_csv_reader *reader, const char *at, size_t cells_before) {
    if (*at != '"' || reader->separator != '\t') return *at == '"';
    const char *end = at + 1;
    while ((end = strchr(end, '"')) && end[1] == '"') end += 2;
    if (end) return strspn(end + 1, " ") == strcspn(end + 1, "\t");
    for (; at; at = strchr(at + 1, '\t')) cells_before++;
    return cells_before < reader->columns;
}

static bool read_cells(ilap_arena *arena, ilap_csv_reader *reader, const char *at,
                       ilap_strings *cells, ilap_error *error) {
    const char separator[] = {reader->separator, 0};
    for (;; at++) {
        ilap_buffer cell = {.arena = arena};
        at += strspn(at, " ");
        bool is_quoted = opens_cell(reader, at, cells->count);
        if (is_quoted && !(at = read_quoted(reader, at + 1, &cell, error))) return false;
        size_t length = strcspn(at, separator);
        if (is_quoted && strspn(at, " \t") < length)
            return refuse(reader,
                          "text follows a closing quote; a quote within a cell is written twice",
                          error);
        if (cells->count == MOST_CELLS)
            return refuse(reader, "the row has over a million cells", error);
        ilap_buffer_add(&cell, at, length);
        ILAP_PUSH(arena, cells, ilap_trim(arena, ilap_buffer_text(&cell)));
        at += length;
        if (!*at) return true;
    }
}

bool ilap_next_row(ilap_arena *arena, ilap_csv_reader *reader, ilap_strings *cells,
                   ilap_error *error) {
    for (const char *line; (line = ilap_next_line(reader->lines, error));) {
        *cells = (ilap_strings){0};
        reader->line = reader->lines->number;
        if (!line[strspn(line, " \t")]) continue;
        /* Excel reads this from the first line. */
        if (reader->line == 1 && ilap_starts_with(line, "sep=") && strlen(line) == 5) {
            reader->separator = line[4];
            continue;
        }
        if (!reader->separator) reader->separator = find_separator(line);
        if (!read_cells(arena, reader, line, cells, error)) return false;
        if (!reader->columns) reader->columns = cells->count;
        ILAP_EACH (cell, cells)
            if (**cell) return true;
    }
    return false;
}
