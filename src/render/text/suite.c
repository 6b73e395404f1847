#include "render/text/suite.h"

#include <math.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "render/text/grid.h"
#include "render/text/measures.h"
#include "render/text/problems.h"
#include "render/text/view.h"

static ilap_style style_of_job(const ilap_job_entry *job) {
    if (ilap_equal(job->status, "ok")) return ILAP_GOOD;
    if (ilap_equal(job->status, "skipped") || ilap_equal(job->status, "pending")) return ILAP_DIM;
    return ilap_equal(job->status, "undecided") ? ILAP_CAUTION : ILAP_BAD;
}

void ilap_say_job(ilap_page *page, const ilap_job_entry *job) {
    const char *error = job->error;
    if (error) {
        ILAP_SAY_LINE(page, ILAP_BAD, "%s", error);
    } else if (job->result) {
        ilap_say_verdict(page, job->result);
    }
}

static const char *phrase_long(ilap_arena *arena, double ns) {
    double seconds = ceil(ns / ILAP_S);
    if (seconds >= 3 * 3600) return ilap_format(arena, "%.1f h", seconds / 3600);
    return seconds >= 300 ? ilap_format(arena, "%.0f min", ceil(seconds / 60))
                          : ilap_format(arena, "%.0f s", seconds);
}

static const char *phrase_allowance(ilap_arena *arena, double budget_ns, double limit_ns) {
    if (isnan(budget_ns)) return "as long as its counts take";
    const char *usual = ilap_format(arena, "up to %s", phrase_long(arena, budget_ns));
    return limit_ns > budget_ns
               ? ilap_format(arena, "%s, or %s if slow", usual, phrase_long(arena, limit_ns))
               : usual;
}

/* The status of any gate that failed is "slower", which a limit on memory or outputs is not. */
static const char *phrase_reason(ilap_arena *arena, const ilap_job_entry *job) {
    if (job->reason || !job->result || !ilap_equal(job->status, "slower")) return job->reason;
    ILAP_EACH (check, &job->result->gate.checks)
        if (check->limit && check->verdict == ILAP_GATE_FAIL)
            return ilap_format(arena, "its limit on %s is broken", check->measure);
    return NULL;
}

static void add_job(ilap_table *t, const ilap_job_entry *job) {
    const ilap_result *result = job->result;
    const char *reason = phrase_reason(t->arena, job), *status = job->status;
    size_t warnings = result ? result->warnings.count : 0;
    double variants = result ? (double)result->variants.count : job->variants;
    ilap_add_text(t, "job", job->name, ILAP_PLAIN);
    ilap_add_text(t, "experiment", job->experiment, ILAP_PLAIN);
    ilap_set_need(t, ILAP_USEFUL);
    ilap_add_figure(t, "variants",
                    isfinite(variants) ? ilap_format(t->arena, "%.0f", variants) : NULL);
    ilap_set_need(t, ILAP_USEFUL);
    ilap_add_text(t, "status", reason ? ilap_format(t->arena, "%s (%s)", status, reason) : status,
                  style_of_job(job));
    ilap_add_figure(t, "warnings", warnings ? ilap_format(t->arena, "%zu", warnings) : NULL);
    ilap_add_text(t, "host", result ? result->host.name : NULL, ILAP_DIM);
    ilap_set_need(t, ILAP_IF_ROOM);
    ilap_add_time(t, "took", result ? result->sampling.elapsed_ns : NAN);
    ilap_add_text(t, "may take",
                  job->reason ? phrase_allowance(t->arena, job->budget_ns, job->limit_ns) : NULL,
                  ILAP_PLAIN);
    ilap_end_row(t);
}

/* An HTML page has a section for each job instead. */
static void say_tables(ilap_page *page, const ilap_result *result) {
    ilap_table t = {.arena = page->text.arena};
    ILAP_EACH (job, &result->jobs) add_job(&t, job);
    ilap_say_table(page, &t);
    ILAP_EACH (job, &result->jobs) {
        if (page->markup == ILAP_HTML || result->dry_run || (!job->result && !job->error)) continue;
        ilap_say_title(page, job->name);
        ilap_say_job(page, job);
        if (job->result) ilap_say_asked_measures(page, job->result);
        ilap_say_hint(page);
        if (page->markup && job->result) {
            const ilap_view *own = ilap_view_of(job->result);
            if (own->brief) own->brief(page, job->result);
            ilap_report_problems(page, job->result);
        }
        ilap_end_line(page);
    }
}

static void say_estimate(ilap_page *page, const ilap_result *result) {
    size_t due = 0, counted = 0;
    double budget_ns = 0, limit_ns = 0;
    ILAP_EACH (job, &result->jobs) {
        due += job->reason != NULL;
        counted += job->reason && isnan(job->budget_ns);
        budget_ns += fmax(job->budget_ns, 0);
        limit_ns += fmax(job->limit_ns, 0);
    }
    ilap_say(page, ILAP_PLAIN, "%zu of %zu jobs would run", due, result->jobs.count);
    if (due > counted)
        ilap_say(page, ILAP_PLAIN, ", one after another in %s",
                 phrase_allowance(page->text.arena, budget_ns, limit_ns));
    if (due > counted && counted)
        ilap_say(page, ILAP_PLAIN, ", plus %zu with fixed counts", counted);
}

static void say_summary(ilap_page *page, const ilap_result *result) {

    ilap_strings statuses = {0};
    bool can_resume = false;
    if (result->dry_run)
        say_estimate(page, result);
    else
        ilap_say(page, ILAP_PLAIN, "%zu job%s: ", result->jobs.count,
                 ilap_plural(result->jobs.count));
    ILAP_EACH (job, &result->jobs) {
        const char *status = job->status;
        size_t count = 0;
        if (result->dry_run || ilap_contains(&statuses, status)) continue;
        ILAP_EACH (other, &result->jobs) count += ilap_equal(other->status, status);
        ilap_say(page, ILAP_PLAIN, "%s", statuses.count ? ", " : "");
        ilap_say(page, style_of_job(job), "%zu %s", count, status);
        ILAP_PUSH(page->text.arena, &statuses, status);
        can_resume |= !ilap_is_finished(status) && !ilap_equal(status, "skipped");
    }
    ILAP_SAY_LINE(page, ILAP_PLAIN, can_resume ? ". Running the suite again resumes it." : ".");
}

static const ilap_view view = {
    "Suite",
    say_tables,
    {"jobs", "job=name experiment job_status=status host=result.host.name job_error=error",
     "result.variants",
     ILAP_VARIANT_COLUMNS ILAP_LATENCY_COLUMNS ILAP_SPEEDUP_COLUMNS "output=output.verdict error"},
    say_summary};
const ilap_result_kind ilap_suite_kind = {"suite", &view};
