/* A suite's file, as jobs. */
#pragma once

#include "measuring/job/experiment.h"

typedef struct ilap_suite_variant {
    ilap_variant_argument argument;
    const char *text; /* as it would be typed */

} ilap_suite_variant;

typedef struct ilap_suite_job {
    const char *name;   /* unique */
    const char *family; /* the name in the file, before a matrix added to it */
    const char *place;
    const ilap_experiment *experiment;
    ilap_assignments settings; /* as flags; those from the defaults are optional */
    ILAP_LIST(ilap_suite_variant) variants;
} ilap_suite_job;

typedef struct ilap_suite {
    const char *name;
    ilap_assignments defaults;
    ILAP_LIST(ilap_suite_job) jobs;
} ilap_suite;

/* Checks every key and value, and opens no model. The file is in the current folder. `overrides`
 * outrank all that is in it. */
bool ilap_read_suite(ilap_arena *arena, const char *path, const ilap_assignments *overrides,
                     ilap_suite *suite, ilap_error *error);

/* Whether a setting is one that a job can have, and not one of the suite's own. */
bool ilap_is_for_jobs(const ilap_setting *setting);
