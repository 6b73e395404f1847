#include "core/tensor/tensor.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/base/units.h"

const ilap_type_info *ilap_type_of(int32_t type) {
    static const ilap_type_info types[] = {
        {"unknown", ILAP_KIND_UNKNOWN, 0},
        [ILAP_FLOAT32] = {"float32", ILAP_KIND_FLOAT, 4},
        [ILAP_UINT8] = {"uint8", ILAP_KIND_UNSIGNED, 1},
        [ILAP_INT8] = {"int8", ILAP_KIND_SIGNED, 1},
        [ILAP_UINT16] = {"uint16", ILAP_KIND_UNSIGNED, 2},
        [ILAP_INT16] = {"int16", ILAP_KIND_SIGNED, 2},
        [ILAP_INT32] = {"int32", ILAP_KIND_SIGNED, 4},
        [ILAP_INT64] = {"int64", ILAP_KIND_SIGNED, 8},
        [ILAP_STRING] = {"string", ILAP_KIND_STRING, 0},
        [ILAP_BOOL] = {"bool", ILAP_KIND_BOOL, 1},
        [ILAP_FLOAT16] = {"float16", ILAP_KIND_FLOAT, 2},
        [ILAP_FLOAT64] = {"float64", ILAP_KIND_FLOAT, 8},
        [ILAP_UINT32] = {"uint32", ILAP_KIND_UNSIGNED, 4},
        [ILAP_UINT64] = {"uint64", ILAP_KIND_UNSIGNED, 8},
        [ILAP_COMPLEX64] = {"complex64", ILAP_KIND_COMPLEX, 8},
        [ILAP_COMPLEX128] = {"complex128", ILAP_KIND_COMPLEX, 16},
        [ILAP_BFLOAT16] = {"bfloat16", ILAP_KIND_FLOAT, 2},
    };
    return &types[type > 0 && (size_t)type < ILAP_COUNT(types) ? type : 0];
}

bool ilap_is_integer_type(int32_t type) {
    ilap_type_kind kind = ilap_type_of(type)->kind;
    return kind == ILAP_KIND_SIGNED || kind == ILAP_KIND_UNSIGNED;
}

size_t ilap_element_count(const ilap_tensor *tensor) {
    size_t count = 1;
    for (size_t axis = 0; axis < tensor->rank; axis++) count *= (size_t)tensor->shape[axis];
    return count;
}

bool ilap_same_shape(const ilap_tensor *a, const ilap_tensor *b) {
    return a->rank == b->rank && memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}

const char *ilap_format_shape(ilap_arena *arena, const int64_t *shape, size_t rank) {
    ilap_buffer text = {.arena = arena};
    ilap_buffer_puts(&text, "[");
    for (size_t axis = 0; axis < rank; axis++)
        ilap_buffer_printf(&text, "%s%" PRId64, axis ? "," : "", shape[axis]);
    ilap_buffer_puts(&text, "]");
    return ilap_buffer_text(&text);
}

bool ilap_parse_shape(ilap_arena *arena, const char *text, ilap_tensor *shape, ilap_error *error) {
    char *plain = ilap_lowercase(arena, text);
    for (char *at = plain; *at; at++) {
        if (strchr("[]()", *at)) *at = ' ';
        if (*at == ',') *at = 'x';
    }
    for (char *times; (times = strstr(plain, "×"));) times[0] = 'x', times[1] = ' ';
    ilap_strings sizes = ilap_split(arena, ilap_trim(arena, plain), 'x');
    if (!*sizes.items[sizes.count - 1] && (sizes.count == 1 || strchr(text, ','))) sizes.count--;
    ILAP_EACH (size, &sizes) {
        int64_t *into = &shape->shape[shape->rank];
        if (shape->rank == ILAP_MAX_RANK || !ilap_parse_integer(*size, into, error) || *into < 0)
            return ILAP_FAIL(error, "'%s' is not a shape such as 1x3x224x224", text);
        shape->rank++;
    }
    return true;
}

const ilap_tensor *ilap_find_tensor(const ilap_tensors *tensors, const char *name) {
    ILAP_EACH (tensor, tensors)
        if (ilap_equal(tensor->name, name)) return tensor;
    return NULL;
}

