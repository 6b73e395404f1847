#include "experiments/idle/figures.h"

#include <math.h>

#include "core/base/units.h"
#include "core/stats/cliff.h"
#include "measures/estimators.h"
#include "measures/figures.h"
#include "measures/samples.h"

#define F ILAP_FIELD
#define PENALTY_FIELDS(type)                                                                       \
    ILAP_FIELD_AS("penalty", type, penalty.ratio, &ilap_estimate_form, ILAP_REQUIRED),             \
        ILAP_FIELD_AS("extra_ns", type, penalty.extra_ns, &ilap_real, ILAP_REQUIRED)

static const ilap_form point_form = ILAP_RECORD(
    ilap_idle_point, "idle_point", NULL, F(ilap_idle_point, pause_ns, &ilap_amount, ILAP_REQUIRED),
    F(ilap_idle_point, bisects, &ilap_switch),
    F(ilap_idle_point, latency_ns, &ilap_times_form, ILAP_REQUIRED),
    PENALTY_FIELDS(ilap_idle_point), F(ilap_idle_point, recovery, ILAP_LIST_OF(&ilap_real)),
    F(ilap_idle_point, idle_cpu_ns, &ilap_real), F(ilap_idle_point, gpu, &ilap_gpu_state_form),
    F(ilap_idle_point, speedup, &ilap_speedup_form));

static const ilap_field cliff_fields[] = {F(ilap_cliff, low_ns, &ilap_amount, ILAP_REQUIRED),
                                          F(ilap_cliff, high_ns, &ilap_amount, ILAP_REQUIRED),
                                          PENALTY_FIELDS(ilap_cliff),
                                          {0}};
static const ilap_form cliff_form = {ILAP_FORM_RECORD, sizeof(ilap_cliff),
                                     "cliff",          "Null where there is none.",
                                     cliff_fields,     .may_be_null = true};

static const ilap_form idle_form = ILAP_RECORD(
    ilap_idle, "idle", NULL, F(ilap_idle, points, ILAP_LIST_OF(&point_form), ILAP_REQUIRED),
    F(ilap_idle, cliff, &cliff_form, ILAP_REQUIRED));

const ilap_form ilap_idle_fields = ILAP_ONLY_FIELD("idle", ilap_idle, &idle_form);

typedef ILAP_LIST(const ilap_block *) trials;

double ilap_call_after(const ilap_block *trial, size_t index) {
    return index < trial->after_ns.count ? trial->after_ns.items[index] : 0;
}

/* Each trial is paired with the warm calls just before it. */
static double over_warm(const ilap_block *trial, size_t call) {
    return ilap_call_after(trial, call) / ilap_median_of(&trial->samples_ns);
}

static trials trials_within(ilap_arena *arena, const ilap_variant_result *variant, double low_ns,
                            double high_ns) {
    trials found = {0};
    ILAP_EACH_BLOCK (block, variant)
        if (block->pause_ns >= low_ns && block->pause_ns <= high_ns)
            ILAP_PUSH(arena, &found, block);
    return found;
}

static ilap_penalty penalty_of(ilap_arena *arena, const trials *some) {
    ilap_numbers logs = {0}, extras_ns = {0};
    ILAP_EACH (trial, some) {
        ILAP_PUSH(arena, &logs, log(over_warm(*trial, 0)));
        ILAP_PUSH(arena, &extras_ns,
                  ilap_call_after(*trial, 0) - ilap_median_of(&(*trial)->samples_ns));
    }
    /* The median, since one stall would carry a mean; the interval still shows that stall. */
    ilap_estimate penalty = ilap_with_value(
        ilap_mean_estimate(logs.items, logs.count, ILAP_CONFIDENCE), ilap_median_of(&logs));
    return (ilap_penalty){ilap_estimate_exp(penalty), ilap_median_of(&extras_ns)};
}

static void add_recovery(ilap_arena *arena, ilap_idle_point *point, const trials *some) {
    for (size_t call = 1;; call++) {
        ilap_numbers ratios = {0};
        ILAP_EACH (trial, some)
            if (ilap_call_after(*trial, call) > 0)
                ILAP_PUSH(arena, &ratios, over_warm(*trial, call));
        if (!ratios.count) return;
        ILAP_PUSH(arena, &point->recovery, ilap_median_of(&ratios));
    }
}

