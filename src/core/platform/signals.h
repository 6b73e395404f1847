#pragma once

#include "core/base/error.h"

/* Turns Ctrl-C and other requests to end into a flag, and a closed pipe or a file size limit into a
 * failed write. Also makes sure that descriptors 0 to 2 are open, so that no file takes their
 * place. Fails on a system that is too old. */
bool ilap_signals_install(ilap_error *error);
bool ilap_interrupted(void);

/* Ctrl-C ends it early. */
void ilap_sleep_ms(int ms);
