#pragma once

#include <stdbool.h>

/* Answers the runner's requests until it closes the channel. False if there is no channel. */
bool ilap_serve(void);
