/* Element types, shapes, and single elements. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"
#include "inferlap/adapter.h"

typedef ILAP_LIST(ilap_tensor) ilap_tensors;

#define ILAP_MAX_TENSOR_BYTES ((size_t)4 << 30)
/* Of all the tensors in an archive, or all that are made for one command. */
#define ILAP_MAX_TOTAL_BYTES ((size_t)16 << 30)

typedef enum ilap_type_kind {
    ILAP_KIND_UNKNOWN,
    ILAP_KIND_FLOAT,
    ILAP_KIND_SIGNED,
    ILAP_KIND_UNSIGNED,
    ILAP_KIND_BOOL,
    ILAP_KIND_STRING,
    ILAP_KIND_COMPLEX
} ilap_type_kind;

typedef struct ilap_type_info {
    const char *name; /* as NumPy spells it */
    ilap_type_kind kind;
    size_t size; /* 0 for strings and unknown types */
} ilap_type_info;

/* Never NULL. */
const ilap_type_info *ilap_type_of(int32_t type);
bool ilap_is_integer_type(int32_t type);

size_t ilap_element_count(const ilap_tensor *tensor);
bool ilap_same_shape(const ilap_tensor *a, const ilap_tensor *b);
/* "[1,128]" */
const char *ilap_format_shape(ilap_arena *arena, const int64_t *shape, size_t rank);
/* "1x3x224x224", "[1, 3, 224, 224]", or "" for a scalar, into a zeroed tensor. */
bool ilap_parse_shape(ilap_arena *arena, const char *text, ilap_tensor *shape, ilap_error *error);
const ilap_tensor *ilap_find_tensor(const ilap_tensors *tensors, const char *name);

/* Checks that the type is known and that the shape is within the limits. Until it has passed, the
 * element count may have overflowed. */
bool ilap_tensor_check(const ilap_tensor *tensor, ilap_error *error);
/* Checks the tensor, then gives it zeroed data: for strings, empty ones. */
bool ilap_tensor_allocate(ilap_arena *arena, ilap_tensor *tensor, ilap_error *error);
/* Checks the tensor, and that its data is the size that its shape needs. */
bool ilap_tensor_check_data(const ilap_tensor *tensor, ilap_error *error);

/* One value of any numeric type. A double alone would lose large 64-bit integers. */
typedef struct ilap_number {
    double real;
    bool whole; /* then `negative` and `magnitude` hold it exactly */
    bool negative;
    uint64_t magnitude;
} ilap_number;

ilap_number ilap_real_number(double value);
ilap_number ilap_whole_number(int64_t value);
bool ilap_same_number(ilap_number a, ilap_number b); /* NaN is the same as NaN */

/* The values in a numeric tensor: one to an element, and two to a complex one. */
size_t ilap_value_count(const ilap_tensor *tensor);
ilap_number ilap_get_value(const ilap_tensor *tensor, size_t index);
/* Rounds to a floating type. An integer type keeps the low bits of a whole number; it takes any
 * other as 0. Read the value back to see whether it changed. */
void ilap_set_value(ilap_tensor *tensor, size_t index, ilap_number number);

/* The least and greatest finite values; false if there are none. */
bool ilap_value_range(const ilap_tensor *tensor, ilap_number *least, ilap_number *greatest);
