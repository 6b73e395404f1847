/* A suite's results on disk:
 *
 *     suite.json, index.html, summary.md    over all jobs
 *     jobs/NAME.json, jobs/NAME.html        each job's own
 *
 * A job's result carries its name and fingerprint, so it alone shows that the job is done. */
#pragma once

#include "result/result.h"

/* Where a job's result is, within the folder: "jobs/NAME.json". */
const char *ilap_job_file(ilap_arena *arena, const char *name, const char *suffix);
bool ilap_make_suite_folder(ilap_arena *arena, const char *folder, ilap_error *error);
/* Holds the folder until the process ends. Fails if another run holds it; where the file system has
 * no locks, it succeeds. */
bool ilap_claim_suite_folder(const char *folder, ilap_error *error);

/* NULL if there is none that can be read. */
ilap_result *ilap_load_job(ilap_arena *arena, const char *folder, const char *name);
/* A finished result that this replaces is first copied to jobs/earlier/, if that can be done. */
bool ilap_save_job(const char *folder, const char *name, const ilap_result *result,
                   ilap_error *error);

/* The pointer is valid until the next entry is added. */
ilap_job_entry *ilap_add_job_entry(ilap_result *suite, const char *name, const char *experiment,
                                   const char *status);
/* Gives one of a suite's entries the status of a result, and a copy of its figures. */
void ilap_record_job(ilap_result *suite, ilap_job_entry *entry, const ilap_result *result);
bool ilap_save_index(const char *folder, ilap_result *suite, ilap_error *error);

/* One suite's result from the folders of its shares, with the newest result of each job. With an
 * `out` folder, copies those there too. NULL on failure. */
ilap_result *ilap_merge_folders(ilap_arena *arena, const ilap_strings *folders, const char *out,
                                ilap_error *error);
