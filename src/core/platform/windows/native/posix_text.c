#include <ctype.h>
#include <fnmatch.h>
#include <stdbool.h>

ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *file) {
    size_t size = 0;
    for (int letter = EOF; letter != delimiter && (letter = getc(file)) != EOF;) {
        if (!*line || size + 2 > *capacity) {
            char *larger = realloc(*line, 2 * size + 128);
            if (!larger) return -1;
            *line = larger;
            *capacity = 2 * size + 128;
        }
        (*line)[size++] = (char)letter;
    }
    if (!size) return -1;
    (*line)[size] = '\0';
    return (ssize_t)size;
}

void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size) {
    const char *at = bytes, *end = at + size;
    if (!wanted_size) return (void *)at;
    for (; (size_t)(end - at) >= wanted_size; at++) {
        at = memchr(at, *(const char *)wanted, (size_t)(end - at) - wanted_size + 1);
        if (!at || memcmp(at, wanted, wanted_size) == 0) return (void *)at;
    }
    return NULL;
}

char *strcasestr(const char *text, const char *wanted) {
    for (size_t length = strlen(wanted); _strnicmp(text, wanted, length) != 0; text++)
        if (!*text) return NULL;
    return (char *)text;
}

char *strndup(const char *text, size_t most) {
    size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

/* Whether the pattern's next part, which is no star, matches. Moves past it. */
static bool match_letter(const char **pattern, char letter, int flags) {
    const char *at = (*pattern)++, *end = *at == '[' && at[1] ? strchr(at + 2, ']') : NULL;
    if (!end)
        return *at == '?' || *at == letter ||
               ((flags & FNM_CASEFOLD) &&
                tolower((unsigned char)*at) == tolower((unsigned char)letter));
    *pattern = end + 1;
    for (at++; at < end; at++) {
        char first = *at;
        if (at[1] == '-' && at + 2 < end) at += 2;
        if (letter >= first && letter <= *at) return true;
    }
    return false;
}

/* A mismatch goes back to the latest star, which then takes one more letter. */
int fnmatch(const char *pattern, const char *text, int flags) {
    const char *after_star = NULL, *taken = NULL;
    if ((flags & FNM_PERIOD) && *text == '.' && *pattern != '.') return FNM_NOMATCH;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            taken = text;
        } else if (*pattern && match_letter(&pattern, *text, flags)) {
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++taken;
        } else {
            return FNM_NOMATCH;
        }
    }
    return pattern[strspn(pattern, "*")] ? FNM_NOMATCH : 0;
}
