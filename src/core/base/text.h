/* Strings, and making other people's text safe to show. */
#pragma once

#include <stdbool.h>

#include "core/base/arena.h"

/* NULL equals only NULL. */
bool ilap_equal(const char *a, const char *b);
bool ilap_starts_with(const char *text, const char *prefix);
/* Ignores case, as suits a file's extension. */
bool ilap_ends_with(const char *text, const char *suffix);
char *ilap_lowercase(ilap_arena *arena, const char *text);
char *ilap_uppercase(ilap_arena *arena, const char *text);
char *ilap_trim(ilap_arena *arena, const char *text);
char *ilap_replace_char(ilap_arena *arena, const char *text, char from, char to);
/* "s", unless `count` is 1. */
const char *ilap_plural(size_t count);

/* Keeps empty pieces. */
ilap_strings ilap_split(ilap_arena *arena, const char *text, char separator);
const char *ilap_join(ilap_arena *arena, const ilap_strings *pieces, const char *separator);
bool ilap_contains(const ilap_strings *list, const char *text);
void ilap_push_unique(ilap_arena *arena, ilap_strings *list, const char *text);

/* The two sides of "KEY=VALUE". With no "=", all is key and the value is empty. */
char *ilap_pair_key(ilap_arena *arena, const char *pair);
const char *ilap_pair_value(const char *pair);
/* The value of the last pair with this key, or NULL. */
const char *ilap_pairs_find(const ilap_strings *pairs, const char *key);

/* Replaces each byte that is not UTF-8 with U+FFFD. */
const char *ilap_valid_utf8(ilap_arena *arena, const char *text);
/* The same, with control characters spelled out, so that a terminal shows and never obeys them. */
const char *ilap_printable(ilap_arena *arena, const char *text);
/* In double quotes, with the escapes that Python and YAML both read. */
const char *ilap_in_double_quotes(ilap_arena *arena, const char *text);
/* Terminal columns taken by printable text. */
size_t ilap_text_width(const char *text);
