#include "result/result.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/base/text.h"

const char *const ilap_gate_verdict_names[] = {"pass", "fail", "undecided", "unchecked", NULL};

ilap_result_kind_list ilap_result_kinds;

void ilap_add_result_kind(const ilap_result_kind *kind) {
    ILAP_PUSH(&ilap_registry_arena, &ilap_result_kinds, kind);
}

const ilap_result_kind *ilap_find_result_kind(const char *name) {
    ILAP_EACH (kind, &ilap_result_kinds)
        if (ilap_equal((*kind)->name, name)) return *kind;
    return NULL;
}

void ilap_warn(ilap_result *result, const char *code, const char *format, ...) {
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    ILAP_EACH (warning, &result->warnings)
        if (ilap_equal(warning->message, message)) return;
    ILAP_PUSH(result->arena, &result->warnings, {code, ilap_strdup(result->arena, message)});
}

ilap_variant_result *ilap_find_variant(const ilap_result *result, const char *name) {
    ILAP_EACH (variant, &result->variants)
        if (ilap_equal(variant->name, name)) return variant;
    return NULL;
}

ilap_variant_result *ilap_find_baseline(const ilap_result *result,
                                        const ilap_variant_result *variant) {
    return ilap_find_variant(result, ilap_baseline_name(variant));
}

bool ilap_is_a_baseline(const ilap_result *result, const ilap_variant_result *variant) {
    ILAP_EACH (other, &result->variants)
        if (ilap_equal(ilap_baseline_name(other), variant->name)) return true;
    return false;
}

bool ilap_has_warning(const ilap_result *result, const char *code) {
    ILAP_EACH (warning, &result->warnings)
        if (ilap_equal(warning->code, code)) return true;
    return false;
}

bool ilap_has_several_baselines(const ilap_result *result) {
    ILAP_EACH (variant, &result->variants)
        if (!ilap_equal(ilap_baseline_name(variant), variant->speedup.baseline) &&
            variant->speedup.baseline)
            return true;
    return false;
}

ilap_named_figures ilap_list_figures(ilap_arena *arena, const ilap_result *result) {
    ilap_named_figures all = {0};
    ILAP_EACH (variant, &result->variants)
        ILAP_PUSH(arena, &all, {variant->name, &variant->measures});
    ILAP_EACH (row, &result->comparisons)
        if (row->measures.count) ILAP_PUSH(arena, &all, {row->name, &row->measures});
    return all;
}

ilap_strings ilap_list_asked_measures(ilap_arena *arena, const ilap_result *result) {
    ilap_named_figures all = ilap_list_figures(arena, result);
    ilap_strings names = {0};
    ILAP_EACH (own, &all)
        ILAP_EACH (figure, own->figures)
            if (figure->asked) ilap_push_unique(arena, &names, figure->name);
    return names;
}

double ilap_margin_of(const ilap_result *result) {
    return ilap_effective(&result->settings, "margin") / 100;
}

bool ilap_stopped_by(const ilap_result *result, const char *reason) {
    return ilap_equal(result->sampling.stopped_by, reason);
}

ilap_points ilap_points_of(ilap_arena *arena, const ilap_result *result,
                           const ilap_variant_result *variant) {
    return result->kind && result->kind->list_points ? result->kind->list_points(arena, variant)
                                                     : (ilap_points){0};
}

bool ilap_is_finished(const char *status) {
    return ilap_equal(status, "ok") || ilap_equal(status, "slower") ||
           ilap_equal(status, "undecided");
}

bool ilap_has_findings(const ilap_result *result) {
    ILAP_EACH (variant, &result->variants)
        if (variant->launches.count) return true;
    ILAP_EACH (job, &result->jobs)
        if (job->result && ilap_is_finished(job->status)) return true;
    return result->comparisons.count || result->series.count || result->tune.tried > 0;
}

static const char *outcome_of_jobs(const ilap_result *suite) {
    const char *outcome = "ok";
    ILAP_EACH (job, &suite->jobs)
        if (ilap_equal(job->status, "unchecked")) return job->status;
    ILAP_EACH (job, &suite->jobs) {
        const char *status = job->status;
        if (ilap_equal(status, "skipped") || ilap_equal(status, "ok")) continue;
        if (!ilap_is_finished(status)) return "failed";
        if (!ilap_equal(outcome, "slower")) outcome = status;
    }
    return outcome;
}

const char *ilap_outcome_of(const ilap_result *result) {
    if (result->jobs.items) return result->dry_run ? "ok" : outcome_of_jobs(result);
    if (ilap_stopped_by(result, "interrupt")) return "interrupted";
    ILAP_EACH (variant, &result->variants)
        if (!ilap_variant_is_ok(variant) || variant->capture_error || variant->profile_error)
            return "failed";
    ILAP_EACH (row, &result->comparisons)
        if (row->status == ILAP_FAILED_NOW) return "failed";
    if (result->history.failed.count && result->gate.checks.count) return "failed";
    if (result->gate.verdict == ILAP_GATE_UNCHECKED) return "unchecked";
    if (result->gate.verdict == ILAP_GATE_FAIL) return "slower";
    return result->gate.verdict == ILAP_GATE_UNDECIDED ? "undecided" : "ok";
}
