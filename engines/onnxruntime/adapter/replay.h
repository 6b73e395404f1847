/* Whether the settings make a provider replay a captured graph. The setting "replay_option"
 * lists the keys of the options that would, for this provider or another. */
#pragma once

#include "library.h"
#include "names.h"

/* The option's key as it was typed; empty if there is none. */
ort_name ort_find_replay_option(const char *provider);

/* Fails if there is such an option, and this worker's job cannot be done by replays. */
bool ort_allow_replay(const char *option);
