#include "analysis/idle.h"

#include "analysis/figures.h"
#include "analysis/samples.h"
#include "result/json.h"
#include "stats/cliff.h"
#include "stats/summary.h"

#include <math.h>

typedef ILAP_LIST(const json_t *) trials;

static double call_after(const json_t *block, size_t index) {
    return json_number_value(json_array_get(ilap_get(block, "after_ns"), index));
}

static double warm_ns(ilap_arena *arena, const json_t *block) {
    ilap_numbers samples = {0};
    ilap_read_numbers(arena, ilap_get(block, "samples_ns"), &samples);
    return samples.count ? ilap_median(samples.items, samples.count) : NAN;
}

static trials trials_within(ilap_arena *arena, const json_t *variant, double low_ns,
                            double high_ns) {
    trials found = {0};
    ILAP_EACH_JSON (launch, ilap_get(variant, "launches"))
        ILAP_EACH_JSON (block, ilap_get(launch, "blocks"))
            if (ilap_get_number(block, "pause_ns") >= low_ns &&
                ilap_get_number(block, "pause_ns") <= high_ns)
                ILAP_PUSH(arena, &found, block);
    return found;
}

static double median_of(const ilap_numbers *values) {
    return values->count ? ilap_median(values->items, values->count) : NAN;
}

/* Each trial is paired with the warm calls just before it. */
static void add_penalty(ilap_arena *arena, json_t *into, const trials *some) {
    ilap_numbers logs = {0}, extras_ns = {0};
    ILAP_EACH (trial, some) {
        ILAP_PUSH(arena, &logs, log(call_after(*trial, 0) / warm_ns(arena, *trial)));
        ILAP_PUSH(arena, &extras_ns, call_after(*trial, 0) - warm_ns(arena, *trial));
    }
    /* The median, since one stall would carry a mean; the interval still shows that stall. */
    ilap_estimate penalty =
        ilap_around(ilap_mean_estimate(logs.items, logs.count, ILAP_CONFIDENCE), median_of(&logs));
    ilap_set_estimate(ilap_set(into, "penalty", json_object()), "value",
                      ilap_estimate_exp(penalty));
    ilap_set_number(into, "extra_ns", median_of(&extras_ns));
}

static void add_recovery(ilap_arena *arena, json_t *point, const trials *some) {
    json_t *recovery = ilap_set(point, "recovery", json_array());
    for (size_t call = 1;; call++) {
        ilap_numbers ratios = {0};
        ILAP_EACH (trial, some)
            if (call_after(*trial, call) > 0)
                ILAP_PUSH(arena, &ratios, call_after(*trial, call) / warm_ns(arena, *trial));
        if (!ratios.count) return;
        json_array_append_new(recovery, ilap_json_number(median_of(&ratios)));
    }
}

static void add_point(ilap_arena *arena, json_t *idle, const json_t *variant, double pause_ns) {
    trials some = trials_within(arena, variant, pause_ns, pause_ns);
    ilap_numbers calls_ns = {0}, burnt_ns = {0};
    json_t *point = ilap_add_object(idle, "points");
    ilap_set_number(point, "pause_ns", pause_ns);
    ILAP_EACH (trial, &some) {
        ILAP_PUSH(arena, &calls_ns, call_after(*trial, 0));
        ILAP_PUSH(arena, &burnt_ns, ilap_get_number(*trial, "idle_cpu_ns"));
        if (ilap_get(*trial, "bisects")) ilap_set(point, "bisects", json_true());
    }
    ilap_numbers logs = {0};
    ILAP_EACH (call_ns, &calls_ns) ILAP_PUSH(arena, &logs, log(*call_ns));
    ilap_set(point, "latency_ns",
             ilap_describe_times(&calls_ns, ilap_estimate_exp(ilap_mean_estimate(
                                                logs.items, logs.count, ILAP_CONFIDENCE))));
    add_penalty(arena, point, &some);
    add_recovery(arena, point, &some);
    ilap_set_number(point, "idle_cpu_ns", median_of(&burnt_ns));
}

/* The points that bisecting added have too few trials to give the step's size, so it takes in the
 * next planned pause too. */
static void add_cliff(ilap_arena *arena, json_t *idle, const json_t *variant,
                      const ilap_curve *curve) {
    size_t step = ilap_find_step(curve), last = step;
    json_t *cliff = ilap_set(idle, "cliff", step ? json_object() : json_null());
    if (!step || !curve->items) return;
    while (last + 1 < curve->count &&
           ilap_get(json_array_get(ilap_get(idle, "points"), last), "bisects"))
        last++;
    ilap_set_number(cliff, "low_ns", curve->items[step - 1].pause_ns);
    ilap_set_number(cliff, "high_ns", curve->items[step].pause_ns);
    trials beyond =
        trials_within(arena, variant, curve->items[step].pause_ns, curve->items[last].pause_ns);
    add_penalty(arena, cliff, &beyond);
}

static void add_curve(ilap_arena *arena, json_t *variant) {
    ilap_curve curve = {0};
    trials all = trials_within(arena, variant, 0, INFINITY);
    ILAP_EACH (trial, &all)
        ilap_curve_add(arena, &curve, ilap_get_number(*trial, "pause_ns"),
                       log(call_after(*trial, 0) / warm_ns(arena, *trial)));
    json_t *idle = ilap_set(variant, "idle", json_object());
    ILAP_EACH (point, &curve) add_point(arena, idle, variant, point->pause_ns);
    add_cliff(arena, idle, variant, &curve);
}

ilap_series ilap_read_pause(ilap_arena *arena, const json_t *variant, double pause_ns,
                            bool over_warm) {
    ilap_series series = {0};
    ILAP_EACH_JSON (launch, ilap_get(variant, "launches")) {
        ilap_numbers calls_ns = {0};
        ILAP_EACH_JSON (block, ilap_get(launch, "blocks"))
            if (ilap_get_number(block, "pause_ns") == pause_ns && !ilap_get(block, "bisects"))
                ILAP_PUSH(arena, &calls_ns,
                          call_after(block, 0) / (over_warm ? warm_ns(arena, block) : 1));
        ILAP_PUSH(arena, &series, calls_ns);
    }
    return series;
}

/* Every pause is one more comparison, so the level rises with their number. */
static void compare_at_each_pause(ilap_arena *arena, const json_t *result, json_t *variant,
                                  const json_t *baseline) {
    double pauses = 0;
    ILAP_EACH_JSON (point, ilap_get(variant, "idle.points")) pauses += !ilap_get(point, "bisects");
    double level = 1 - (1 - ilap_get_number(variant, "speedup.level")) / pauses;
    ILAP_EACH_JSON (point, ilap_get(variant, "idle.points")) {
        double pause_ns = ilap_get_number(point, "pause_ns");
        ilap_series theirs = ilap_read_pause(arena, baseline, pause_ns, false),
                    own = ilap_read_pause(arena, variant, pause_ns, false);
        if (ilap_shared_launches(&theirs, &own))
            ilap_set(point, "speedup",
                     ilap_describe_speedup(result, ilap_get_text(baseline, "name"), &theirs, &own,
                                           level));
    }
}

void ilap_add_idle_figures(json_t *result) {
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        if (!ilap_variant_is_ok(variant)) continue;
        ilap_arena arena = {0};
        const char *baseline = ilap_get_text(variant, "speedup.baseline");
        add_curve(&arena, variant);
        if (baseline)
            compare_at_each_pause(&arena, result, variant, ilap_find_variant(result, baseline));
        ilap_arena_free(&arena);
    }
}
