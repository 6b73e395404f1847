/* PNG and JPEG files as pixels. */
#pragma once

#include "core/platform/files.h"

typedef struct ilap_picture {
    size_t width, height;
    uint8_t *rgba; /* row by row from the top */
} ilap_picture;

enum { ILAP_MOST_PIXELS = 1 << 27 };

bool ilap_is_png(ilap_bytes file);
bool ilap_is_jpeg(ilap_bytes file);

/* Any colour type and depth becomes 8-bit RGBA, with no gamma or colour profile applied. */
bool ilap_read_png(ilap_arena *arena, ilap_bytes file, ilap_picture *picture, ilap_error *error);
/* Turned upright, where its Exif data says that the camera was not. */
bool ilap_read_jpeg(ilap_arena *arena, ilap_bytes file, ilap_picture *picture, ilap_error *error);

/* Gives a picture whose size is set its pixels. */
bool ilap_picture_allocate(ilap_arena *arena, ilap_picture *picture, ilap_error *error);

/* One channel at another size, as values from 0 to 255. It is bilinear, and averages when it
 * shrinks, as Pillow does. `weights` mixes red, green, blue and alpha into the channel. */
void ilap_resample(const ilap_picture *picture, const double weights[4], size_t width,
                   size_t height, float *plane);
