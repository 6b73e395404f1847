/* Reading a saved result from a file. */
#pragma once

#include <jansson.h>

#include "result/result.h"

/* How to read what another benchmark saves. */
typedef struct ilap_importer {
    const char *tool;
    const char *flags; /* that make it save such a file */
    bool (*recognises)(const json_t *first_row);
    /* NULL on failure. */
    ilap_result *(*convert)(ilap_arena *arena, const json_t *rows, ilap_error *error);
} ilap_importer;

/* Ours, or the JSON or JSONL of a benchmark that an engine can import, in any encoding. NULL on
 * failure, with a message that names the file. */
ilap_result *ilap_load_result(ilap_arena *arena, const char *path, ilap_error *error);

typedef enum ilap_result_part { ILAP_WITH_SAMPLES, ILAP_FIGURES_ALONE } ilap_result_part;
/* The same, and many times faster without the samples. `is_foreign` says whether the file is sound
 * JSON of some other kind. */
ilap_result *ilap_load_part(ilap_arena *arena, const char *path, ilap_result_part part,
                            bool *is_foreign, ilap_error *error);
