/* Other inputs to try, when a model refuses the ones that were invented for it. */
#pragma once

#include "inputs/feed.h"

typedef struct ilap_guess {
    ilap_presets presets;
    /* If this is set, the guess only shows that this input is at fault. It goes against what the
     * model declares, so the user has to choose it. */
    const char *suspect;
} ilap_guess;
typedef ILAP_LIST(ilap_guess) ilap_guesses;

/* For a filled feed, the likeliest first. None shrinks a picture to a size that would mislead. */
ilap_guesses ilap_list_guesses(ilap_arena *arena, const ilap_feed *feed);

/* Gives the feed a fault that names the suspect, and as its remedy the flags that make `working`.
 */
void ilap_blame_input(ilap_arena *arena, ilap_feed *feed, const ilap_feed *working,
                      const char *suspect);

/* Adds to a failed call's error which inputs were invented, and how to give them. */
void ilap_explain_refusal(ilap_arena *arena, const ilap_feed *feed, const char **error,
                          const char **hint);
