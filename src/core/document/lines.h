/* A text file of any size, line by line, however it was saved. */
#pragma once

#include <iconv.h>
#include <stdio.h>

#include "core/base/buffer.h"
#include "core/base/error.h"

typedef struct ilap_line_reader {
    ilap_arena arena;
    const char *path;
    FILE *file;
    iconv_t converter; /* for UTF-16; otherwise NULL */
    ilap_buffer raw, text, line;
    size_t used;   /* of `text` */
    size_t number; /* of the latest line, from 1 */
    bool has_begun, follows_return, has_failed;
} ilap_line_reader;

/* A pipe will do. The reader must stay at one address. Close it whether or not this succeeds. */
bool ilap_open_lines(ilap_line_reader *reader, const char *path, ilap_error *error);
void ilap_close_lines(ilap_line_reader *reader);

/* As UTF-8, with no line ending or byte-order mark, until the next call. NULL at the end, and on
 * failure, which sets `has_failed`. Errors name the path and the line. */
const char *ilap_next_line(ilap_line_reader *reader, ilap_error *error);
