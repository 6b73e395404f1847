#include "analysis/gate.h"

#include "base/text.h"
#include "base/units.h"
#include "result/json.h"

#include <math.h>

/* `speedup` is NULL for what could not be compared. */
static void add_check(json_t *gate, const char *name, const char *measure, const json_t *speedup) {
    double limit = 1 + ilap_get_number(gate, "limit_percent") / 100;
    ilap_estimate ratio = ilap_get_estimate(speedup, "value");
    /* One launch cannot see the spread between launches, so the gate allows for it. */
    double spread = ilap_get_number(speedup, "launches") > 1 ? 1 : 1 + ILAP_LAUNCH_SPREAD;
    ilap_estimate slowdown = {1 / ratio.value, 1 / ratio.high / spread, spread / ratio.low};
    const char *verdict = slowdown.low > limit     ? "fail"
                          : slowdown.high <= limit ? "pass"
                                                   : "undecided";
    json_t *check = ilap_add_object(gate, "checks");
    ilap_set_text(check, "name", name);
    ilap_set_text(check, "measure", measure);
    ilap_set_estimate(ilap_set(check, "slowdown", json_object()), "value", slowdown);
    if (speedup && spread > 1) ilap_set(check, "one_launch", json_true());
    ilap_set_text(check, "verdict", verdict);
    if (!ilap_equal(verdict, "pass") && !ilap_is(gate, "verdict", "fail"))
        ilap_set_text(gate, "verdict", verdict);
}

static void check_variant(json_t *gate, const json_t *variant) {
    ilap_arena arena = {0};
    const char *name = ilap_get_text(variant, "name");
    if (ilap_get(variant, "speedup") || !ilap_variant_is_ok(variant))
        add_check(gate, name, "latency", ilap_get(variant, "speedup"));
    ILAP_EACH_JSON (point, ilap_get(variant, "idle.points"))
        if (ilap_get(point, "speedup"))
            add_check(gate, name,
                      ilap_format(&arena, "latency after %s",
                                  ilap_format_pause(&arena, ilap_get_number(point, "pause_ns"))),
                      ilap_get(point, "speedup"));
    ilap_arena_free(&arena);
}

void ilap_add_gate(json_t *result, double limit_percent) {
    if (isnan(limit_percent)) return;
    json_t *gate = ilap_set(result, "gate", json_object());
    ilap_set_number(gate, "limit_percent", limit_percent);
    ilap_set_text(gate, "verdict", "pass");
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) check_variant(gate, variant);
    ILAP_EACH_JSON (row, ilap_get(result, "comparisons"))
        if (!ilap_is(row, "status", "added") && !ilap_get(row, "ungated"))
            add_check(gate, ilap_get_text(row, "name"), ilap_get_text(row, "measure"),
                      ilap_get(row, "speedup"));
    if (!ilap_get(gate, "checks")) ilap_set_text(gate, "verdict", "undecided");
}
