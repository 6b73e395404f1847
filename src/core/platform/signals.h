#pragma once

#include <stdbool.h>

/* Turns Ctrl-C, SIGTERM and SIGHUP into a flag, and a closed pipe or a file size limit into a
 * failed write. Also makes sure that descriptors 0 to 2 are open, so that no file takes their
 * place. */
void ilap_signals_install(void);
/* For a child, before exec. */
void ilap_signals_restore(void);
bool ilap_interrupted(void);
