#include "plan/ranges.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/stats/summary.h"

typedef struct {
    const char *first, *last,
        *step; /* no last when it is a single value; no step when none is given */
    bool multiplies;
} range;

static range split_range(ilap_arena *arena, const char *spaced) {
    char *text = ilap_trim(arena, spaced), *dash = strstr(text, "..");
    if (dash) dash[1] = ' ';
    for (char *at = text; !dash && *at; at++)
        if (*at == '-' && at > text && tolower((unsigned char)at[-1]) != 'e') dash = at;
    range parts = {.first = text};
    if (!dash) return parts;
    char *sign = strpbrk(dash + 1, "+*");
    parts = (range){text, dash + 1, sign ? sign + 1 : NULL, sign && *sign == '*'};
    *dash = '\0';
    if (sign) *sign = '\0';
    return parts;
}

static bool add_range(ilap_arena *arena, const char *text, double first, double last, double step,
                      bool multiplies, ilap_numbers *values, ilap_error *error) {
    if (last < first || (last > first && (multiplies ? first * step <= first : step <= 0)))
        return ILAP_FAIL(error, "the range '%s' never reaches its end", text);
    for (int i = 0; i == 0 || last > first; i++) {
        double value = round(multiplies ? first * pow(step, i) : first + i * step);
        if (value > round(last)) break;
        if (values->count >= ILAP_MOST_VALUES)
            return ILAP_FAIL(error, "'%s' makes more than %d values", text, ILAP_MOST_VALUES);
        ILAP_PUSH(arena, values, value);
    }
    return true;
}

bool ilap_expand_integers(ilap_arena *arena, const char *text, ilap_strings *values,
                          ilap_error *error) {
    ilap_strings items = ilap_split(arena, text, ',');
    ILAP_EACH (item, &items) {
        range parts = split_range(arena, *item);
        ilap_numbers numbers = {0};
        int64_t first, last, step = 1;
        if (!parts.last)
            ILAP_PUSH(arena, values, *item);
        else if (!ilap_parse_integer(parts.first, &first, error) ||
                 !ilap_parse_integer(parts.last, &last, error) ||
                 (parts.step && !ilap_parse_integer(parts.step, &step, error)) ||
                 !add_range(arena, *item, (double)first, (double)last, (double)step,
                            parts.multiplies, &numbers, error))
            return false;
        ILAP_EACH (number, &numbers) ILAP_PUSH(arena, values, ilap_format(arena, "%.0f", *number));
        if (values->count > ILAP_MOST_VALUES)
            return ILAP_FAIL(error, "the list makes more than %d values", ILAP_MOST_VALUES);
    }
    return true;
}

static const char *unit_of(const char *text) { return text + strspn(text, "0123456789. "); }

/* In "100-500ms+100" the one unit serves all three. */
static bool parse_in_unit_of(ilap_arena *arena, const char *text, const char *other, double *ns,
                             ilap_error *error) {
    return ilap_parse_duration(
        *unit_of(text) ? text : ilap_format(arena, "%s%s", text, unit_of(other)), ns, error);
}

static bool add_durations(ilap_arena *arena, const char *item, const char *list,
                          ilap_numbers *values_ns, ilap_error *error) {
    range parts = split_range(arena, item);
    const char *end = parts.last ? parts.last : parts.first;
    double first, last, step = 0;
    if (!parse_in_unit_of(arena, parts.first, end, &first, error) ||
        !ilap_parse_duration(end, &last, error))
        return false;
    if (parts.step && !(parts.multiplies ? ilap_parse_real(parts.step, &step, error)
                                         : parse_in_unit_of(arena, parts.step, end, &step, error)))
        return false;
    if (first < 0 || last > 24 * 3600 * ILAP_S)
        return ILAP_FAIL(error, "'%s' is not between 0 and 24 hours", item);
    if (last > 0 && !*unit_of(end) && strpbrk(list, "mun")) {
        ilap_error_set(error, "'%s' has no unit, and others in the list are not in seconds",
                       ilap_trim(arena, item));
        return ILAP_HINT(error, "Give each its own, as in 100ms,200ms,1s.");
    }
    return add_range(arena, item, first, last, parts.step ? step : (last - first) / 8,
                     parts.multiplies, values_ns, error);
}

bool ilap_expand_durations(ilap_arena *arena, const char *text, ilap_numbers *values_ns,
                           ilap_error *error) {
    ilap_strings items = ilap_split(arena, text, ',');
    ILAP_EACH (item, &items)
        if (!add_durations(arena, *item, text, values_ns, error)) return false;
    ilap_sort(values_ns->items, values_ns->count);
    size_t kept = 0;
    ILAP_EACH (value, values_ns)
        if (!kept || *value != values_ns->items[kept - 1]) values_ns->items[kept++] = *value;
    values_ns->count = kept;
    return true;
}
