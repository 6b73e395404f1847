/* A suite's results on disk:
 *
 *     suite.json, index.html, summary.md   over all jobs
 *     jobs/NAME.json, jobs/NAME.html       each job's own
 *
 * A job's result carries its name and fingerprint, so it alone shows that the job is done. */
#pragma once

#include "base/error.h"

#include <jansson.h>

/* Where a job's result is, within the folder: "jobs/NAME.json". */
const char *ilap_job_file(ilap_arena *arena, const char *name, const char *suffix);

bool ilap_make_suite_folder(ilap_arena *arena, const char *folder, ilap_error *error);

/* NULL if there is none that can be read. The caller owns it. */
json_t *ilap_load_job(const char *folder, const char *name);

/* A finished result that this replaces is first moved to jobs/earlier/. */
bool ilap_save_job(const char *folder, const char *name, const json_t *result, ilap_error *error);

/* Gives an entry of a suite's `jobs` the status and the figures of a result. */
void ilap_record_job(json_t *entry, const json_t *result);

bool ilap_save_index(const char *folder, const json_t *suite, ilap_error *error);

/* One suite's result from the folders of its shares, with the newest result of each job. With an
 * `out` folder, copies those there too. The caller owns it; NULL on failure. */
json_t *ilap_merge_folders(const ilap_strings *folders, const char *out, ilap_error *error);

/* Holds the folder until the process ends. Fails if another run holds it; where the file system has
 * no locks, it succeeds. */
bool ilap_claim_suite_folder(const char *folder, ilap_error *error);
