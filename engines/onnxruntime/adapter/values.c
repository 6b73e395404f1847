#include "values.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static size_t element_count(const ilap_tensor *tensor) {
    size_t count = 1;
    for (size_t axis = 0; axis < tensor->rank; axis++) count *= (size_t)tensor->shape[axis];
    return count;
}

bool ort_same_shape(const ilap_tensor *a, const ilap_tensor *b) {
    return a->rank == b->rank && memcmp(a->shape, b->shape, a->rank * sizeof *a->shape) == 0;
}

ort_shape_text ort_format_shape(const ilap_tensor *tensor) {
    ort_shape_text shape = {""};
    for (size_t axis = 0; axis < tensor->rank; axis++) {
        char size[24];
        snprintf(size, sizeof size, "%lld", (long long)tensor->shape[axis]);
        list_add(shape.text, sizeof shape.text, "x", size);
    }
    return shape;
}

void ort_release_values(OrtValue **values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (values[i]) ort.ReleaseValue(values[i]);
        values[i] = NULL;
    }
}

bool ort_wrap_tensor(const ilap_tensor *tensor, const OrtMemoryInfo *memory, OrtValue **value) {
    const char *failure = "ONNX Runtime refused an input";
    unsigned type = (unsigned)tensor->type;
    if (type != ILAP_STRING)
        return ort_check(ort.CreateTensorWithDataAsOrtValue(memory, tensor->data,
                                                            tensor->size_bytes, tensor->shape,
                                                            tensor->rank, type, value),
                         failure);

    size_t count = element_count(tensor);
    const char **strings = (const char **)allocate(count, sizeof *strings), *next = tensor->data;
    for (size_t i = 0; i < count; i++, next += strlen(next) + 1) strings[i] = next;
    bool made = ort_check(ort.CreateTensorAsOrtValue(ort.allocator, tensor->shape, tensor->rank,
                                                     type, value),
                          failure) &&
                ort_check(ort.FillStringTensor(*value, strings, count), failure);
    free((void *)strings);
    return made;
}

static const char cannot_read[] = "ONNX Runtime cannot give an output";

static bool report_strings(ilap_tensor *tensor, const OrtValue *value) {
    size_t count = element_count(tensor), length;
    if (!ort_check(ort.GetStringTensorDataLength(value, &length), cannot_read)) return false;
    char *joined = allocate(length, 1), *ended = allocate(length + count, 1);
    size_t *offsets = allocate(count + 1, sizeof *offsets);
    bool read =
        !count ||
        ort_check(ort.GetStringTensorContent(value, joined, length, offsets, count), cannot_read);
    offsets[count] = length;
    tensor->data = ended;
    for (size_t i = 0; read && i < count; i++) {
        size_t size = strnlen(joined + offsets[i], offsets[i + 1] - offsets[i]);
        memcpy(ended + tensor->size_bytes, joined + offsets[i], size);
        tensor->size_bytes += size + 1;
    }
    if (read) host->output(tensor);
    free(joined);
    free(ended);
    free(offsets);
    return read;
}

bool ort_read_layout(const OrtValue *value, ilap_tensor *tensor) {
    static const size_t sizes[] = {
        [ILAP_FLOAT32] = 4,   [ILAP_UINT8] = 1,       [ILAP_INT8] = 1,    [ILAP_UINT16] = 2,
        [ILAP_INT16] = 2,     [ILAP_INT32] = 4,       [ILAP_INT64] = 8,   [ILAP_BOOL] = 1,
        [ILAP_FLOAT16] = 2,   [ILAP_FLOAT64] = 8,     [ILAP_UINT32] = 4,  [ILAP_UINT64] = 8,
        [ILAP_COMPLEX64] = 8, [ILAP_COMPLEX128] = 16, [ILAP_BFLOAT16] = 2};
    OrtTensorTypeAndShapeInfo *info = NULL;
    unsigned type = 0;
    size_t rank = 0;
    bool read = ort_check(ort.GetTensorTypeAndShape(value, &info), cannot_read) &&
                ort_check(ort.GetTensorElementType(info, &type), cannot_read) &&
                ort_check(ort.GetDimensionsCount(info, &rank), cannot_read) &&
                (rank > ILAP_MAX_RANK ||
                 ort_check(ort.GetDimensions(info, tensor->shape, rank), cannot_read));
    if (info) ort.ReleaseTensorTypeAndShapeInfo(info);
    if (!read || type > ILAP_BFLOAT16 || rank > ILAP_MAX_RANK) return read;
    tensor->type = (int32_t)type;
    tensor->rank = (uint32_t)rank;
    tensor->size_bytes = element_count(tensor) * sizes[type];
    return true;
}

static bool report_tensor(const char *name, OrtValue *value) {
    ilap_tensor tensor = {.name = name};
    if (!ort_read_layout(value, &tensor)) return false;
    if (!tensor.type) {
        host->warn("unchecked_output", "an output of a packed or 8-bit floating type, or of "
                                       "very many dimensions, is left out of the check.");
        return true;
    }
    if (tensor.type == ILAP_STRING) return report_strings(&tensor, value);
    if (!ort_check(ort.GetTensorMutableData(value, &tensor.data), cannot_read)) return false;
    host->output(&tensor);
    return true;
}

bool ort_report_value(const char *name, OrtValue *value) {
    int present;
    unsigned kind;
    size_t count;
    if (!ort_check(ort.HasValue(value, &present), cannot_read)) return false;
    if (!present) return true;
    if (!ort_check(ort.GetValueType(value, &kind), cannot_read)) return false;
    if (kind == ORT_VALUE_TENSOR) return report_tensor(name, value);
    if (kind != ORT_VALUE_SEQUENCE && kind != ORT_VALUE_MAP) {
        host->warn("unchecked_output", "a sparse or opaque output is left out of the check.");
        return true;
    }
    bool read = ort_check(ort.GetValueCount(value, &count), cannot_read);
    for (size_t i = 0; read && i < count; i++) {
        char part_name[512];
        OrtValue *part = NULL;
        snprintf(part_name, sizeof part_name, "%.480s[%zu]", name, i);
        read = ort_check(ort.GetValue(value, (int)i, ort.allocator, &part), cannot_read) &&
               ort_report_value(part_name, part);
        if (part) ort.ReleaseValue(part);
    }
    return read;
}
