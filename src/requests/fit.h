/* Which input a request's data is for, and whether it fits. */
#pragma once

#include "inputs/roles.h"
#include "requests/request.h"

/* The input for data of the request's `kind`; NULL if the model has none. */
const ilap_input *ilap_input_for(const ilap_feed *feed, int kind);
/* The first that has this role and no value from the user; or NULL. */
const ilap_input *ilap_open_input(const ilap_feed *feed, ilap_input_role role);

/* Gives a tensor the input's type and rank, checks it, and adds it to the request. `input` is NULL
 * for a target, which takes it as it is. Does nothing where --input gives that input. */
bool ilap_add_tensor(ilap_arena *arena, const ilap_feed *feed, const ilap_input *input,
                     ilap_tensor tensor, ilap_request *request, ilap_error *error);

/* The size that the model or the user holds a text or a sound to, by padding; negative for none. */
int64_t ilap_padded_length(ilap_arena *arena, const ilap_feed *feed, const char *name);

/* Whether it has the type and shape of a waveform, in mono or stereo. */
bool ilap_can_take_sound(const ilap_port *port);
