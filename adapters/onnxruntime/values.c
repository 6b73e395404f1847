#include "values.h"

#include <stdlib.h>
#include <string.h>

static size_t element_count(const ilap_tensor *tensor) {
    size_t count = 1;
    for (size_t axis = 0; axis < tensor->rank; axis++) count *= (size_t)tensor->shape[axis];
    return count;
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
    const char **strings = (const char **)ort_allocate(count, sizeof *strings),
               *next = tensor->data;
    for (size_t i = 0; i < count; i++, next += strlen(next) + 1) strings[i] = next;
    bool made = ort_check(ort.CreateTensorAsOrtValue(ort.allocator, tensor->shape, tensor->rank,
                                                     type, value),
                          failure) &&
                ort_check(ort.FillStringTensor(*value, strings, count), failure);
    free((void *)strings);
    return made;
}
