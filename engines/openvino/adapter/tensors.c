#include "tensors.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    int32_t ours;
    unsigned theirs;
    size_t bytes;
} types[] = {
#define ROW(ours, theirs, number, bytes) {ours, number, bytes},
    VINO_TYPES(ROW)};

static unsigned shift;

static bool sizes_agree(void) {
    for (size_t i = 0; i < COUNT(types); i++) {
        ov_tensor_t *tensor = NULL;
        size_t bytes = 0;
        if (vino.ov_tensor_create(types[i].theirs + shift, (ov_shape_t){1, &(int64_t){8}},
                                  &tensor) != 0)
            return false;
        vino.ov_tensor_get_byte_size(tensor, &bytes);
        vino.ov_tensor_free(tensor);
        if (bytes != 8 * types[i].bytes) return false;
    }
    return true;
}

/* A wrong number would be taken for another type in silence, so the sizes are tried. */
bool vino_learn_types(void) {
    for (shift = 0; shift <= 1; shift++)
        if (sizes_agree()) return true;
    return fail("Name another build with --runtime.",
                "this OpenVINO numbers its element types in a way that inferlap does not know; it "
                "needs 2024.6 or later");
}

static bool copy_strings(const ilap_tensor *tensor, ov_shape_t shape, ov_tensor_t **copy) {
    if (!vino.ov_tensor_create_from_string_array)
        return fail("Name a newer build with --runtime.",
                    "this OpenVINO cannot be given text, which '%s' is", tensor->name);
    const char **texts = (const char **)allocate(tensor->size_bytes, sizeof *texts),
               *data = tensor->data;
    size_t count = 0;
    for (size_t at = 0; at < tensor->size_bytes; at += strlen(data + at) + 1)
        texts[count++] = data + at;
    bool is_made = vino_check(vino.ov_tensor_create_from_string_array(texts, count, shape, copy),
                              "OpenVINO cannot take an input");
    free((void *)texts);
    return is_made;
}

bool vino_copy_tensor(const ilap_tensor *tensor, ov_tensor_t **copy) {
    const char *failure = "OpenVINO cannot take an input";
    int64_t sizes[ILAP_MAX_RANK];
    ov_shape_t shape = {tensor->rank, memcpy(sizes, tensor->shape, sizeof sizes)};
    if (tensor->type == ILAP_STRING) return copy_strings(tensor, shape, copy);
    for (size_t i = 0; i < COUNT(types); i++) {
        if (types[i].ours != tensor->type) continue;
        void *data;
        if (!vino_check(vino.ov_tensor_create(types[i].theirs + shift, shape, copy), failure))
            return false;
        if (!tensor->size_bytes) return true;
        if (!vino_check(vino.ov_tensor_data(*copy, &data), failure)) return false;
        memcpy(data, tensor->data, tensor->size_bytes);
        return true;
    }
    return fail(NULL, "OpenVINO has no type for the input '%s'", tensor->name);
}

static bool has_layout(const ov_tensor_t *own, const ilap_tensor *tensor) {
    unsigned type;
    ov_shape_t shape = {0};
    bool is_same = false;
    if (vino.ov_tensor_get_element_type(own, &type) != 0) return false;
    for (size_t i = 0; i < COUNT(types); i++)
        is_same |= types[i].ours == tensor->type && types[i].theirs + shift == type;
    /* It takes a scalar's shape for a mistake. */
    if (vino.ov_tensor_get_shape(own, &shape) != 0) shape = (ov_shape_t){0};
    is_same = is_same && shape.rank == tensor->rank;
    for (int64_t axis = 0; is_same && axis < shape.rank; axis++)
        is_same = shape.dims[axis] == tensor->shape[axis];
    if (shape.dims) vino.ov_shape_free(&shape);
    return is_same;
}

bool vino_fill_own_tensor(const ov_infer_request_t *request, const char *name,
                          const ilap_tensor *tensor) {
    ov_tensor_t *own = NULL;
    void *data;
    size_t size = 0;
    if (vino.ov_infer_request_get_tensor(request, name, &own) != 0) return false;
    bool fits = tensor->size_bytes && has_layout(own, tensor) &&
                vino.ov_tensor_get_byte_size(own, &size) == 0 && size == tensor->size_bytes &&
                vino.ov_tensor_data(own, &data) == 0;
    if (fits) memcpy(data, tensor->data, size);
    vino.ov_tensor_free(own);
    return fits;
}

bool vino_report_output(const char *name, const ov_tensor_t *tensor) {
    const char *failure = "OpenVINO cannot give an output";
    ilap_tensor output = {name};
    ov_shape_t shape = {0};
    unsigned type;
    if (!vino_check(vino.ov_tensor_get_element_type(tensor, &type), failure) ||
        !vino_check(vino.ov_tensor_get_byte_size(tensor, &output.size_bytes), failure))
        return false;
    /* It takes a scalar's shape for a mistake. */
    if (vino.ov_tensor_get_shape(tensor, &shape) != 0) shape = (ov_shape_t){0};
    for (size_t i = 0; i < COUNT(types) && shape.rank <= ILAP_MAX_RANK; i++)
        if (types[i].theirs + shift == type) output.type = types[i].ours;
    for (; output.type && output.rank < shape.rank; output.rank++)
        output.shape[output.rank] = shape.dims[output.rank];
    if (shape.dims) vino.ov_shape_free(&shape);
    if (!output.type) {
        warn_of_unread_output(name);
        return true;
    }
    if (output.size_bytes && !vino_check(vino.ov_tensor_data(tensor, &output.data), failure))
        return false;
    host->output(&output);
    return true;
}
