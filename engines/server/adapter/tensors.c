#include "tensors.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kit.h"

static const struct {
    const char *name;
    size_t size;
} types[] = {
    [ILAP_FLOAT32] = {"FP32", 4},  [ILAP_UINT8] = {"UINT8", 1},  [ILAP_INT8] = {"INT8", 1},
    [ILAP_UINT16] = {"UINT16", 2}, [ILAP_INT16] = {"INT16", 2},  [ILAP_INT32] = {"INT32", 4},
    [ILAP_INT64] = {"INT64", 8},   [ILAP_STRING] = {"BYTES", 0}, [ILAP_BOOL] = {"BOOL", 1},
    [ILAP_FLOAT16] = {"FP16", 2},  [ILAP_FLOAT64] = {"FP64", 8}, [ILAP_UINT32] = {"UINT32", 4},
    [ILAP_UINT64] = {"UINT64", 8}, [ILAP_BFLOAT16] = {"BF16", 2}};

#define MOST_ELEMENTS 0x1p32

/* 0 for a name that the protocol lacks. */
static int32_t type_named(const char *datatype) {
    for (size_t type = 0; datatype && type < COUNT(types); type++)
        if (types[type].name && strcmp(types[type].name, datatype) == 0) return (int32_t)type;
    return 0;
}

static size_t count_elements(const ilap_tensor *tensor) {
    size_t count = 1;
    for (size_t axis = 0; axis < tensor->rank; axis++) count *= (size_t)tensor->shape[axis];
    return count;
}

bool read_description(const json_t *described, bool may_be_free, ilap_tensor *tensor) {
    const json_t *shape = json_object_get(described, "shape");
    *tensor = (ilap_tensor){json_string_value(json_object_get(described, "name")),
                            type_named(json_string_value(json_object_get(described, "datatype"))),
                            (uint32_t)json_array_size(shape)};
    double elements = 1;
    if (!tensor->name || !tensor->type || !json_is_array(shape) ||
        json_array_size(shape) > ILAP_MAX_RANK)
        return false;
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        tensor->shape[axis] = json_integer_value(json_array_get(shape, axis));
        elements *= fmax((double)tensor->shape[axis], 1);
        if (!json_is_integer(json_array_get(shape, axis)) ||
            tensor->shape[axis] < (may_be_free ? -1 : 0))
            return false;
    }
    return elements <= MOST_ELEMENTS;
}

static bool write_string(bytes *json, const char *text) {
    json_t *string = json_string(text);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    if (quoted) add_text(json, "%s", quoted);
    free(quoted);
    json_decref(string);
    return quoted != NULL;
}

static double read_half(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    return (bits >> 15 ? -1 : 1) * (exponent == 31 ? INFINITY
                                    : exponent     ? ldexp(fraction + 1024, exponent - 25)
                                                   : ldexp(fraction, -24));
}

static bool write_real(bytes *json, double value, int digits) {
    char text[32];
    add_bytes(json, text, (size_t)snprintf(text, sizeof text, "%.*g", digits, value));
    return isfinite(value);
}

/* False for a value that JSON cannot hold. */
static bool write_number(bytes *json, const ilap_tensor *tensor, size_t i) {
    const void *data = tensor->data;
    float wide;
    switch (tensor->type) {
    case ILAP_FLOAT32: return write_real(json, ((const float *)data)[i], FLT_DECIMAL_DIG);
    case ILAP_FLOAT64: return write_real(json, ((const double *)data)[i], DBL_DECIMAL_DIG);
    case ILAP_FLOAT16:
        return write_real(json, read_half(((const uint16_t *)data)[i]), FLT_DECIMAL_DIG);
    case ILAP_BFLOAT16:
        memcpy(&wide, &(uint32_t){(uint32_t)((const uint16_t *)data)[i] << 16}, sizeof wide);
        return write_real(json, wide, FLT_DECIMAL_DIG);
    case ILAP_BOOL: add_text(json, "%s", ((const uint8_t *)data)[i] ? "true" : "false"); break;
    case ILAP_INT8: add_text(json, "%d", ((const int8_t *)data)[i]); break;
    case ILAP_INT16: add_text(json, "%d", ((const int16_t *)data)[i]); break;
    case ILAP_INT32: add_text(json, "%" PRId32, ((const int32_t *)data)[i]); break;
    case ILAP_INT64: add_text(json, "%" PRId64, ((const int64_t *)data)[i]); break;
    case ILAP_UINT8: add_text(json, "%u", ((const uint8_t *)data)[i]); break;
    case ILAP_UINT16: add_text(json, "%u", ((const uint16_t *)data)[i]); break;
    case ILAP_UINT32: add_text(json, "%" PRIu32, ((const uint32_t *)data)[i]); break;
    default: add_text(json, "%" PRIu64, ((const uint64_t *)data)[i]);
    }
    return true;
}

static bool write_values(const ilap_tensor *input, bytes *json) {
    const char *text = input->data;
    bool is_written = true;
    add_text(json, "\"data\":[");
    for (size_t i = 0, count = count_elements(input); is_written && i < count; i++) {
        if (i) add_bytes(json, ",", 1);
        is_written =
            input->type == ILAP_STRING ? write_string(json, text) : write_number(json, input, i);
        if (input->type == ILAP_STRING) text += strlen(text) + 1;
    }
    add_text(json, "]");
    return is_written;
}