bool ilap_tensor_check(const ilap_tensor *tensor, ilap_error *error) {
    const ilap_type_info *type = ilap_type_of(tensor->type);
    if (type->kind == ILAP_KIND_UNKNOWN)
        return ILAP_FAIL(error, "its element type (ONNX type %d) is not supported", tensor->type);
    if (tensor->rank > ILAP_MAX_RANK)
        return ILAP_FAIL(error, "it has more than %d dimensions", ILAP_MAX_RANK);
    double bytes = type->size ? (double)type->size : sizeof(char *);
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        if (tensor->shape[axis] < 0) return ILAP_FAIL(error, "it has a negative dimension");
        bytes *= (double)tensor->shape[axis];
    }
    if (bytes <= (double)ILAP_MAX_TENSOR_BYTES) return true;
    ilap_arena arena = {0};
    ilap_error_set(error, "%s%s needs %s, and the limit for one tensor is 4 GiB", type->name,
                   ilap_format_shape(&arena, tensor->shape, tensor->rank),
                   ilap_format_size(&arena, bytes));
    ilap_arena_free(&arena);
    return false;
}

bool ilap_tensor_allocate(ilap_arena *arena, ilap_tensor *tensor, ilap_error *error) {
    if (!ilap_tensor_check(tensor, error)) return false;
    size_t size = ILAP_MAX(ilap_type_of(tensor->type)->size, 1);
    tensor->size_bytes = ilap_element_count(tensor) * size;
    tensor->data = ilap_try_alloc(arena, tensor->size_bytes, 1);
    return tensor->data ||
           ILAP_FAIL(error, "there is no memory for its %zu bytes", tensor->size_bytes);
}

bool ilap_tensor_check_data(const ilap_tensor *tensor, ilap_error *error) {
    if (!ilap_tensor_check(tensor, error)) return false;
    size_t count = ilap_element_count(tensor), size = tensor->size_bytes;
    bool fits = size == count * ilap_type_of(tensor->type)->size;
    if (tensor->type == ILAP_STRING) {
        const char *text = tensor->data;
        size_t ends = 0;
        for (size_t i = 0; i < size; i++) ends += !text[i];
        fits = ends == count && (!size || !text[size - 1]);
    }
    return fits || ILAP_FAIL(error, "its %zu bytes of data do not make %zu %s values", size, count,
                             ilap_type_of(tensor->type)->name);
}

ilap_number ilap_real_number(double value) {
    bool whole = fabs(value) < 0x1p64 && value == trunc(value);
    return (ilap_number){value, whole, value < 0, whole ? (uint64_t)fabs(value) : 0};
}

ilap_number ilap_whole_number(int64_t value) {
    return (ilap_number){(double)value, true, value < 0,
                         value < 0 ? 0 - (uint64_t)value : (uint64_t)value};
}

bool ilap_same_number(ilap_number a, ilap_number b) {
    if (a.whole || b.whole)
        return a.whole == b.whole && a.negative == b.negative && a.magnitude == b.magnitude;
    return a.real == b.real || (isnan(a.real) && isnan(b.real));
}

/* A 16-bit float with this many fraction bits: 10 for float16, 7 for bfloat16. */
static double from_short_float(uint16_t bits, int fraction_bits) {
    int all_ones = 0x7FFF >> fraction_bits, bias = all_ones / 2;
    int exponent = (bits & 0x7FFF) >> fraction_bits, fraction = bits & ((1 << fraction_bits) - 1);
    double magnitude = fraction ? NAN : INFINITY;
    if (exponent != all_ones)
        magnitude = ldexp(exponent ? fraction + (1 << fraction_bits) : fraction,
                          ILAP_MAX(exponent, 1) - bias - fraction_bits);
    return bits & 0x8000 ? -magnitude : magnitude;
}

