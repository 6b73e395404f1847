#include "core/base/text.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "core/base/buffer.h"

bool ilap_equal(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

bool ilap_starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool ilap_ends_with(const char *text, const char *suffix) {
    size_t length = strlen(text), suffix_length = strlen(suffix);
    return length >= suffix_length && strcasecmp(text + length - suffix_length, suffix) == 0;
}

char *ilap_lowercase(ilap_arena *arena, const char *text) {
    char *copy = ilap_strdup(arena, text);
    for (char *at = copy; *at; at++) *at = (char)tolower((unsigned char)*at);
    return copy;
}

char *ilap_uppercase(ilap_arena *arena, const char *text) {
    char *copy = ilap_strdup(arena, text);
    for (char *at = copy; *at; at++) *at = (char)toupper((unsigned char)*at);
    return copy;
}

char *ilap_trim(ilap_arena *arena, const char *text) {
    while (isspace((unsigned char)*text)) text++;
    size_t length = strlen(text);
    while (length && isspace((unsigned char)text[length - 1])) length--;
    return ilap_strndup(arena, text, length);
}

char *ilap_replace_char(ilap_arena *arena, const char *text, char from, char to) {
    char *copy = ilap_strdup(arena, text);
    for (char *at = copy; *at; at++)
        if (*at == from) *at = to;
    return copy;
}

const char *ilap_plural(size_t count) { return count == 1 ? "" : "s"; }

ilap_strings ilap_split(ilap_arena *arena, const char *text, char separator) {
    ilap_strings pieces = {0};
    for (const char *end; (end = strchr(text, separator)); text = end + 1)
        ILAP_PUSH(arena, &pieces, ilap_strndup(arena, text, (size_t)(end - text)));
    ILAP_PUSH(arena, &pieces, ilap_strdup(arena, text));
    return pieces;
}

const char *ilap_join(ilap_arena *arena, const ilap_strings *pieces, const char *separator) {
    ilap_buffer joined = {.arena = arena};
    for (size_t i = 0; i < pieces->count; i++)
        ilap_buffer_printf(&joined, "%s%s", i ? separator : "", pieces->items[i]);
    return ilap_buffer_text(&joined);
}

bool ilap_contains(const ilap_strings *list, const char *text) {
    ILAP_EACH (item, list)
        if (ilap_equal(*item, text)) return true;
    return false;
}

void ilap_push_unique(ilap_arena *arena, ilap_strings *list, const char *text) {
    if (!ilap_contains(list, text)) ILAP_PUSH(arena, list, text);
}

char *ilap_pair_key(ilap_arena *arena, const char *pair) {
    return ilap_strndup(arena, pair, strcspn(pair, "="));
}

const char *ilap_pair_value(const char *pair) {
    const char *equals = strchr(pair, '=');
    return equals ? equals + 1 : "";
}

const char *ilap_pairs_find(const ilap_strings *pairs, const char *key) {
    size_t length = strlen(key);
    for (size_t i = pairs->count; i-- > 0;) {
        const char *pair = pairs->items[i];
        if (strncmp(pair, key, length) == 0 && pair[length] == '=') return pair + length + 1;
    }
    return NULL;
}

enum { REPLACEMENT = 0xFFFD };

/* Reads one character and returns its length; a bad byte reads as REPLACEMENT, of length 1. */
static size_t decode(const char *text, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (bytes[0] < 0x80) return 1;
    *code = REPLACEMENT;
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4) return 1;
    size_t length = bytes[0] < 0xE0 ? 2 : bytes[0] < 0xF0 ? 3 : 4;
    uint32_t value = bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80) return 1;
        value = value << 6 | (bytes[i] & 0x3FU);
    }
    if (value < smallest[length] || value > 0x10FFFF || (value >= 0xD800 && value < 0xE000))
        return 1;
    *code = value;
    return length;
}

static bool is_control(uint32_t code) {
    bool reorders_text = (code >= 0x202A && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || reorders_text;
}

static const char *clean(ilap_arena *arena, const char *text, bool spell_controls) {
    ilap_buffer out = {.arena = arena};
    while (*text) {
        uint32_t code;
        size_t length = decode(text, &code);
        if (code == REPLACEMENT)
            ilap_buffer_puts(&out, "\xEF\xBF\xBD");
        else if (spell_controls && is_control(code))
            ilap_buffer_printf(&out, code < 0x100 ? "\\x%02x" : "\\u%04x", code);
        else
            ilap_buffer_add(&out, text, length);
        text += length;
    }
    return ilap_buffer_text(&out);
}

const char *ilap_valid_utf8(ilap_arena *arena, const char *text) {
    return clean(arena, text, false);
}

const char *ilap_printable(ilap_arena *arena, const char *text) { return clean(arena, text, true); }

/* wcwidth() would make a report depend on the locale, so this covers the common ranges itself. */
size_t ilap_text_width(const char *text) {
    static const struct {
        uint32_t first, last;
        size_t width;
    } ranges[] = {{0x300, 0x36F, 0},    {0x1100, 0x115F, 2}, {0x200B, 0x200F, 0},
                  {0x2E80, 0xA4CF, 2},  {0xAC00, 0xD7A3, 2}, {0xF900, 0xFAFF, 2},
                  {0xFE00, 0xFE0F, 0},  {0xFF00, 0xFF60, 2}, {0x1F300, 0x1FAFF, 2},
                  {0x20000, 0x3FFFD, 2}};
    size_t total = 0;
    while (*text) {
        uint32_t code;
        text += decode(text, &code);
        size_t width = 1;
        for (size_t i = 0; i < ILAP_COUNT(ranges); i++)
            if (code >= ranges[i].first && code <= ranges[i].last) width = ranges[i].width;
        total += width;
    }
    return total;
}

const char *ilap_in_double_quotes(ilap_arena *arena, const char *text) {
    ilap_buffer quoted = {.arena = arena};
    ilap_buffer_puts(&quoted, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        /* YAML takes none of the second set of control characters as they are. */
        bool is_high_control = at[0] == 0xC2 && at[1] >= 0x80 && at[1] < 0xA0;
        at += is_high_control;
        if (is_high_control || *at < ' ' || *at == 0x7F)
            ilap_buffer_printf(&quoted, "\\x%02x", *at);
        else
            ilap_buffer_printf(&quoted, *at == '"' || *at == '\\' ? "\\%c" : "%c", *at);
    }
    ilap_buffer_puts(&quoted, "\"");
    return quoted.data;
}
