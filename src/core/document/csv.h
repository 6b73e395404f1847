/* The rows of a CSV file, as spreadsheets and scripts save it. */
#pragma once

#include "core/document/lines.h"

typedef struct ilap_csv_reader {
    ilap_line_reader *lines;
    char separator; /* 0 until the first row shows it: a comma, a semicolon or a tab */
    size_t line;    /* that the latest row starts on */
    size_t columns; /* of the first row */
} ilap_csv_reader;

/* The next row that has anything in it, with its cells trimmed. False at the end, and on failure,
 * which sets the lines' `has_failed`. */
bool ilap_next_row(ilap_arena *arena, ilap_csv_reader *reader, ilap_strings *cells,
                   ilap_error *error);
