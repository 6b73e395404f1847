#include "plan/secrets.h"

#include <string.h>

#include "core/base/address.h"
#include "core/base/text.h"
#include "core/base/words.h"

ilap_strings ilap_reveal_values(ilap_arena *arena, const ilap_assignments *list,
                                const ilap_setting *setting) {
    ilap_strings values = {0};
    if (!(setting->traits & ILAP_IS_SECRET)) return ilap_values_of(arena, list, setting);
    ILAP_EACH (given, list)
        if (given->setting == setting)
            ILAP_PUSH(arena, &values, ilap_format(arena, "%s=%s", given->key, given->secret));
    return values;
}

/* Where the first flag of a secret setting ends, among words that are not split; NULL if there is
 * none. */
static const char *find_secret_flag(ilap_arena *arena, const char *text) {
    ILAP_EACH_SETTING (setting) {
        const char *flag = setting->traits & ILAP_IS_SECRET ? ilap_flag_of(arena, setting) : NULL;
        for (const char *at = text; flag && (at = strstr(at, flag)); at++)
            if (strchr("= \t\n'\"", at[strlen(flag)]) && (at == text || strchr(" \t\n'\"", at[-1])))
                return at + strlen(flag);
    }
    return NULL;
}

static const char *hide_pair(ilap_arena *arena, const char *pair) {
    size_t length = strcspn(pair, "=: ");
    return ilap_format(arena, "%.*s" ILAP_HIDDEN,
                       pair[length] && pair[length] != ' ' ? (int)length + 1 : 0, pair);
}

/* A flag's own word, with a value or without; otherwise NULL. Gives what follows the flag. */
static const char *after_own_flag(ilap_arena *arena, const char *word) {
    const char *end = find_secret_flag(arena, word);
    return end && *word == '-' && end == word + strcspn(word, "= ") && *end != ' ' ? end : NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): once, into a quoted variant */
static ilap_strings hide_words(ilap_arena *arena, const ilap_strings *words, bool may_be_variants) {
    ilap_strings shown = {0};
    bool is_value = false;
    ILAP_EACH (word, words) {
        const char *rest = is_value ? NULL : after_own_flag(arena, *word);
        ILAP_PUSH(arena, &shown,
                  is_value        ? hide_pair(arena, *word)
                  : rest && *rest ? ilap_format(arena, "%.*s%s", (int)(rest + 1 - *word), *word,
                                                hide_pair(arena, rest + 1))
                  : may_be_variants && !rest ? ilap_hide_in_argument(arena, *word)
                                             : ilap_hide_in_addresses(arena, *word));
        is_value = rest && !*rest;
    }
    return shown;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
const char *ilap_hide_in_argument(ilap_arena *arena, const char *argument) {
    const char *flag_end = find_secret_flag(arena, argument);
    ilap_strings words = {0};
    if (!flag_end) return ilap_hide_in_addresses(arena, argument);
    /* A value that lacks its quotes has spilt into the words after it. */
    bool is_sound = ilap_split_words(arena, argument, &words, &(ilap_error){0});
    for (size_t i = 1; is_sound && i + 1 < words.count; i++) {
        const char *rest = after_own_flag(arena, words.items[i]);
        size_t next = i + (rest && !*rest ? 2 : 1);
        is_sound = !rest || next >= words.count || *words.items[next] == '-';
    }
    if (!is_sound)
        return ilap_format(
            arena, "%s " ILAP_HIDDEN,
            ilap_hide_in_addresses(arena,
                                   ilap_strndup(arena, argument, (size_t)(flag_end - argument))));
    words = hide_words(arena, &words, false);
    return ilap_quote_words(arena, &words);
}

const char *ilap_show_command(ilap_arena *arena, const ilap_strings *words) {
    ilap_strings shown = hide_words(arena, words, true);
    return ilap_quote_words(arena, &shown);
}
