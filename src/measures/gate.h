/* --limit and --fail-slower. */
#pragma once

#include "measures/asked.h"
#include "measures/subject.h"

/* Adds `gate`, over the subjects of a measured result or a diff, in place of any that it had. They
 * have their measures. Does nothing if none is asked for. `kind` is that of what was measured, and
 * adds its own checks afterwards. */
void ilap_add_gate(ilap_result *result, const ilap_result_kind *kind, const ilap_subjects *subjects,
                   const ilap_asked *asked);

ilap_gate_check ilap_begin_check(const char *name, const char *measure, ilap_gate_verdict verdict);
/* The gate takes the gravest of its checks' verdicts. */
void ilap_add_check(ilap_result *result, ilap_gate_check check);
/* One launch cannot see the spread between launches, so a gate widens its interval. */
ilap_estimate ilap_with_spread(ilap_estimate estimate, double launches);
/* `figure` is an amount or a change, as the limit is. */
ilap_gate_verdict ilap_judge_limit(const ilap_limit *limit, ilap_estimate figure);

/* For a limit on a measure. Its verdict is ILAP_GATE_UNCHECKED where the subject has no such
 * figure, or no baseline to hold it against. */
ilap_gate_check ilap_check_limit(const ilap_subject *subject, const ilap_limit *limit);
/* The same for a limit on the output. */
ilap_gate_check ilap_check_output_limit(const ilap_subject *subject, const ilap_limit *limit);