/* Each string follows its length, in four bytes with the lowest first. */
static void write_binary(const ilap_tensor *input, bytes *json, bytes *binary) {
    size_t before = binary->size;
    const char *text = input->data;
    if (input->type != ILAP_STRING) add_bytes(binary, input->data, input->size_bytes);
    for (size_t left = input->type == ILAP_STRING ? count_elements(input) : 0; left;
         left--, text += strlen(text) + 1) {
        add_bytes(binary, &(uint32_t){(uint32_t)strlen(text)}, sizeof(uint32_t));
        add_bytes(binary, text, strlen(text));
    }
    add_text(json, "\"parameters\":{\"binary_data_size\":%zu}", binary->size - before);
}

bool write_input(const ilap_tensor *input, bytes *json, bytes *binary) {
    const char *datatype = (size_t)input->type < COUNT(types) ? types[input->type].name : NULL;
    add_text(json, "{\"name\":");
    if (!datatype || !write_string(json, input->name))
        return fail(NULL, "the protocol cannot hold the name or the type of the input '%s'",
                    input->name);
    add_text(json, ",\"datatype\":\"%s\",\"shape\":[", datatype);
    for (size_t axis = 0; axis < input->rank; axis++)
        add_text(json, "%s%" PRId64, axis ? "," : "", input->shape[axis]);
    add_text(json, "],");
    if (binary)
        write_binary(input, json, binary);
    else if (!write_values(input, json))
        return fail("--tensors binary can, if the server takes that.",
                    "JSON cannot hold a value of the input '%s', such as NaN", input->name);
    add_text(json, "}");
    return true;
}

/* The lowest bytes of a number come first on every machine that inferlap runs on. */
static bool read_value(const json_t *value, int32_t type, bytes *data) {
    double real = json_number_value(value);
    json_int_t whole = json_is_boolean(value) ? json_is_true(value) : json_integer_value(value);
    if (type == ILAP_STRING) {
        if (json_is_string(value))
            add_bytes(data, json_string_value(value), strlen(json_string_value(value)) + 1);
        return json_is_string(value);
    }
    if (type == ILAP_FLOAT64)
        add_bytes(data, &real, sizeof real);
    else if (type == ILAP_FLOAT32)
        add_bytes(data,
                  &(float){fabs(real) <= FLT_MAX ? (float)real
                           : real > 0            ? INFINITY
                                                 : -INFINITY},
                  sizeof(float));
    else
        add_bytes(data, &whole, types[type].size);
    return type == ILAP_FLOAT64 || type == ILAP_FLOAT32
               ? json_is_number(value)
               : json_is_integer(value) || json_is_boolean(value);
}

/* They may be flat or nested. */
/* NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth */
static bool read_values(const json_t *values, int32_t type, bytes *data, size_t *count) {
    if (!json_is_array(values)) return ++*count, read_value(values, type, data);
    for (size_t i = 0; i < json_array_size(values); i++)
        if (!read_values(json_array_get(values, i), type, data, count)) return false;
    return true;
}

static bool read_binary(const ilap_tensor *tensor, const char *from, size_t size, bytes *data,
                        size_t *count) {
    if (tensor->type != ILAP_STRING) {
        add_bytes(data, from, size);
        *count = size / types[tensor->type].size;
        return size % types[tensor->type].size == 0;
    }
    for (uint32_t length; size >= sizeof length; ++*count) {
        memcpy(&length, from, sizeof length);
        if (length > size - sizeof length) return false;
        /* A string here ends at a NUL, so one within it is kept as a space. */
        add_bytes(data, from + sizeof length, length);
        for (char *at = data->data + data->size - length; at < data->data + data->size; at++)
            if (!*at) *at = ' ';
        add_bytes(data, "", 1);
        from += sizeof length + length;
        size -= sizeof length + length;
    }
    return !size;
}

bool report_output(const json_t *output, const char **rest, size_t *rest_size) {
    const json_t *binary_size =
        json_object_get(json_object_get(output, "parameters"), "binary_data_size");
    size_t size = (size_t)json_integer_value(binary_size), count = 0;
    ilap_tensor tensor;
    bytes data = {0};
    if (!read_description(output, false, &tensor) || size > *rest_size) return false;
    /* In JSON, a half is only a number. */
    if (!binary_size && (tensor.type == ILAP_FLOAT16 || tensor.type == ILAP_BFLOAT16))
        tensor.type = ILAP_FLOAT32;
    bool is_read =
        (binary_size ? read_binary(&tensor, *rest, size, &data, &count)
                     : read_values(json_object_get(output, "data"), tensor.type, &data, &count)) &&
        count == count_elements(&tensor);
    *rest += size;
    *rest_size -= size;
    tensor.data = (void *)text_of(&data);
    tensor.size_bytes = data.size;
    if (is_read) host->output(&tensor);
    free(data.data);
    return is_read;
}
