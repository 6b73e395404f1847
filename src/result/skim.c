#include "result/skim.h"

#include <stdbool.h>
#include <string.h>

#define SPACE " \t\r\n"

/* Just past the string that starts here, or at the end of the text. */
static const char *skip_string(const char *at) {
    for (at++; *at && *at != '"'; at++) at += *at == '\\' && at[1];
    return at + (*at != '\0');
}

/* The opening bracket of the samples whose key is this string; NULL if it is any other. */
static const char *find_samples(const char *key, const char *end) {
    static const char *const keys[] = {"\"launches\"", "\"windows\"", "\"timed\""};
    bool is_known = false;
    for (size_t i = 0; i < ILAP_COUNT(keys); i++)
        is_known |= strncmp(key, keys[i], strlen(keys[i])) == 0;
    if (!is_known || *(end += strspn(end, SPACE)) != ':') return NULL;
    end += 1 + strspn(end + 1, SPACE);
    return *end == '[' ? end : NULL;
}

/* NULL if there is none. */
static const char *find_closing_bracket(const char *at, size_t *lines) {
    for (size_t depth = 0; *(at += strcspn(at, "[]\"\n"));) {
        depth += *at == '[';
        *lines += *at == '\n';
        if (*at == ']' && !--depth) return at;
        at = *at == '"' ? skip_string(at) : at + 1;
    }
    return NULL;
}

void ilap_empty_samples(ilap_buffer *json) {
    const char *text = ilap_buffer_text(json), *unmoved = text, *at = text;
    char *out = json->data;
    while ((at = strchr(at, '"'))) {
        const char *end = skip_string(at), *open = find_samples(at, end);
        size_t lines = 0;
        at = open ? find_closing_bracket(open, &lines) : end;
        if (!at) break;
        if (!open) continue;
        size_t size = (size_t)(open + 1 - unmoved);
        memmove(out, unmoved, size);
        memset(out + size, '\n', lines);
        out += size + lines;
        unmoved = at;
    }
    if (unmoved == text) return;
    size_t rest = json->size - (size_t)(unmoved - text);
    memmove(out, unmoved, rest);
    ilap_buffer_truncate(json, (size_t)(out - text) + rest);
}
