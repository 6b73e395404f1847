#include "report/suite.h"

#include "base/text.h"
#include "base/units.h"
#include "report/problems.h"
#include "report/table.h"
#include "report/view.h"
#include "result/json.h"
#include "result/outcome.h"

#include <math.h>

static ilap_style style_of_job(const json_t *job) {
    if (ilap_is(job, "status", "ok")) return ILAP_GOOD;
    if (ilap_is(job, "status", "skipped") || ilap_is(job, "status", "pending")) return ILAP_DIM;
    return ilap_is(job, "status", "undecided") ? ILAP_CAUTION : ILAP_BAD;
}

void ilap_say_job(ilap_page *page, const json_t *job) {
    const char *error = ilap_get_text(job, "error");
    if (error) {
        ilap_say(page, ILAP_BAD, "%s", error);
        ilap_end_line(page);
    } else if (ilap_get(job, "result")) {
        ilap_say_verdict(page, ilap_get(job, "result"));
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

static void add_job(ilap_table *t, const json_t *job) {
    const json_t *result = ilap_get(job, "result");
    const char *reason = ilap_get_text(job, "reason"), *status = ilap_get_text(job, "status");
    size_t warnings = json_array_size(ilap_get(result, "warnings"));
    double variants = result ? (double)json_array_size(ilap_get(result, "variants"))
                             : ilap_get_number(job, "variants");
    ilap_add_text(t, "job", ilap_get_text(job, "name"), ILAP_PLAIN);
    ilap_add_text(t, "experiment", ilap_get_text(job, "experiment"), ILAP_PLAIN);
    ilap_add_figure(t, "variants",
                    isfinite(variants) ? ilap_format(t->arena, "%.0f", variants) : NULL);
    ilap_add_text(t, "status", reason ? ilap_format(t->arena, "%s (%s)", status, reason) : status,
                  style_of_job(job));
    ilap_add_figure(t, "warnings", warnings ? ilap_format(t->arena, "%zu", warnings) : NULL);
    ilap_add_text(t, "host", ilap_get_text(result, "host.name"), ILAP_DIM);
    ilap_add_time(t, "took", ilap_get_number(result, "sampling.elapsed_ns"));
    ilap_add_text(t, "may take",
                  reason ? phrase_allowance(t->arena, ilap_get_number(job, "budget_ns"),
                                            ilap_get_number(job, "limit_ns"))
                         : NULL,
                  ILAP_PLAIN);
    ilap_end_row(t);
}

/* A terminal is read from its last line, and a page from its first. An HTML page has a section for
 * each job. */
void ilap_say_suite_tables(ilap_page *page, const json_t *result, bool verbose) {
    ilap_table t = {.arena = page->text.arena};
    (void)verbose;
    ILAP_EACH_JSON (job, ilap_get(result, "jobs")) add_job(&t, job);
    if (page->markup) ilap_say_grid(page, &t.grid);
    ILAP_EACH_JSON (job, ilap_get(result, "jobs")) {
        if (page->markup == ILAP_HTML || ilap_get(result, "dry_run") ||
            (!ilap_get(job, "result") && !ilap_get(job, "error")))
            continue;
        ilap_say(page, ILAP_BOLD, "%s", ilap_get_text(job, "name"));
        ilap_end_line(page);
        ilap_say_job(page, job);
        if (page->markup && ilap_is(job, "experiment", "run"))
            ilap_say_answers(page, ilap_get(job, "result"));
        if (page->markup) ilap_report_problems(page, ilap_get(job, "result"));
        ilap_end_line(page);
    }
    if (!page->markup) ilap_say_grid(page, &t.grid);
}

static void say_estimate(ilap_page *page, const json_t *jobs) {
    size_t due = 0, counted = 0;
    double budget_ns = 0, limit_ns = 0;
    ILAP_EACH_JSON (job, jobs) {
        due += ilap_get(job, "reason") != NULL;
        counted += ilap_get(job, "reason") && !ilap_get(job, "budget_ns");
        budget_ns += json_number_value(ilap_get(job, "budget_ns"));
        limit_ns += json_number_value(ilap_get(job, "limit_ns"));
    }
    ilap_say(page, ILAP_PLAIN, "%zu of %zu jobs would run", due, json_array_size(jobs));
    if (due > counted)
        ilap_say(page, ILAP_PLAIN, ", one after another in %s",
                 phrase_allowance(page->text.arena, budget_ns, limit_ns));
    if (due > counted && counted)
        ilap_say(page, ILAP_PLAIN, ", plus %zu with fixed counts", counted);
}

void ilap_say_suite_summary(ilap_page *page, const json_t *result) {
    const json_t *jobs = ilap_get(result, "jobs");
    ilap_strings statuses = {0};
    bool can_resume = false;
    if (ilap_get(result, "dry_run"))
        say_estimate(page, jobs);
    else
        ilap_say(page, ILAP_PLAIN, "%zu job%s: ", json_array_size(jobs),
                 ilap_plural(json_array_size(jobs)));
    ILAP_EACH_JSON (job, ilap_get(result, "dry_run") ? NULL : jobs) {
        const char *status = ilap_get_text(job, "status");
        size_t count = 0;
        if (ilap_contains(&statuses, status)) continue;
        ILAP_EACH_JSON (other, jobs) count += ilap_is(other, "status", status);
        ilap_say(page, ILAP_PLAIN, "%s", statuses.count ? ", " : "");
        ilap_say(page, style_of_job(job), "%zu %s", count, status);
        ILAP_PUSH(page->text.arena, &statuses, status);
        can_resume |= !ilap_is_finished(status) && !ilap_equal(status, "skipped");
    }
    ilap_say(page, ILAP_PLAIN, can_resume ? ". Running the suite again resumes it." : ".");
    ilap_end_line(page);
}
