#include "core/tensor/layout.h"

#include <string.h>

/* A batch, the channels, and at least one more. */
enum { LEAST_RANK = 3 };

size_t ilap_axis_before(ilap_reorder reorder, size_t rank, size_t axis) {
    if (reorder == ILAP_SAME_ORDER || axis == 0) return axis;
    if (reorder == ILAP_CHANNELS_TO_LAST) return axis + 1 == rank ? 1 : axis + 1;
    return axis == 1 ? rank - 1 : axis - 1;
}

static bool fits(const ilap_tensor *from, const ilap_tensor *to, ilap_reorder reorder) {
    for (size_t axis = 0; axis < to->rank; axis++) {
        int64_t size = from->shape[ilap_axis_before(reorder, to->rank, axis)];
        if (size >= 0 && to->shape[axis] >= 0 && size != to->shape[axis]) return false;
    }
    return true;
}

static size_t count_agreements(const ilap_tensor *from, const ilap_tensor *to,
                               ilap_reorder reorder) {
    size_t count = 0;
    for (size_t axis = 1; axis < to->rank; axis++)
        count += to->shape[axis] >= 0 &&
                 from->shape[ilap_axis_before(reorder, to->rank, axis)] == to->shape[axis];
    return count;
}

/* [?,3,?,?] fits [?,?,?,3] as it stands, so the order in which most known sizes agree is taken. */
bool ilap_find_reorder(const ilap_tensor *from, const ilap_tensor *to, ilap_reorder *reorder) {
    *reorder = ILAP_SAME_ORDER;
    if (from->rank != to->rank) return false;
    bool is_found = fits(from, to, ILAP_SAME_ORDER);
    size_t most = is_found ? count_agreements(from, to, ILAP_SAME_ORDER) : 0;
    for (ilap_reorder other = ILAP_CHANNELS_TO_LAST;
         to->rank >= LEAST_RANK && other <= ILAP_CHANNELS_TO_FIRST; other++) {
        if (!fits(from, to, other) || count_agreements(from, to, other) <= most) continue;
        most = count_agreements(from, to, other);
        *reorder = other;
        is_found = true;
    }
    return is_found;
}

static ilap_tensor without_ones(const ilap_tensor *tensor) {
    ilap_tensor squeezed = {0};
    for (size_t axis = 0; axis < tensor->rank; axis++)
        if (tensor->shape[axis] != 1) squeezed.shape[squeezed.rank++] = tensor->shape[axis];
    return squeezed;
}

bool ilap_is_same_but_for_layout(const ilap_tensor *a, const ilap_tensor *b) {
    ilap_tensor x = without_ones(a), y = without_ones(b);
    ilap_reorder reorder;
    return ilap_same_shape(&x, &y) || ilap_find_reorder(a, b, &reorder);
}

/* Each item of the batch is a matrix of channels by places, which is transposed. */
ilap_tensor ilap_reorder_tensor(ilap_arena *arena, const ilap_tensor *tensor,
                                ilap_reorder reorder) {
    ilap_tensor moved = *tensor;
    for (size_t axis = 0; axis < tensor->rank; axis++)
        moved.shape[axis] = tensor->shape[ilap_axis_before(reorder, tensor->rank, axis)];
    if (reorder == ILAP_SAME_ORDER || !tensor->rank || !tensor->size_bytes) return moved;
    size_t size = ilap_type_of(tensor->type)->size, count = ilap_element_count(tensor),
           each = count / (size_t)tensor->shape[0],
           columns = reorder == ILAP_CHANNELS_TO_LAST ? each / (size_t)tensor->shape[1]
                                                      : (size_t)tensor->shape[tensor->rank - 1],
           rows = each / columns;
    moved.data = ilap_alloc(arena, count, size);
    for (size_t from = 0; from < count; from++) {
        size_t within = from % each,
               to = from - within + within % columns * rows + within / columns;
        memcpy((char *)moved.data + to * size, (const char *)tensor->data + from * size, size);
    }
    return moved;
}
