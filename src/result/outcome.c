#include "result/outcome.h"

#include "base/text.h"
#include "result/json.h"

bool ilap_is_finished(const char *status) {
    return ilap_equal(status, "ok") || ilap_equal(status, "slower") ||
           ilap_equal(status, "undecided");
}

static const char *outcome_of_jobs(const json_t *jobs) {
    const char *outcome = "ok";
    ILAP_EACH_JSON (job, jobs) {
        const char *status = ilap_get_text(job, "status");
        if (ilap_equal(status, "skipped") || ilap_equal(status, "ok")) continue;
        if (!ilap_is_finished(status)) return "failed";
        if (!ilap_equal(outcome, "slower")) outcome = status;
    }
    return outcome;
}

const char *ilap_outcome_of(const json_t *result) {
    if (ilap_get(result, "jobs"))
        return ilap_get(result, "dry_run") ? "ok" : outcome_of_jobs(ilap_get(result, "jobs"));
    if (ilap_is(result, "sampling.stopped_by", "interrupt")) return "interrupted";
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        if (!ilap_variant_is_ok(variant) || ilap_get(variant, "capture_error") ||
            ilap_get(variant, "profile_error"))
            return "failed";
    ILAP_EACH_JSON (row, ilap_get(result, "comparisons"))
        if (ilap_is(row, "status", "failed")) return "failed";
    if (ilap_is(result, "gate.verdict", "fail")) return "slower";
    return ilap_is(result, "gate.verdict", "undecided") ? "undecided" : "ok";
}
