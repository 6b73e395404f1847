/* Recording a target's phases and marks, from any thread, with no lock on the usual path. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The host's functions. */
void ilap_begin_phase(const char *name);
void ilap_end_phase(const char *name);
void ilap_mark(const char *name, const char *since, int64_t ago_ns);

/* The rest is for the thread that makes the calls. */

/* Until this, the host's functions return at once. `fail` is the host's. */
void ilap_record_phases(int (*fail)(const char *message, const char *hint));
/* Just before a call: of what came since the last one, keeps only which phases other threads are
 * in. */
void ilap_start_phases_of_call(void);
/* After a timed call: keeps its events. False, with the host told why, past a limit. */
bool ilap_keep_phases_of_call(uint64_t start_ns, uint64_t end_ns);
/* Sends the calls kept since the last time, if phases are being recorded. */
void ilap_send_phases(void);