static uint16_t to_short_float(double value, int fraction_bits) {
    int all_ones = 0x7FFF >> fraction_bits, bias = all_ones / 2, sign = signbit(value) ? 0x8000 : 0;
    int infinity = all_ones << fraction_bits;
    if (isnan(value)) return 0x7FFF;
    if (isinf(value)) return (uint16_t)(sign | infinity);
    int exponent = value == 0 ? 1 : ILAP_MAX(ilogb(value) + bias, 1);
    /* The leading one, or a fraction that rounds up, carries into the exponent. */
    int significand = (int)rint(ldexp(fabs(value), fraction_bits + bias - exponent));
    int bits = ((exponent - 1) << fraction_bits) + significand;
    return (uint16_t)(sign | ILAP_MIN(bits, infinity));
}

size_t ilap_value_count(const ilap_tensor *tensor) {
    return ilap_element_count(tensor) *
           (ilap_type_of(tensor->type)->kind == ILAP_KIND_COMPLEX ? 2 : 1);
}

ilap_number ilap_get_value(const ilap_tensor *tensor, size_t index) {
    const void *data = tensor->data;
    switch (tensor->type) {
    case ILAP_FLOAT32:
    case ILAP_COMPLEX64: return ilap_real_number(((const float *)data)[index]);
    case ILAP_FLOAT64:
    case ILAP_COMPLEX128: return ilap_real_number(((const double *)data)[index]);
    case ILAP_FLOAT16:
        return ilap_real_number(from_short_float(((const uint16_t *)data)[index], 10));
    case ILAP_BFLOAT16:
        return ilap_real_number(from_short_float(((const uint16_t *)data)[index], 7));
    case ILAP_BOOL: return ilap_whole_number(((const uint8_t *)data)[index] != 0);
    case ILAP_UINT8: return ilap_whole_number(((const uint8_t *)data)[index]);
    case ILAP_INT8: return ilap_whole_number(((const int8_t *)data)[index]);
    case ILAP_UINT16: return ilap_whole_number(((const uint16_t *)data)[index]);
    case ILAP_INT16: return ilap_whole_number(((const int16_t *)data)[index]);
    case ILAP_UINT32: return ilap_whole_number(((const uint32_t *)data)[index]);
    case ILAP_INT32: return ilap_whole_number(((const int32_t *)data)[index]);
    case ILAP_INT64: return ilap_whole_number(((const int64_t *)data)[index]);
    case ILAP_UINT64: {
        uint64_t value = ((const uint64_t *)data)[index];
        return (ilap_number){(double)value, true, false, value};
    }
    default: return ilap_real_number(NAN);
    }
}

void ilap_set_value(ilap_tensor *tensor, size_t index, ilap_number number) {
    void *data = tensor->data;
    uint64_t bits = number.negative ? 0 - number.magnitude : number.magnitude;
    switch (tensor->type) {
    case ILAP_FLOAT32:
    case ILAP_COMPLEX64: ((float *)data)[index] = (float)number.real; break;
    case ILAP_FLOAT64:
    case ILAP_COMPLEX128: ((double *)data)[index] = number.real; break;
    case ILAP_FLOAT16: ((uint16_t *)data)[index] = to_short_float(number.real, 10); break;
    case ILAP_BFLOAT16: ((uint16_t *)data)[index] = to_short_float(number.real, 7); break;
    case ILAP_BOOL: ((uint8_t *)data)[index] = bits != 0; break;
    case ILAP_UINT8:
    case ILAP_INT8: ((uint8_t *)data)[index] = (uint8_t)bits; break;
    case ILAP_UINT16:
    case ILAP_INT16: ((uint16_t *)data)[index] = (uint16_t)bits; break;
    case ILAP_UINT32:
    case ILAP_INT32: ((uint32_t *)data)[index] = (uint32_t)bits; break;
    case ILAP_UINT64:
    case ILAP_INT64: ((uint64_t *)data)[index] = bits; break;
    default: break;
    }
}

bool ilap_value_range(const ilap_tensor *tensor, ilap_number *least, ilap_number *greatest) {
    bool found = false;
    for (size_t i = 0, count = ilap_value_count(tensor); i < count; i++) {
        ilap_number value = ilap_get_value(tensor, i);
        if (!isfinite(value.real)) continue;
        if (!found || value.real < least->real) *least = value;
        if (!found || value.real > greatest->real) *greatest = value;
        found = true;
    }
    return found;
}
