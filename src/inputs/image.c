#include "inputs/image.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/tensor/convert.h"

typedef struct {
    const char *name, *words;
    double mean[4], deviation[4]; /* of each channel, from 0 to 1 */
} scale;

static const scale scales[] = {
    {"raw", "values 0 to 255", {0}, {1 / 255.0, 1 / 255.0, 1 / 255.0, 1 / 255.0}},
    {"unit", "scaled to 0..1", {0}, {1, 1, 1, 1}},
    {"signed", "scaled to -1..1", {0.5, 0.5, 0.5, 0.5}, {0.5, 0.5, 0.5, 0.5}},
    {"imagenet",
     "normalised by ImageNet's mean and deviation",
     {0.485, 0.456, 0.406, 0},
     {0.229, 0.224, 0.225, 1}},
};

static bool may_be_channels(const ilap_port *port, size_t axis) {
    int64_t size = port->has_shape ? port->dims[axis].size : -1;
    return size == 1 || size == 3 || size == 4 ||
           (size < 0 && port->dims[axis].name && strcasestr(port->dims[axis].name, "channel"));
}

const char *ilap_image_layout(const ilap_port *port, size_t rank) {
    if (rank == 4) return may_be_channels(port, 3) && !may_be_channels(port, 1) ? "NHWC" : "NCHW";
    if (rank == 3)
        return may_be_channels(port, 0) ? "CHW" : may_be_channels(port, 2) ? "HWC" : "NHW";
    return rank == 2 ? "HW" : NULL;
}

typedef struct {
    size_t size, stride;
} axis;

/* An axis that the layout lacks has one position. */
static axis axis_of(const ilap_tensor *tensor, const char *layout, char letter) {
    axis found = {1, 1};
    const char *at = strchr(layout, letter);
    if (!at) return found;
    found.size = (size_t)tensor->shape[at - layout];
    for (at++; *at; at++) found.stride *= (size_t)tensor->shape[at - layout];
    return found;
}

static const scale *find_scale(const ilap_tensor *tensor, const char *name) {
    for (size_t i = 0; i < ILAP_COUNT(scales); i++)
        if (ilap_equal(scales[i].name, name)) return &scales[i];
    return &scales[ilap_is_integer_type(tensor->type) ? 0 : 1];
}

bool ilap_fill_image(ilap_arena *arena, ilap_tensor *tensor, const char *layout,
                     const ilap_picture *picture, const char *scaling, const char **detail,
                     ilap_error *error) {
    static const double mixes[][4] = {
        {1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}, {0.299, 0.587, 0.114, 0}};
    axis n = axis_of(tensor, layout, 'N'), c = axis_of(tensor, layout, 'C'),
         h = axis_of(tensor, layout, 'H'), w = axis_of(tensor, layout, 'W');
    const scale *chosen = find_scale(tensor, scaling);
    bool is_integer = ilap_is_integer_type(tensor->type);
    if (c.size != 1 && c.size != 3 && c.size != 4)
        return ILAP_FAIL(error, "as %s it has %zu channels, and an image has 1, 3 or 4", layout,
                         c.size);
    if (is_integer ? chosen != scales || !ilap_type_can_hold(tensor->type, ilap_whole_number(255))
                   : ilap_type_of(tensor->type)->kind != ILAP_KIND_FLOAT)
        return ILAP_FAIL(error, "%s cannot hold pixels (%s)", ilap_type_of(tensor->type)->name,
                         chosen->words);

    ilap_arena scratch = {0};
    float *plane = ILAP_NEW(&scratch, float, n.size ? w.size *h.size : 0);
    for (size_t channel = 0; n.size && channel < c.size; channel++) {
        ilap_resample(picture, mixes[c.size == 1 ? 4 : channel], w.size, h.size, plane);
        for (size_t i = 0; i < w.size * h.size; i++) {
            double value = (plane[i] / 255.0 - chosen->mean[channel]) / chosen->deviation[channel];
            size_t at = channel * c.stride + i / w.size * h.stride + i % w.size * w.stride;
            for (size_t copy = 0; copy < n.size; copy++)
                ilap_set_value(tensor, at + copy * n.stride,
                               ilap_real_number(is_integer ? round(value) : value));
        }
    }
    ilap_arena_free(&scratch);
    bool resized = w.size != picture->width || h.size != picture->height;
    *detail = ilap_format(
        arena, "%s, %s, %s, %s%s", layout,
        c.size == 1   ? "grey"
        : c.size == 3 ? "RGB"
                      : "RGBA",
        chosen->words,
        resized ? ilap_format(arena, "resized from %zux%zu to %zux%zu (bilinear, no crop)",
                              picture->width, picture->height, w.size, h.size)
                : "not resized",
        n.size > 1 ? ", repeated over the batch" : "");
    return true;
}
