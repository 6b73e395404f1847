/* An image as a model's input. */
#pragma once

#include "core/tensor/picture.h"
#include "formats/signature.h"

/* One letter for each axis, such as "NCHW", judged from the sizes that the model fixes. NULL if the
 * input cannot be an image. */
const char *ilap_image_layout(const ilap_port *port, size_t rank);

/* Fills an allocated tensor, repeating the picture over the batch, and says how in `detail`.
 * `scaling` is a value of --image-scale. */
bool ilap_fill_image(ilap_arena *arena, ilap_tensor *tensor, const char *layout,
                     const ilap_picture *picture, const char *scaling, const char **detail,
                     ilap_error *error);
