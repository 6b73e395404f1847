/* What the user asks of a run beyond the usual: --measure, --limit and --fail-slower. */
#pragma once

#include "measures/measure.h"
#include "plan/values.h"
#include "result/result.h"

typedef struct ilap_limit {
    enum { ILAP_ABSOLUTE, ILAP_RELATIVE, ILAP_OF_OUTPUT } kind;
    ilap_measure measure;   /* for the output, only its name */
    const char *text;       /* "+20%" */
    double bound;           /* in the measure's unit, or as a ratio */
    ilap_likeness likeness; /* the worst that the output may be */
} ilap_limit;
typedef ILAP_LIST(ilap_limit) ilap_limits;

typedef struct ilap_asked {
    ILAP_LIST(ilap_measure) measures; /* those of the limits too */
    ilap_limits limits;
    double fail_slower_percent; /* NaN without it */
} ilap_asked;

extern const ilap_setting_group ilap_asked_settings;
extern const ilap_setting ilap_measure_setting, ilap_limit_setting, ilap_fail_slower_setting;

/* The settings were checked as they were read. */
ilap_asked ilap_read_asked(ilap_arena *arena, const ilap_assignments *settings);
/* Those of one assignment of --limit. */
ilap_limits ilap_read_limits(ilap_arena *arena, const ilap_assignment *given);

/* What is left for the usual figures and gate, in a result of this kind. */
ilap_asked ilap_usual_part(ilap_arena *arena, const ilap_asked *asked,
                           const ilap_result_kind *kind);

bool ilap_has_gate(const ilap_asked *asked);
bool ilap_is_asked(const ilap_asked *asked, const char *measure);
