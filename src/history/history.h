/* `inferlap history`: when did it get slower? */
#pragma once

#include "measures/asked.h"

/* Gives `history` the series of these files and folders, their changes and the gate. It has its
 * settings. `files` gets those that hold a result, whole or damaged. */
bool ilap_make_history(ilap_result *history, const ilap_strings *paths, const ilap_asked *asked,
                       ilap_strings *files, ilap_error *error);
