/* A variant, with what it is held against: all that a figure or a limit needs. */
#pragma once

#include "measures/measure.h"
#include "result/result.h"

typedef struct ilap_subject {
    ilap_variant_result *variant;        /* NULL while it is still being measured */
    const ilap_variant_result *baseline; /* likewise, and where there is none */
    ilap_observations *own, *theirs;     /* the second is NULL where there is no baseline */
    const char *baseline_name;
    bool paired;         /* the two were measured together */
    bool is_alone;       /* its test has no other variant */
    bool different_work; /* so its change can break a limit, and never clear it */
    double own_level, change_level, margin;
} ilap_subject;
typedef ILAP_LIST(ilap_subject) ilap_subjects;

ilap_observations *ilap_observations_of(ilap_arena *arena, const ilap_variant_result *variant);

/* Those of a measured result that have not failed, each with its like baseline. */
ilap_subjects ilap_list_subjects(ilap_arena *arena, const ilap_result *result);

/* The level at which a result draws an interval that is to hold with this confidence. */
double ilap_level_in(const ilap_result *result, double confidence);

/* Its value is NaN where the subject has no such thing. From too few values it has one bound. */
ilap_figure ilap_take_figure(const ilap_subject *subject, const ilap_measure *measure);

/* How many values it has for this measure, or its baseline if that has fewer. */
size_t ilap_count_values(const ilap_subject *subject, const ilap_measure *measure);
