#include "core/base/words.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/buffer.h"
#include "native.h"

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

/* Reads what follows a "$". */
static bool expand_variable(const char **cursor, ilap_buffer *word, ilap_error *error) {
    bool braced = **cursor == '{';
    const char *start = *cursor + braced;
    size_t length = isdigit((unsigned char)*start) ? 0 : strspn(start, NAME_LETTERS);
    if (braced && (!length || start[length] != '}'))
        return ILAP_FAIL(error, "'${' must be followed by a variable's name and '}'");
    if (!length) {
        ilap_buffer_puts(word, "$");
        return true;
    }
    const char *name = ilap_strndup(word->arena, start, length);
    const char *value = getenv(name);
    if (!value) {
        ilap_error_set(error, "the variable $%s is not set", name);
        return ILAP_HINT(error, "Export it, or write \\$ for a dollar sign.");
    }
    ilap_buffer_puts(word, value);
    *cursor = start + length + braced;
    return true;
}

static bool ends_word(char letter) { return !letter || isspace((unsigned char)letter); }

static bool ends_home(char letter) { return !letter || strchr(ILAP_SEPARATORS, letter); }

/* `at` follows a backslash. Where that separates folders, it escapes only a dollar sign, and the
 * quote in '\'', which is how ilap_quote_word() writes one. */
static bool is_escape(const char *start, const char *at, char quote) {
    if (!*at || quote == '\'') return false;
    if (strchr(ILAP_SEPARATORS, '\\'))
        return *at == '$' || (!quote && at - start > 1 && strncmp(at - 2, "'\\''", 4) == 0);
    return !quote || strchr("\"\\$", *at);
}

static bool read_word(const char **cursor, ilap_buffer *word, ilap_error *error) {
    const char *start = *cursor, *at = start, *home = getenv(ILAP_HOME_VARIABLE);
    char quote = 0;
    while (*at && (quote || !ends_word(*at))) {
        char letter = *at++;
        bool starts_value = at == start + 1 || at[-2] == '=';
        if (letter == quote) {
            quote = 0;
        } else if (!quote && (letter == '\'' || letter == '"')) {
            quote = letter;
        } else if (letter == '\\' && is_escape(start, at, quote)) {
            if (*at != '\n') ilap_buffer_add(word, at, 1);
            at++;
        } else if (letter == '$' && quote != '\'') {
            if (!expand_variable(&at, word, error)) return false;
        } else if (letter == '~' && !quote && home && starts_value &&
                   (ends_home(*at) || ends_word(*at))) {
            ilap_buffer_puts(word, home);
        } else {
            ilap_buffer_add(word, &letter, 1);
        }
    }
    *cursor = at;
    return !quote || ILAP_FAIL(error, "a %c quote is never closed", quote);
}

bool ilap_split_words(ilap_arena *arena, const char *text, ilap_strings *words, ilap_error *error) {
    while (*text) {
        if (isspace((unsigned char)*text) || (text[0] == '\\' && text[1] == '\n')) {
            text++;
            continue;
        }
        ilap_buffer word = {.arena = arena};
        if (!read_word(&text, &word, error)) return false;
        ILAP_PUSH(arena, words, ilap_buffer_text(&word));
    }
    return true;
}

const char *ilap_expand_value(ilap_arena *arena, const char *text, ilap_error *error) {
    ilap_buffer value = {.arena = arena};
    const char *home = getenv(ILAP_HOME_VARIABLE);
    if (home && text[0] == '~' && ends_home(text[1])) {
        ilap_buffer_puts(&value, home);
        text++;
    }
    while (*text) {
        char letter = *text++;
        if (letter == '\\' && *text == '$')
            ilap_buffer_add(&value, text++, 1);
        else if (letter != '$')
            ilap_buffer_add(&value, &letter, 1);
        else if (!expand_variable(&text, &value, error))
            return NULL;
    }
    return ilap_buffer_text(&value);
}

const char *ilap_quote_word(ilap_arena *arena, const char *word) {
    if (*word && !word[strspn(word, NAME_LETTERS "-+=.,:@%" ILAP_SEPARATORS)]) return word;
    ilap_buffer quoted = {.arena = arena};
    ilap_buffer_puts(&quoted, "'");
    for (; *word; word++) {
        if (*word == '\'')
            ilap_buffer_puts(&quoted, "'\\''");
        else
            ilap_buffer_add(&quoted, word, 1);
    }
    ilap_buffer_puts(&quoted, "'");
    return ilap_buffer_text(&quoted);
}

const char *ilap_quote_words(ilap_arena *arena, const ilap_strings *words) {
    ilap_buffer line = {.arena = arena};
    ILAP_EACH (word, words) {
        ilap_buffer_separate(&line, " ");
        ilap_buffer_puts(&line, ilap_quote_word(arena, *word));
    }
    return ilap_buffer_text(&line);
}
