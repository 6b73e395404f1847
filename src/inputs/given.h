/* What the user gave for inputs and expected outputs, read and matched to each model. */
#pragma once

#include "inputs/feed.h"

/* Sets `given` in every input that --input or --inputs covers. */
bool ilap_read_given_inputs(ilap_arena *arena, ilap_feed *feeds, size_t count, ilap_error *error);

/* Sets each feed's `expected` from --expect. */
bool ilap_read_expected_outputs(ilap_arena *arena, ilap_feed *feeds, size_t count,
                                ilap_error *error);
