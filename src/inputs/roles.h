/* What an input or a dimension is for, judged from the graph and from the names that exporters
 * give. */
#pragma once

#include "formats/signature.h"

typedef enum ilap_input_role {
    ILAP_INPUT_DATA,
    ILAP_INPUT_MASK,
    ILAP_INPUT_TOKEN_TYPES,
    ILAP_INPUT_POSITIONS,
    ILAP_INPUT_LENGTHS,
    ILAP_INPUT_TOTAL_LENGTH,  /* of a decoder's past and its new tokens */
    ILAP_INPUT_LAST_POSITION, /* that, less one */
    ILAP_INPUT_AUDIO_RATE,
    ILAP_INPUT_PAST,        /* a decoder's cached keys or values */
    ILAP_INPUT_CACHE_SWITCH /* whether a merged decoder reads them */
} ilap_input_role;

typedef enum ilap_dim_role {
    ILAP_DIM_BATCH,
    ILAP_DIM_SEQUENCE,
    ILAP_DIM_PAST,  /* tokens already in the cache */
    ILAP_DIM_TOTAL, /* those and the new ones */
    ILAP_DIM_CHANNELS,
    ILAP_DIM_IMAGE_SIDE,
    ILAP_DIM_AUDIO_SAMPLES
} ilap_dim_role;

ilap_input_role ilap_role_of_input(const ilap_port *port);
ilap_dim_role ilap_role_of_dim(const ilap_signature *signature, const ilap_port *port, size_t axis);
/* Negative if it has none. */
int ilap_batch_axis(const ilap_port *port);
bool ilap_is_waveform(const ilap_port *port);
