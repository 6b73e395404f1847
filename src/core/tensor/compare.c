#include "core/tensor/compare.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/tensor/layout.h"

/* docs/reference/outputs.md has the measurements behind these. */
#define CLOSE_COSINE 0.9
#define CLOSE_RELATIVE_ERROR 0.8
#define CLOSE_SCALE 1.2
#define CLOSE_SHARE_OF_LABELS 0.95

/* Fewer values than this have no spread to speak of. */
enum { FEWEST_TO_CENTRE = 8 };

const char *const ilap_likeness_names[] = {"match",        "close",     "differs",
                                           "incomparable", "unchecked", NULL};

typedef bool likeness_test(const ilap_tensor *a, const ilap_tensor *b);

static bool has_same_name(const ilap_tensor *a, const ilap_tensor *b) {
    return strcmp(a->name, b->name) == 0;
}

static bool is_any(const ilap_tensor *a, const ilap_tensor *b) { return a && b; }

const ilap_tensor **ilap_pair_tensors(ilap_arena *arena, const ilap_tensors *references,
                                      const ilap_tensors *others) {
    static likeness_test *const tests[] = {has_same_name, ilap_same_shape,
                                           ilap_is_same_but_for_layout, is_any};
    const ilap_tensor **pairs = ILAP_NEW(arena, const ilap_tensor *, references->count);
    bool *taken = ILAP_NEW(arena, bool, others->count);
    for (size_t test = 0; test < ILAP_COUNT(tests) - (references->count != others->count); test++)
        for (size_t i = 0; i < references->count; i++)
            for (size_t j = 0; j < others->count && !pairs[i]; j++) {
                if (taken[j] || !tests[test](&references->items[i], &others->items[j])) continue;
                pairs[i] = &others->items[j];
                taken[j] = true;
            }
    return pairs;
}

static void note_mismatch(ilap_difference *difference, size_t index) {
    if (!difference->mismatches++) difference->first_mismatch = index;
}

static void compare_strings(const ilap_tensor *reference, const ilap_tensor *actual,
                            ilap_difference *difference) {
    const char *a = reference->data, *b = actual->data;
    for (size_t i = 0; i < difference->count; i++, a += strlen(a) + 1, b += strlen(b) + 1)
        if (strcmp(a, b) != 0) note_mismatch(difference, i);
}

/* Exact for integers that a double cannot tell apart. */
static double distance(ilap_number a, ilap_number b) {
    if (ilap_same_number(a, b)) return 0;
    if (!isfinite(a.real) || !isfinite(b.real)) return INFINITY;
    if (!a.whole || !b.whole || a.negative != b.negative) return fabs(a.real - b.real);
    return (double)(ILAP_MAX(a.magnitude, b.magnitude) - ILAP_MIN(a.magnitude, b.magnitude));
}

static bool is_whole_type(int32_t type) { return ilap_is_integer_type(type) || type == ILAP_BOOL; }

static void compare_numbers(const ilap_tensor *reference, const ilap_tensor *actual,
                            ilap_tolerance tolerance, ilap_difference *difference) {
    if (is_whole_type(reference->type) && is_whole_type(actual->type)) tolerance.relative = 0;
    long double dot = 0, sum = 0, reference_squares = 0, actual_squares = 0, error_squares = 0,
                finite = 0;
    difference->max_abs = 0;
    for (size_t i = 0; i < difference->count; i++) {
        ilap_number a = ilap_get_value(reference, i), b = ilap_get_value(actual, i);
        double error = distance(a, b);
        difference->new_nans += isnan(b.real) && !isnan(a.real);
        if (error > difference->max_abs) difference->max_abs = error;
        if (isinf(error) || error > tolerance.absolute + tolerance.relative * fabs(a.real))
            note_mismatch(difference, i);
        if (!isfinite(a.real) || !isfinite(b.real)) continue;
        finite++;
        sum += a.real;
        dot += (long double)a.real * b.real;
        reference_squares += (long double)a.real * a.real;
        actual_squares += (long double)b.real * b.real;
        error_squares += (long double)error * error;
    }
    difference->scale =
        reference_squares == actual_squares ? 1 : (double)sqrtl(actual_squares / reference_squares);
    long double norms = sqrtl(reference_squares) * sqrtl(actual_squares);
    difference->cosine = finite == 0 && difference->mismatches ? NAN
                         : error_squares == 0                  ? 1
                         : norms > 0 ? fmax(fmin((double)(dot / norms), 1), -1)
                                     : 0;
    /* A large offset common to all values, as logits have, would hide any error; so it is taken
     * out, unless nothing else is there. */
    long double spread = finite >= FEWEST_TO_CENTRE ? fmaxl(reference_squares - sum * sum / finite,
                                                            reference_squares * 1e-6L)
                                                    : reference_squares;
    difference->relative_error = error_squares == 0 ? 0 : (double)sqrtl(error_squares / spread);
}

/* Class numbers and token ids: one that is near is as wrong as any. Narrow integers are more often
 * quantized values. */
static bool holds_labels(int32_t type) {
    return type == ILAP_STRING || type == ILAP_BOOL ||
           (ilap_is_integer_type(type) && ilap_type_of(type)->size >= 4);
}

ilap_difference ilap_compare_tensors(const ilap_tensor *reference, const ilap_tensor *actual,
                                     ilap_tolerance tolerance) {
    ilap_difference difference = {
        ILAP_INCOMPARABLE, NAN, NAN, NAN, NAN, .count = ilap_value_count(reference)};
    bool is_text = reference->type == ILAP_STRING;
    if (!ilap_same_shape(reference, actual) || is_text != (actual->type == ILAP_STRING) ||
        difference.count != ilap_value_count(actual))
        return difference;
    if (is_text)
        compare_strings(reference, actual, &difference);
    else
        compare_numbers(reference, actual, tolerance, &difference);

    /* Cosine alone is blind to scale, and is 1 or -1 for a single value. */
    bool close = holds_labels(reference->type)
                     ? (double)difference.mismatches <=
                           (1 - CLOSE_SHARE_OF_LABELS) * (double)difference.count
                     : difference.cosine >= CLOSE_COSINE &&
                           difference.relative_error <= CLOSE_RELATIVE_ERROR &&
                           fabs(log(difference.scale)) <= log(CLOSE_SCALE) &&
                           isfinite(difference.max_abs);
    difference.likeness = !difference.mismatches ? ILAP_MATCH : close ? ILAP_CLOSE : ILAP_DIFFERS;
    return difference;
}

size_t ilap_count_nans(const ilap_tensor *tensor) {
    size_t nans = 0, count = tensor->type == ILAP_STRING ? 0 : ilap_value_count(tensor);
    for (size_t i = 0; i < count; i++) nans += isnan(ilap_get_value(tensor, i).real) != 0;
    return nans;
}

const char *ilap_format_value(ilap_arena *arena, const ilap_tensor *tensor, size_t index) {
    if (tensor->type == ILAP_STRING) {
        const char *text = tensor->data;
        while (index-- > 0) text += strlen(text) + 1;
        return ilap_format(arena, "'%.80s'", text);
    }
    ilap_number value = ilap_get_value(tensor, index);
    if (is_whole_type(tensor->type))
        return ilap_format(arena, "%s%" PRIu64, value.negative ? "-" : "", value.magnitude);
    return ilap_format(arena, "%.7g", value.real);
}
