#include "html/html.h"

#include "base/text.h"
#include "html/plots.h"
#include "html/style.h"
#include "report/escape.h"
#include "report/heading.h"
#include "report/phrases.h"
#include "report/problems.h"
#include "report/suite.h"
#include "report/view.h"
#include "result/json.h"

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
static void add_plots(ilap_buffer *out, const json_t *result) {
    ilap_plot_idle(out, result);
    ilap_plot_dispatch(out, result);
    ilap_plot_changes(out, result);
    ilap_plot_waterfall(out, result);
    ilap_plot_operators(out, result);
    ilap_plot_speedups(out, result);
}

static void add_sample_plots(ilap_buffer *out, const json_t *result) {
    if (ilap_is(result, "experiment", "dispatch")) return;
    ilap_plot_distributions(out, result);
    if (!ilap_is(result, "experiment", "idle")) ilap_plot_samples(out, result);
}

static const char *short_hash(ilap_arena *arena, const json_t *variant, const char *path) {
    return ilap_get(variant, path) ? ilap_format(arena, "%.12s", ilap_get_text(variant, path))
                                   : NULL;
}

static const char *phrase_given(ilap_arena *arena, const json_t *variant) {
    ilap_strings given = {0};
    const char *name;
    json_t *setting;
    json_object_foreach (ilap_get(variant, "settings"), name, setting) {
        if (!ilap_is(setting, "source", "default") && ilap_get(setting, "effective"))
            ILAP_PUSH(arena, &given,
                      ilap_format(arena, "%s=%s", name,
                                  ilap_json_as_text(arena, ilap_get(setting, "effective"))));
    }
    return ilap_join(arena, &given, ", ");
}

static void say_what_ran(ilap_page *page, const json_t *result) {
    ilap_table t = {.arena = page->text.arena};
    ilap_buffer_puts(&page->text, "<section><h2>What ran</h2>\n");
    ilap_say_heading(page, result, false);
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        ilap_add_text(&t, "", ilap_get_text(variant, "name"), ILAP_PLAIN);
        ilap_add_text(&t, "model",
                      ilap_get_text(variant, ilap_get(variant, "model.source") ? "model.source"
                                                                               : "model.path"),
                      ILAP_PLAIN);
        ilap_add_text(&t, "SHA-256", short_hash(t.arena, variant, "model.sha256"), ILAP_DIM);
        ilap_add_text(&t, "runtime", ilap_phrase_runtime(t.arena, variant), ILAP_PLAIN);
        ilap_add_text(&t, "SHA-256", short_hash(t.arena, variant, "runtime.sha256"), ILAP_DIM);
        ilap_add_text(&t, "settings given", phrase_given(t.arena, variant), ILAP_PLAIN);
        ilap_end_row(&t);
    }
    ilap_say_grid(page, &t.grid);
    ilap_buffer_puts(&page->text, "</section>\n");
}

static void say_job(ilap_page *page, const json_t *job, bool with_link) {
    ilap_buffer *out = &page->text;
    const json_t *result = ilap_get(job, "result");
    if (!result && !ilap_get(job, "error")) return;
    ilap_buffer_printf(out, "<section><h2>%s</h2>\n",
                       ilap_html(out->arena, ilap_get_text(job, "name")));
    ilap_say_job(page, job);
    if (result) {
        ilap_buffer_printf(out, "<details%s><summary>Plots and figures</summary>\n",
                           ilap_is(job, "status", "ok") ? "" : " open");
        add_plots(out, result);
        ilap_view_of(result)->tables(page, result, false);
        ilap_report_problems(page, result);
        ilap_say_heading(page, result, false);
        ilap_buffer_printf(out, "<pre>%s</pre></details>\n",
                           ilap_html(out->arena, ilap_get_text(result, "command")));
    }
    if (result && with_link)
        ilap_buffer_printf(out, "<p><a href=\"./%s\">Its own page</a></p>\n",
                           ilap_html(out->arena, ilap_get_text(job, "page")));
    ilap_buffer_puts(out, "</section>\n");
}

static void write_page(ilap_buffer *out, const json_t *result, bool with_links) {
    ilap_arena *arena = out->arena;
    ilap_page page = {.text = *out, .markup = ILAP_HTML},
              problems = {.text.arena = arena, .markup = ILAP_HTML};
    open_page(&page.text, ilap_html(arena, ilap_phrase_title(arena, result)));
    ilap_say_verdict(&page, result);
    ilap_report_problems(&problems, result);
    size_t warnings = json_array_size(ilap_get(result, "warnings"));
    if (warnings)
        ilap_buffer_printf(&page.text,
                           "<p><a class=\"caution\" href=\"#warnings\">%zu warning%s</a></p>\n",
                           warnings, ilap_plural(warnings));
    ilap_buffer_puts(&page.text, "</header>\n");
    add_plots(&page.text, result);
    add_sample_plots(&page.text, result);
    ilap_buffer_printf(&page.text, "<section><h2>The %s</h2>\n",
                       ilap_get(result, "jobs") ? "jobs" : "figures");
    ilap_view_of(result)->tables(&page, result, false);
    ilap_buffer_puts(&page.text, "</section>\n");
    ILAP_EACH_JSON (job, ilap_get(result, "jobs")) say_job(&page, job, with_links);
    if (problems.text.size)
        ilap_buffer_printf(
            &page.text,
            "<section id=\"warnings\" class=\"problems\"><h2>Warnings</h2>\n%s</section>\n",
            problems.text.data);
    if (ilap_get(result, "variants")) say_what_ran(&page, result);
    if (ilap_get(result, "command"))
        ilap_buffer_printf(&page.text, "<section><h2>To repeat it</h2><pre>%s</pre></section>\n",
                           ilap_html(arena, ilap_get_text(result, "command")));
    static const char *const signature[] = {"created", "host.name", "host.os"};
    ilap_buffer_printf(&page.text, "<footer>inferlap %s",
                       ilap_html(arena, ilap_get_text(result, "inferlap")));
    for (size_t i = 0; i < ILAP_COUNT(signature); i++)
        if (ilap_get(result, signature[i]))
            ilap_buffer_printf(&page.text, " · %s",
                               ilap_html(arena, ilap_get_text(result, signature[i])));
    ilap_buffer_puts(&page.text, "</footer>\n</main></body></html>\n");
    *out = page.text;
}

void ilap_report_html(ilap_buffer *out, const json_t *result) { write_page(out, result, false); }

void ilap_report_index(ilap_buffer *out, const json_t *suite) { write_page(out, suite, true); }
