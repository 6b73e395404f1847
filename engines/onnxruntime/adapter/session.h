/* Making a session from the settings, and finding out where its nodes run.
 *
 * inferlap adds two settings of its own. "scratch" is a private folder that lasts for the command.
 * a worker in ILAP_MODE_TRIAL compiles into an empty cache there, and may do
 * whatever it takes to see the placement. */
#pragma once

#include "providers.h"

typedef struct ort_session {
    OrtSession *handle;
    ort_name provider; /* the one in use: "cpu" after a fallback */
    bool records_assignment, is_profiling;
} ort_session;

/* Before the runtime is loaded: sets what a provider reads from the environment. */
void ort_prepare_environment(void);

bool ort_open_session(const char *model_path, ort_session *session);

/* Call it after a run. */
bool ort_report_placement(const ort_session *session);

/* Moves the profile of all calls so far to that path; or with NULL, names it to the host. */
bool ort_end_profile(const ort_session *session, const char *move_to);

/* Whether the provider can be added to a session. */
bool ort_try_provider(const char *provider);
