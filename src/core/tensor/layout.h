/* One exporter puts the channels after the batch (NCHW), and another puts them last (NHWC). */
#pragma once

#include "core/tensor/tensor.h"

typedef enum ilap_reorder {
    ILAP_SAME_ORDER,
    ILAP_CHANNELS_TO_LAST,
    ILAP_CHANNELS_TO_FIRST
} ilap_reorder;

/* The axis that a reorder moves to `axis`. */
size_t ilap_axis_before(ilap_reorder reorder, size_t rank, size_t axis);

/* Finds the least change that gives `from` the shape `to`. A negative size fits any. */
bool ilap_find_reorder(const ilap_tensor *from, const ilap_tensor *to, ilap_reorder *reorder);

/* Whether the two hold the same amount of the same thing, apart from the channels' place and from
 * axes of size 1. */
bool ilap_is_same_but_for_layout(const ilap_tensor *a, const ilap_tensor *b);

/* A copy, unless the order is the same. It has a numeric type. */
ilap_tensor ilap_reorder_tensor(ilap_arena *arena, const ilap_tensor *tensor, ilap_reorder reorder);
