#pragma once

#include <inferlap/adapter.h>
#include <stdbool.h>

/* Answers the runner's requests until it closes the channel. False if there is no channel.
 *
 * The worker is also built as a library, whose one export this is, for a Python interpreter. */
ILAP_EXPORT bool ilap_serve(void);
