#include "report/gate.h"

#include "base/text.h"
#include "report/phrases.h"
#include "result/json.h"
#include "result/outcome.h"

#include <math.h>

static void say_check(ilap_page *page, const json_t *check) {
    ilap_arena *arena = page->text.arena;
    ilap_estimate slowdown = ilap_get_estimate(ilap_get(check, "slowdown"), "value");
    ilap_say(page, ILAP_PLAIN, "  %s, %s: ", ilap_get_text(check, "name"),
             ilap_get_text(check, "measure"));
    const char *least = ilap_phrase_change(arena, 1 / slowdown.low),
               *most = ilap_phrase_change(arena, 1 / slowdown.high);
    if (ilap_has_interval(slowdown))
        ilap_say(
            page, ILAP_PLAIN, "%s%s.",
            ilap_equal(least, most) ? least : ilap_format(arena, "between %s and %s", least, most),
            ilap_get(check, "one_launch") ? ", allowing for the spread that one launch cannot see"
                                          : "");
    else
        ilap_say(page, ILAP_PLAIN,
                 isnan(slowdown.value) ? "it could not be compared."
                                       : "there are too few calls for an interval.");
    ilap_end_line(page);
}

void ilap_say_gate(ilap_page *page, const json_t *result) {
    const json_t *gate = ilap_get(result, "gate");
    double limit = ilap_get_number(gate, "limit_percent");
    if (!gate) return;
    if (ilap_is(gate, "verdict", "pass")) {
        ilap_say(page, ILAP_GOOD, "The gate passed");
        ilap_say(page, ILAP_PLAIN, ": a slowdown above %g%% is ruled out.", limit);
    } else if (ilap_is(gate, "verdict", "fail")) {
        ilap_say(page, ILAP_BAD, "The gate failed");
        ilap_say(page, ILAP_PLAIN, ": there is a slowdown above %g%%.", limit);
    } else if (ilap_equal(ilap_outcome_of(result), "failed")) {
        ilap_say(page, ILAP_BAD, "The gate did not pass");
        ilap_say(page, ILAP_PLAIN, ": a variant failed.");
        ilap_end_line(page);
        return;
    } else if (!ilap_get(gate, "checks")) {
        ilap_say(page, ILAP_CAUTION, "The gate could not decide");
        ilap_say(page, ILAP_PLAIN,
                 ": there is no comparison here. 'inferlap diff' compares two results.");
    } else {
        ilap_say(page, ILAP_CAUTION, "The gate could not decide");
        ilap_say(page, ILAP_PLAIN, ": a slowdown above %g%% is neither shown nor ruled out.",
                 limit);
    }
    ilap_end_line(page);
    ILAP_EACH_JSON (check, ilap_get(gate, "checks"))
        if (!ilap_is(check, "verdict", "pass") &&
            ilap_is(check, "verdict", ilap_get_text(gate, "verdict")))
            say_check(page, check);
}
