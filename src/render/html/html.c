#include "render/html/html.h"

#include "core/base/text.h"
#include "render/html/comparisons.h"
#include "render/html/samples.h"
#include "render/html/sizes.h"
#include "render/html/style.h"
#include "render/html/sweeps.h"
#include "render/html/tails.h"
#include "render/text/conditions.h"
#include "render/text/escape.h"
#include "render/text/grid.h"
#include "render/text/phrases.h"
#include "render/text/problems.h"
#include "render/text/suite.h"
#include "render/text/view.h"

static void open_page(ilap_buffer *out, const char *title) {
    ilap_buffer_printf(out,
                       "<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
                       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                       "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                       "style-src 'unsafe-inline'\">\n"
                       "<title>%s</title>\n<style>\n",
                       title);
    for (size_t i = 0; i < ilap_style_rule_count; i++)
        ilap_buffer_printf(out, "%s\n", ilap_style_rules[i]);
    ilap_buffer_printf(out, "</style></head><body><main>\n<header><h1>%s</h1>\n", title);
}

/* Those that need no samples. */
static void add_plots(ilap_buffer *out, const ilap_result *result) {
    const ilap_view *view = ilap_view_of(result);
    if (view->plots) view->plots(out, result);
    if (!view->without_histogram) ilap_plot_sweep(out, result);
    ilap_plot_speedups(out, result, view->speedup_title ? view->speedup_title : "Speedup");
    if (!view->without_histogram) ilap_plot_tails(out, result);
}

static void add_sample_plots(ilap_buffer *out, const ilap_result *result) {
    const ilap_view *view = ilap_view_of(result);
    ilap_plot_sizes(out, result);
    if (!view->without_histogram)
        ilap_plot_histograms(out, result,
                             view->histogram_title ? view->histogram_title : "Every call");
    if (!view->without_calls_over_time) ilap_plot_calls_over_time(out, result);
}

static const char *short_hash(ilap_arena *arena, const char *hash) {
    return hash ? ilap_format(arena, "%.12s", hash) : NULL;
}

static const char *phrase_given(ilap_arena *arena, const ilap_variant_result *variant) {
    ilap_strings given = {0};
    ILAP_EACH (setting, &variant->settings)
        if (setting->source != ILAP_FROM_DEFAULT && setting->effective.json)
            ILAP_PUSH(arena, &given,
                      ilap_format(arena, "%s=%s", setting->name,
                                  ilap_value_text(arena, setting->effective)));
    return ilap_join(arena, &given, ", ");
}

static void say_what_ran(ilap_page *page, const ilap_result *result) {
    ilap_table t = {.arena = page->text.arena};
    ilap_buffer_puts(&page->text, "<section><h2>What ran</h2>\n");
    ilap_say_conditions(page, result);
    ILAP_EACH (variant, &result->variants) {
        ilap_add_text(&t, "", variant->name, ILAP_PLAIN);
        ilap_add_text(&t, "model",
                      variant->model.source ? variant->model.source : variant->model.path,
                      ILAP_PLAIN);
        ilap_add_text(&t, "SHA-256", short_hash(t.arena, variant->model.sha256), ILAP_DIM);
        ilap_add_text(&t, "runtime", ilap_phrase_runtime(t.arena, variant), ILAP_PLAIN);
        ilap_add_text(&t, "SHA-256", short_hash(t.arena, variant->runtime.sha256), ILAP_DIM);
        ilap_add_text(&t, "settings given", phrase_given(t.arena, variant), ILAP_PLAIN);
        ilap_end_row(&t);
    }
    ilap_say_grid(page, &t.grid);
    ilap_buffer_puts(&page->text, "</section>\n");
}

static void say_job(ilap_page *page, const ilap_job_entry *job, bool with_link) {
    ilap_buffer *out = &page->text;
    const ilap_result *result = job->result;
    if (!result && !job->error) return;
    ilap_buffer_printf(out, "<section><h2>%s</h2>\n", ilap_html(out->arena, job->name));
    ilap_say_job(page, job);
    if (result) {
        ilap_buffer_printf(out, "<details%s><summary>Plots and figures</summary>\n",
                           ilap_equal(job->status, "ok") ? "" : " open");
        add_plots(out, result);
        ilap_say_tables(page, result);
        ilap_report_problems(page, result);
        ilap_say_conditions(page, result);
        ilap_buffer_printf(out, "<pre>%s</pre></details>\n",
                           ilap_html(out->arena, result->command));
    }
    if (result && with_link)
        ilap_buffer_printf(out, "<p><a href=\"./%s\">Its own page</a></p>\n",
                           ilap_html(out->arena, job->page));
    ilap_buffer_puts(out, "</section>\n");
}

static void write_page(ilap_buffer *out, const ilap_result *result, bool with_links) {
    ilap_arena *arena = out->arena;
    ilap_page page = {.text = *out, .markup = ILAP_HTML},
              problems = {.text.arena = arena, .markup = ILAP_HTML};
    open_page(&page.text, ilap_html(arena, ilap_phrase_title(arena, result)));
    ilap_say_verdict(&page, result);
    ilap_report_problems(&problems, result);
    size_t warnings = result->warnings.count;
    if (warnings)
        ilap_buffer_printf(&page.text,
                           "<p><a class=\"caution\" href=\"#warnings\">%zu warning%s</a></p>\n",
                           warnings, ilap_plural(warnings));
    ilap_buffer_puts(&page.text, "</header>\n");
    add_plots(&page.text, result);
    add_sample_plots(&page.text, result);
    ilap_buffer_printf(&page.text, "<section><h2>The %s</h2>\n",
                       result->jobs.items ? "jobs" : "figures");
    ilap_say_tables(&page, result);
    ilap_buffer_puts(&page.text, "</section>\n");
    ILAP_EACH (job, &result->jobs) say_job(&page, job, with_links);
    if (problems.text.size)
        ilap_buffer_printf(
            &page.text,
            "<section id=\"warnings\" class=\"problems\"><h2>Warnings</h2>\n%s</section>\n",
            problems.text.data);
    if (result->variants.items) say_what_ran(&page, result);
    if (result->command)
        ilap_buffer_printf(&page.text, "<section><h2>To repeat it</h2><pre>%s</pre></section>\n",
                           ilap_html(arena, result->command));
    const char *signature[] = {result->created, result->commit, result->host.name, result->host.os};
    ilap_buffer_printf(&page.text, "<footer>inferlap %s", ilap_html(arena, result->inferlap));
    for (size_t i = 0; i < ILAP_COUNT(signature); i++)
        if (signature[i]) ilap_buffer_printf(&page.text, " · %s", ilap_html(arena, signature[i]));
    ilap_buffer_puts(&page.text, "</footer>\n</main></body></html>\n");
    *out = page.text;
}

void ilap_report_html(ilap_buffer *out, const ilap_result *result) {
    write_page(out, result, false);
}

void ilap_report_index(ilap_buffer *out, const ilap_result *suite) { write_page(out, suite, true); }
