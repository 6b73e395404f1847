#include "measuring/runner/log.h"

#include <string.h>

#include "core/base/buffer.h"
#include "core/base/text.h"

enum { MOST_LINES = 8, LONGEST_LINE = 400 };

void ilap_log_add(ilap_log_tail *tail, const char *bytes, size_t size) {
    size_t added = ILAP_MIN(size, sizeof tail->text),
           kept = ILAP_MIN(tail->size, sizeof tail->text - added);
    memmove(tail->text, tail->text + tail->size - kept, kept);
    memcpy(tail->text + kept, bytes + size - added, added);
    tail->size = kept + added;
}

ilap_strings ilap_log_lines(ilap_arena *arena, const ilap_log_tail *tail) {
    const char *text = ilap_strndup(arena, tail->text, tail->size);
    ilap_buffer plain = {.arena = arena};
    for (size_t i = 0; i < tail->size; i++) {
        size_t code =
            text[i] == '\033' && text[i + 1] == '[' ? 2 + strspn(text + i + 2, "0123456789;") : 0;
        if (code && text[i + code] == 'm')
            i += code;
        else
            ilap_buffer_add(&plain,
                            text[i] == '\r'               ? "\n"
                            : text[i] == '\t' || !text[i] ? " "
                                                          : text + i,
                            1);
    }
    ilap_strings all = ilap_split(arena, ilap_buffer_text(&plain), '\n'), lines = {0};
    size_t first = all.count;
    for (size_t found = 0; first > 0 && found < MOST_LINES;)
        found += *ilap_trim(arena, all.items[--first]) != 0;
    for (size_t i = first; i < all.count; i++)
        if (*ilap_trim(arena, all.items[i]))
            ILAP_PUSH(arena, &lines,
                      ilap_strndup(arena, all.items[i], strnlen(all.items[i], LONGEST_LINE)));
    return lines;
}
