/* --limit and --fail-slower. */
#pragma once

#include "measures/asked.h"
#include "measures/subject.h"

/* Adds `gate`, over the subjects of a measured result or a diff, in place of any that it had. They
 * have their measures. Does nothing if none is asked for. */
void ilap_add_gate(ilap_result *result, const ilap_subjects *subjects, const ilap_asked *asked);

/* For a limit on a measure. Its verdict is ILAP_GATE_UNCHECKED where the subject has no such
 * figure, or no baseline to hold it against. */
ilap_gate_check ilap_check_limit(const ilap_subject *subject, const ilap_limit *limit);
