/* A quoted variant's words. No shell runs. */
#pragma once

#include "core/base/error.h"

/* Splits as a POSIX shell does: quotes, backslashes, $VAR, ${VAR}, and ~ at the start of a word or
 * after "=". A variable's value is never split further, and an unset variable is an error. */
bool ilap_split_words(ilap_arena *arena, const char *text, ilap_strings *words, ilap_error *error);

/* A value from a file, with $VAR, ${VAR} and a leading ~ expanded; \$ is a dollar sign. NULL on
 * failure. */
const char *ilap_expand_value(ilap_arena *arena, const char *text, ilap_error *error);

/* The word as a shell, or ilap_split_words(), reads it back. */
const char *ilap_quote_word(ilap_arena *arena, const char *word);
/* The same for a whole command. */
const char *ilap_quote_words(ilap_arena *arena, const ilap_strings *words);
