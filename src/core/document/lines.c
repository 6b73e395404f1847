#include "core/document/lines.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

#include "core/base/text.h"
#include "core/document/text.h"

enum { CHUNK = 1 << 16, LONGEST_LINE_MIB = 64 };

bool ilap_open_lines(ilap_line_reader *reader, const char *path, ilap_error *error) {
    *reader = (ilap_line_reader){.path = path, .file = fopen(path, "re")};
    reader->raw = reader->text = reader->line = (ilap_buffer){.arena = &reader->arena};
    if (reader->file) return true;
    return errno == ENOENT ? ILAP_FAIL(error, "%s does not exist", path)
                           : ILAP_FAIL(error, "cannot read %s: %s", path, strerror(errno));
}

void ilap_close_lines(ilap_line_reader *reader) {
    if (reader->file) fclose(reader->file);
    if (reader->converter) iconv_close(reader->converter);
    ilap_arena_free(&reader->arena);
}

static bool refuse(ilap_line_reader *reader, const char *problem, ilap_error *error) {
    reader->has_failed = true;
    return ILAP_FAIL(error, "%s:%zu: %s", reader->path, reader->number + 1, problem);
}

/* Replaces `text` with the next piece of the file. False at its end. */
static bool refill(ilap_line_reader *reader, ilap_error *error) {
    ilap_buffer *raw = &reader->raw, *text = &reader->text;
    size_t had = raw->size, got = fread(ilap_buffer_extend(raw, CHUNK), 1, CHUNK, reader->file);
    ilap_buffer_truncate(raw, had + got);
    ilap_buffer_truncate(text, 0);
    reader->used = 0;
    if (ferror(reader->file)) return refuse(reader, strerror(errno), error);
    if (!got) return had && refuse(reader, "it is cut short, or is not UTF-16 as it seems", error);
    const char *encoding = reader->has_begun ? NULL : ilap_wide_encoding(raw->data, raw->size);
    reader->has_begun = true;
    if (encoding) reader->converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)reader->converter == -1) ilap_out_of_memory();
    char *in = raw->data;
    size_t left = raw->size, room = 2 * left;
    if (reader->converter) {
        char *out = ilap_buffer_extend(text, room);
        if (iconv(reader->converter, &in, &left, &out, &room) == (size_t)-1 && errno != EINVAL)
            return refuse(reader, "it is a binary file, not text", error);
        ilap_buffer_truncate(text, text->size - room);
        memmove(raw->data, in, left);
    } else {
        ilap_buffer_add(text, in, left);
        left = 0;
    }
    ilap_buffer_truncate(raw, left);
    return true;
}

/* False at the end of the file. */
static bool gather_line(ilap_line_reader *reader, ilap_error *error) {
    ilap_buffer_truncate(&reader->line, 0);
    for (;;) {
        if (reader->used == reader->text.size && !refill(reader, error))
            return reader->line.size && !reader->has_failed;
        if (reader->used == reader->text.size) continue;
        const char *rest = reader->text.data + reader->used;
        size_t skipped = reader->follows_return && *rest == '\n',
               length = strcspn(rest + skipped, "\r\n");
        reader->follows_return = false;
        ilap_buffer_add(&reader->line, rest + skipped, length);
        reader->used += skipped + length;
        if (reader->line.size >> 20 >= LONGEST_LINE_MIB)
            return refuse(reader, "the line is longer than the limit of 64 MiB", error);
        if (reader->used == reader->text.size) continue;
        char ending = reader->text.data[reader->used++];
        reader->follows_return = ending == '\r';
        return ending || refuse(reader, "it is a binary file, not text", error);
    }
}

const char *ilap_next_line(ilap_line_reader *reader, ilap_error *error) {
    if (reader->has_failed || !gather_line(reader, error)) return NULL;
    const char *line = ilap_buffer_text(&reader->line);
    ilap_arena scratch = {0};
    bool is_valid = strcmp(ilap_valid_utf8(&scratch, line), line) == 0;
    ilap_arena_free(&scratch);
    if (!is_valid) {
        refuse(reader, "it is not UTF-8, and nothing says which encoding it is", error);
        ilap_error_hint(error, "Save it as UTF-8.");
        return NULL;
    }
    reader->number++;
    /* Files that were joined have a mark at the start of each part. */
    while (ilap_starts_with(line, "\xEF\xBB\xBF")) line += 3;
    return line;
}
