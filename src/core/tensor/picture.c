#include "core/tensor/picture.h"

#include <math.h>

bool ilap_picture_allocate(ilap_arena *arena, ilap_picture *picture, ilap_error *error) {
    if ((double)picture->width * (double)picture->height > ILAP_MOST_PIXELS)
        return ILAP_FAIL(error, "%zux%zu pixels are more than the limit of %d million",
                         picture->width, picture->height, ILAP_MOST_PIXELS / 1000000);
    picture->rgba = ilap_try_alloc(arena, picture->width * picture->height, 4);
    return picture->rgba || ILAP_FAIL(error, "there is no memory for its %zux%zu pixels",
                                      picture->width, picture->height);
}

/* Each output is a triangle-weighted mean of the inputs under it. */
static void resample_line(const float *from, size_t from_count, float *to, size_t to_count,
                          size_t stride) {
    double scale = (double)from_count / (double)to_count, reach = fmax(scale, 1);
    for (size_t i = 0; i < to_count; i++) {
        double centre = ((double)i + 0.5) * scale, sum = 0, total = 0;
        size_t end = (size_t)fmin(ceil(centre + reach), (double)from_count);
        for (size_t j = (size_t)fmax(centre - reach, 0); j < end; j++) {
            double weight = 1 - fabs((double)j + 0.5 - centre) / reach;
            if (weight <= 0) continue;
            sum += weight * from[j * stride];
            total += weight;
        }
        to[i * stride] = (float)(sum / total);
    }
}

void ilap_resample(const ilap_picture *picture, const double weights[4], size_t width,
                   size_t height, float *plane) {
    ilap_arena arena = {0};
    float *row = ILAP_NEW(&arena, float, picture->width),
          *narrowed = ILAP_NEW(&arena, float, width * picture->height);
    const uint8_t *pixel = picture->rgba;
    for (size_t y = 0; y < picture->height; y++) {
        for (size_t x = 0; x < picture->width; x++, pixel += 4)
            row[x] = (float)(weights[0] * pixel[0] + weights[1] * pixel[1] + weights[2] * pixel[2] +
                             weights[3] * pixel[3]);
        resample_line(row, picture->width, narrowed + y * width, width, 1);
    }
    for (size_t x = 0; x < width; x++)
        resample_line(narrowed + x, picture->height, plane + x, height, width);
    ilap_arena_free(&arena);
}
