/* A candidate's settings, in the forms that the user takes away. */
#pragma once

#include "inputs/feed.h"
#include "result/tuning.h"

/* Gives the record its profile and its code. `varying` are the settings of its spot in the space.
 */
void ilap_hand_over(ilap_arena *arena, const ilap_feed *feed, const ilap_notes *varying,
                    ilap_tune_record *tune);
