/* Recognising the options that make a provider capture its first call, and replay it after that. */
#pragma once

#include "providers.h"

/* The option's key as it was typed; empty if there is none. */
ort_name ort_find_replay_option(const char *provider);

/* Fails if there is such an option, and this worker's job cannot be done by replays. */
bool ort_allow_replay(const char *option);
