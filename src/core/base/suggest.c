#include "core/base/suggest.h"

#include <ctype.h>
#include <string.h>

#include "core/base/buffer.h"

enum { LONGEST = 96, MOST_LISTED = 12 };

static int fold(char letter) { return letter == '_' ? '-' : tolower((unsigned char)letter); }

/* Edits from one name to the other, with a swap of neighbours counted as one. */
static size_t distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned char cost[LONGEST + 1][LONGEST + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            int best = (int)(i + j);
            if (i && j) {
                best = ILAP_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = ILAP_MIN(best, cost[i - 1][j - 1] + (fold(a[i - 1]) != fold(b[j - 1])));
            }
            if (i > 1 && j > 1 && fold(a[i - 1]) == fold(b[j - 2]) &&
                fold(a[i - 2]) == fold(b[j - 1]))
                best = ILAP_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a_length][b_length];
}

/* Whether the letters of `typed` stand in `name` in order, from its start: "seq_len". */
static bool abbreviates(const char *typed, const char *name) {
    if (fold(typed[0]) != fold(name[0]) || fold(typed[1]) != fold(name[1])) return false;
    for (; *typed && *name; name++)
        if (fold(*typed) == fold(*name)) typed++;
    return !*typed;
}

const char *ilap_suggest(const char *typed, const ilap_strings *names) {
    size_t typed_length = strlen(typed), least = LONGEST + 1;
    const char *best = NULL;
    if (typed_length < 2 || typed_length > LONGEST) return NULL;
    ILAP_EACH (name, names) {
        size_t length = strlen(*name);
        if (length < 2 || length > LONGEST) continue;
        size_t edits = distance(typed, typed_length, *name, length);
        bool near = edits <= ILAP_MAX(typed_length / 3, 1) ||
                    (typed_length >= 3 && (abbreviates(typed, *name) || strstr(*name, typed))) ||
                    (length >= 4 && strstr(typed, *name));
        if (near && edits < least) {
            least = edits;
            best = *name;
        }
    }
    return best;
}

bool ilap_hint_names(ilap_error *error, const char *typed, const ilap_strings *names,
                     const char *lead) {
    const char *nearest = ilap_suggest(typed, names);
    if (nearest) return ILAP_HINT(error, "Did you mean '%s'?", nearest);
    if (!names->count) return false;
    ilap_arena arena = {0};
    ilap_buffer list = {.arena = &arena};
    for (size_t i = 0; i < ILAP_MIN(names->count, MOST_LISTED); i++)
        ilap_buffer_printf(&list, "%s%s", i ? ", " : "", names->items[i]);
    if (names->count > MOST_LISTED)
        ilap_buffer_printf(&list, " and %zu more", names->count - MOST_LISTED);
    ilap_error_hint(error, "%s %s.", lead, ilap_buffer_text(&list));
    ilap_arena_free(&arena);
    return false;
}
