#pragma once

#include "history/records.h"

/* Records the results in these files, and in the JSON files of these folders and those below them.
 * A file that is no such result gets a warning in `history`. False for a path that does not exist,
 * past a limit, or after Ctrl-C. */
bool ilap_read_history(ilap_records *records, const ilap_strings *paths, ilap_result *history,
                       ilap_error *error);
