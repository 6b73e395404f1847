#include "measures/gate.h"

#include <math.h>

#include "result/read.h"

/* `speedup` is absent for what could not be compared. */
static void add_check(ilap_result *result, const char *name, const char *measure,
                      const ilap_speedup *speedup) {
    ilap_gate *gate = &result->gate;
    double limit = 1 + gate->limit_percent / 100;
    ilap_estimate ratio = speedup->ratio;
    /* One launch cannot see the spread between launches, so the gate allows for it. */
    double spread = speedup->launches > 1 ? 1 : 1 + ILAP_LAUNCH_SPREAD;
    ilap_estimate slowdown = {1 / ratio.value, 1 / ratio.high / spread, spread / ratio.low};
    ilap_gate_verdict verdict = slowdown.low > limit     ? ILAP_GATE_FAIL
                                : slowdown.high <= limit ? ILAP_GATE_PASS
                                                         : ILAP_GATE_UNDECIDED;
    if (!ilap_has_interval(slowdown)) slowdown.low = slowdown.high = NAN;
    ILAP_PUSH(result->arena, &gate->checks,
              {name, measure, slowdown, speedup->baseline && spread > 1, verdict});
    if (verdict != ILAP_GATE_PASS && gate->verdict != ILAP_GATE_FAIL) gate->verdict = verdict;
}

static void check_variant(ilap_result *result, const ilap_variant_result *variant) {
    if (variant->speedup.baseline || !ilap_variant_is_ok(variant))
        add_check(result, variant->name, "latency", &variant->speedup);
    ilap_points points = ilap_points_of(result->arena, result, variant);
    ILAP_EACH (point, &points)
        if (point->speedup && point->speedup->baseline)
            add_check(result, variant->name, ilap_format(result->arena, "latency %s", point->name),
                      point->speedup);
}

void ilap_add_gate(ilap_result *result, double limit_percent) {
    if (isnan(limit_percent)) return;
    ilap_forget_saved(result, "gate");
    result->gate = (ilap_gate){limit_percent, ILAP_GATE_PASS};
    ILAP_EACH (variant, &result->variants) check_variant(result, variant);
    ILAP_EACH (row, &result->comparisons)
        if (row->status != ILAP_ADDED && !row->ungated)
            add_check(result, row->name, row->measure, &row->speedup);
    if (!result->gate.checks.count) result->gate.verdict = ILAP_GATE_UNDECIDED;
}
