/* Making a session from the settings, and finding out where its nodes run.
 *
 * inferlap adds two settings of its own. "scratch" is a private folder that lasts for the command.
 * a worker in ILAP_MODE_TRIAL compiles into an empty cache there, and may do
 * whatever it takes to see the placement. */
#pragma once

#include "ports.h"
#include "providers.h"

typedef struct ort_session {
    OrtSession *handle;
    ort_name provider;      /* the one in use: "cpu" after a fallback */
    ort_name replay_option; /* the one that makes it replay a captured graph; or empty */
    ort_ports ports;
    bool is_on_cpu;    /* the provider computes there, whatever its name */
    bool took_no_node; /* as far as the report of its placement showed */
    bool records_assignment, is_profiling;
} ort_session;

/* Before the runtime is loaded: sets what a provider reads from the environment. */
void ort_prepare_environment(void);

/* Close it even if this fails. */
bool ort_open_session(const char *model_path, ort_session *session);
void ort_close_session(ort_session *session);

/* Call it after a run. */
bool ort_report_placement(ort_session *session);

/* Moves the profile of all calls so far to that path; or with NULL, names it to the host. */
bool ort_end_profile(const ort_session *session, const char *move_to);

/* Whether the provider can be added to a session. */
bool ort_try_provider(const char *provider);
