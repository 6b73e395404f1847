/* What `throughput` is asked to do. */
#pragma once

#include "experiments/throughput/fields.h"
#include "measuring/job/experiment.h"

typedef struct ilap_load_plan {
    enum {
        ILAP_GIVEN_POINTS,
        ILAP_CURVE, /* from light load to saturation */
        ILAP_SEARCH /* for the capacity */
    } kind;
    ilap_load_points points; /* that were given */
    bool is_poisson;
    ilap_limits limits;     /* those that decide a capacity */
    ilap_throughput *found; /* for each variant, as it is measured */
} ilap_load_plan;

extern const ilap_setting_group ilap_throughput_settings;

bool ilap_adjust_for_load(ilap_arena *arena, ilap_arguments *arguments, ilap_job *job,
                          ilap_error *error);
bool ilap_plan_load(ilap_arena *arena, ilap_job *job, ilap_error *error);

/* The default budget for one variant, where a call alone takes this long. */
double ilap_usual_budget_ns(const ilap_load_plan *plan, double alone_ns);
