/* Which tensor is a model's audio, and at what rate. */
#pragma once

#include "inputs/feed.h"

/* Sets the feed's `audio` from its settings, its inputs, and the files beside its model. */
bool ilap_find_audio(ilap_arena *arena, ilap_feed *feed, ilap_error *error);

/* The length of the audio in a filled feed, over all its rows; 0 if none goes in at a known rate.
 */
double ilap_audio_in_ns(const ilap_feed *feed);

/* Finds the audio among a call's outputs. Fails if the user asked for it, and there is none. Where
 * they did not, `*audio` is then NULL. */
bool ilap_find_audio_output(ilap_arena *arena, const ilap_feed *feed, const ilap_tensors *outputs,
                            const ilap_tensor **audio, ilap_error *error);
