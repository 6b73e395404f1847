#include "inputs/literal.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/tensor/convert.h"
#include "core/tensor/generate.h"

static bool add_number(ilap_arena *arena, const char *spaced, ilap_literal *literal) {
    const char *text = ilap_trim(arena, spaced), *digits = text + (*text == '-' || *text == '+');
    char *end;
    ilap_number number = ilap_real_number(strtod(text, &end));
    if (ilap_equal(text, "ones") || ilap_equal(text, "true"))
        number = ilap_whole_number(1);
    else if (ilap_equal(text, "zeros") || ilap_equal(text, "false"))
        number = ilap_whole_number(0);
    else if (end == text || *end)
        return false;
    errno = 0;
    uint64_t exact = strtoull(digits, &end, 10);
    if (end != digits && !*end && errno == 0)
        number = (ilap_number){number.real, true, number.negative, exact};
    ILAP_PUSH(arena, &literal->numbers, number);
    return true;
}

bool ilap_parse_literal(ilap_arena *arena, const char *typed, ilap_literal *literal) {
    char *text = ilap_trim(arena, ilap_lowercase(arena, typed));
    if (*text == '[' && ilap_ends_with(text, "]"))
        text = ilap_strndup(arena, text + 1, strlen(text) - 2);
    char *dots = strstr(text, "..");
    if (dots) dots[0] = ':', dots[1] = ' ';
    *literal = (ilap_literal){.is_range = strchr(text, ':') != NULL};
    ilap_strings parts = ilap_split(arena, text, literal->is_range ? ':' : ',');
    ILAP_EACH (part, &parts)
        if (!add_number(arena, *part, literal)) return false;
    return !literal->is_range || parts.count == 2;
}

static bool fill_range(ilap_tensor *tensor, ilap_number low, ilap_number high, ilap_random random,
                       ilap_error *error) {
    if (!isfinite(low.real) || !isfinite(high.real) || low.real > high.real)
        return ILAP_FAIL(error, "a range goes from a finite number up to another");
    if (!ilap_is_integer_type(tensor->type) && tensor->type != ILAP_BOOL) {
        ilap_fill_reals(tensor, low.real, high.real, random);
        return true;
    }
    ilap_fill_integers(tensor, (int64_t)(low.negative ? 0 - low.magnitude : low.magnitude),
                       (int64_t)(high.negative ? 0 - high.magnitude : high.magnitude), random);
    return true;
}

bool ilap_fill_literal(ilap_tensor *tensor, const ilap_literal *literal, ilap_random random,
                       ilap_error *error) {
    const ilap_number *numbers = literal->numbers.items;
    size_t given = literal->numbers.count, count = ilap_value_count(tensor);
    for (size_t i = 0; i < given; i++)
        if (!ilap_type_can_hold(tensor->type, numbers[i]))
            return ILAP_FAIL(error, "%s cannot hold %.17g", ilap_type_of(tensor->type)->name,
                             numbers[i].real);
    if (literal->is_range) return fill_range(tensor, numbers[0], numbers[1], random, error);
    if (given == 1) {
        ilap_fill_constant(tensor, numbers[0]);
        return true;
    }
    if (!given ||
        (given != count && (!tensor->rank || given != (size_t)tensor->shape[tensor->rank - 1]))) {
        ilap_error_set(error, "it takes %zu value%s, but the list has %zu", count,
                       ilap_plural(count), given);
        return ILAP_HINT(error, "Commas separate values; decimals take a point.");
    }
    for (size_t i = 0; i < count; i++) ilap_set_value(tensor, i, numbers[i % given]);
    return true;
}

const char *ilap_literal_origin(const ilap_literal *literal) {
    if (literal->numbers.count != 1) return literal->is_range ? "range" : "list";
    double value = literal->numbers.items[0].real;
    return value == 1 ? "ones" : value == 0 ? "zeros" : "constant";
}