static void add_point(ilap_arena *arena, const ilap_variant_result *variant, double pause_ns) {
    trials some = trials_within(arena, variant, pause_ns, pause_ns);
    ilap_numbers calls_ns = {0}, logs = {0}, cpu_ns = {0};
    ilap_idle_point *point = ILAP_ADD(arena, &ilap_idle_of(variant)->points, &point_form);
    ILAP_EACH (trial, &some) {
        ILAP_PUSH(arena, &calls_ns, ilap_call_after(*trial, 0));
        ILAP_PUSH(arena, &logs, log(ilap_call_after(*trial, 0)));
        ILAP_PUSH(arena, &cpu_ns, (*trial)->idle_cpu_ns);
        point->bisects |= (*trial)->bisects;
    }
    point->pause_ns = pause_ns;
    point->latency_ns = ilap_describe_times(
        &calls_ns, ilap_estimate_exp(ilap_mean_estimate(logs.items, logs.count, ILAP_CONFIDENCE)));
    point->penalty = penalty_of(arena, &some);
    point->idle_cpu_ns = ilap_median_of(&cpu_ns);
    add_recovery(arena, point, &some);
    ILAP_EACH (launch, &variant->launches)
        ILAP_EACH (state, &launch->gpu_states)
            if (state->pause_ns == pause_ns && !point->gpu.gpu) point->gpu = *state;
}

static void add_curve(ilap_arena *arena, const ilap_variant_result *variant) {
    ilap_idle *idle = ilap_idle_of(variant);
    ilap_curve curve = {0};
    ILAP_EACH_BLOCK (trial, variant)
        ilap_curve_add(arena, &curve, trial->pause_ns, log(over_warm(trial, 0)));
    ILAP_EACH (point, &curve) add_point(arena, variant, point->pause_ns);
    size_t step = ilap_find_step(&curve), last = step;
    if (!step || !curve.items) return;
    /* The points that bisecting added have too few trials to give the step's size, so it takes in
     * the next planned pause too. */
    while (last + 1 < curve.count && idle->points.items[last].bisects) last++;
    trials beyond =
        trials_within(arena, variant, curve.items[step].pause_ns, curve.items[last].pause_ns);
    idle->cliff = (ilap_cliff){curve.items[step - 1].pause_ns, curve.items[step].pause_ns,
                               penalty_of(arena, &beyond)};
}

/* The calls after one pause in the planned trials: their times, or else their penalties. */
static ilap_series read_pause(ilap_arena *arena, const ilap_variant_result *variant,
                              double pause_ns, bool as_penalties) {
    ilap_series series = {0};
    ILAP_EACH (launch, &variant->launches) {
        ilap_numbers values = {0};
        ILAP_EACH (trial, &launch->blocks)
            if (trial->pause_ns == pause_ns && !trial->bisects)
                ILAP_PUSH(arena, &values,
                          as_penalties ? over_warm(trial, 0) : ilap_call_after(trial, 0));
        ILAP_PUSH(arena, &series, values);
    }
    return series;
}

ilap_points ilap_list_pauses(ilap_arena *arena, const ilap_variant_result *variant) {
    ilap_points points = {0};
    ILAP_EACH (point, &ilap_idle_of(variant)->points) {
        double pause_ns = point->pause_ns;
        if (point->bisects) continue;
        ILAP_PUSH(arena, &points,
                  {pause_ns, ilap_format(arena, "after %s", ilap_format_pause(arena, pause_ns)),
                   point->latency_ns.median.value, read_pause(arena, variant, pause_ns, false),
                   point->penalty.ratio.value, read_pause(arena, variant, pause_ns, true),
                   &point->speedup});
    }
    return points;
}

static void compare_at_each_pause(const ilap_result *result, const ilap_variant_result *variant,
                                  const ilap_variant_result *baseline) {
    ilap_arena *arena = result->arena;
    double level = ilap_level_for_each(ilap_like_speedup(variant).level,
                                       ilap_list_pauses(arena, variant).count);
    ILAP_EACH (point, &ilap_idle_of(variant)->points) {
        ilap_series theirs = read_pause(arena, baseline, point->pause_ns, false),
                    own = read_pause(arena, variant, point->pause_ns, false);
        if (ilap_shared_launches(&theirs, &own))
            point->speedup = ilap_describe_speedup(result, baseline->name, &theirs, &own, level);
    }
}

void ilap_add_idle_figures(ilap_result *result) {
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_variant_is_ok(variant)) continue;
        const ilap_variant_result *baseline = ilap_find_baseline(result, variant);
        add_curve(result->arena, variant);
        if (baseline) compare_at_each_pause(result, variant, baseline);
    }
}
