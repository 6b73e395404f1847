/* Breaking text to fit a terminal. The text is printable, but for the codes that colour it. */
#pragma once

#include <stdbool.h>

#include "core/base/arena.h"

/* At least one line. The first has room for `first_columns`, and the others for `columns`. A word
 * that is longer is broken, unless `keeps_paths` is set and it is a path, which people copy. */
ilap_strings ilap_wrap(ilap_arena *arena, const char *text, size_t first_columns, size_t columns,
                       bool keeps_paths);

/* The same for a line of C, Python or a shell, so that it still runs. */
ilap_strings ilap_wrap_code(ilap_arena *arena, const char *line, size_t columns);
