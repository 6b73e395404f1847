/* Whether the settings make a provider replay a captured graph. */
#pragma once

#include "names.h"
#include "options.h"

/* The option's key as it was typed; empty if there is none. */
ort_name ort_find_replay_option(const char *provider);

/* Fails if there is such an option, and this worker's job cannot be done by replays. */
bool ort_allow_replay(const char *option);
