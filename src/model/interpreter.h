/* Finding the Python that runs a target. */
#pragma once

#include "base/error.h"

/* The interpreter that `where` names: a program, a name on the PATH, or an environment. With NULL,
 * the first in the usual places. It is tried, and NULL comes back unless it will do. A link is not
 * followed, since a virtual environment goes by the link's place. */
const char *ilap_find_interpreter(ilap_arena *arena, const char *where, ilap_error *error);
