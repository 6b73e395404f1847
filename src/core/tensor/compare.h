/* How far one tensor is from another. */
#pragma once

#include "core/tensor/tensor.h"

/* In order of distance. */
typedef enum ilap_likeness {
    ILAP_MATCH,
    ILAP_CLOSE,
    ILAP_DIFFERS,
    ILAP_INCOMPARABLE,
    ILAP_UNCHECKED /* of a set of outputs: those that can be read match, and some cannot be */
} ilap_likeness;

extern const char *const ilap_likeness_names[];

/* Each reference's counterpart among another variant's tensors, or NULL. It is the one of the same
 * name. Failing that it was renamed: the next one of its shape, in any layout, or else the next of
 * all if the two lists are as long. */
const ilap_tensor **ilap_pair_tensors(ilap_arena *arena, const ilap_tensors *references,
                                      const ilap_tensors *others);

/* A value matches within absolute + relative * |reference|. Integers get the absolute part alone.
 */
typedef struct ilap_tolerance {
    double relative, absolute;
} ilap_tolerance;

typedef struct ilap_difference {
    ilap_likeness likeness;
    double cosine;         /* over the values that are finite in both; NaN for strings */
    double max_abs;        /* infinite where only one side is finite; NaN for strings */
    double relative_error; /* the size of the difference over the reference's spread */
    double scale;          /* its length over the reference's */
    size_t count, mismatches;
    size_t first_mismatch;
    size_t new_nans; /* where the reference has none */
} ilap_difference;

/* Types may differ. Different shapes, or text against numbers, are incomparable. NaN matches NaN.
 */
ilap_difference ilap_compare_tensors(const ilap_tensor *reference, const ilap_tensor *actual,
                                     ilap_tolerance tolerance);

size_t ilap_count_nans(const ilap_tensor *tensor);

/* One value, or one string, for a message. */
const char *ilap_format_value(ilap_arena *arena, const ilap_tensor *tensor, size_t index);
