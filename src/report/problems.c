#include "report/problems.h"

#include "base/text.h"
#include "result/json.h"

static void say_labelled(ilap_page *page, ilap_style style, const char *label, const char *text) {
    ilap_strings lines = ilap_split(page->text.arena, text, '\n');
    ilap_say(page, style, "%s:", label);
    ILAP_EACH (line, &lines) {
        ilap_say(page, ILAP_PLAIN, "%s%s", line == lines.items ? " " : "  ", *line);
        ilap_end_line(page);
    }
}

static void say_hint(ilap_page *page, const char *hint) {
    if (hint && *hint) say_labelled(page, ILAP_BOLD, "hint", hint);
}

void ilap_say_error(ilap_page *page, const char *message, const char *hint) {
    say_labelled(page, ILAP_BAD, "error", message);
    say_hint(page, hint);
}

/* A sweep can earn the same warning for every variant. */
static void say_warnings(ilap_page *page, const json_t *warnings) {
    enum { MOST_ALIKE = 4 };
    json_t *counts = json_object(), *count;
    const char *code;
    ILAP_EACH_JSON (warning, warnings) {
        code = ilap_get_text(warning, "code");
        double seen = json_number_value(json_object_get(counts, code));
        ilap_set_number(counts, code, seen + 1);
        if (seen < MOST_ALIKE)
            say_labelled(page, ILAP_CAUTION, "warning", ilap_get_text(warning, "message"));
    }
    json_object_foreach (counts, code, count) {
        if (json_number_value(count) > MOST_ALIKE)
            say_labelled(page, ILAP_CAUTION, "warning",
                         ilap_format(page->text.arena, "--json has %.0f more of the kind '%s'.",
                                     json_number_value(count) - MOST_ALIKE, code));
    }
    json_decref(counts);
}

void ilap_report_problems(ilap_page *page, const json_t *result) {
    /* A page says these under each job. */
    ILAP_EACH_JSON (job, page->markup ? NULL : ilap_get(result, "jobs")) {
        ilap_page own = {.text.arena = page->text.arena, .color = page->color};
        ilap_report_problems(&own, ilap_get(job, "result"));
        if (!own.text.size || ilap_get(result, "dry_run")) continue;
        ilap_say(page, ILAP_DIM, "in %s:", ilap_get_text(job, "name"));
        ilap_end_line(page);
        ilap_buffer_puts(&page->text, own.text.data);
    }
    say_warnings(page, ilap_get(result, "warnings"));
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        const char *capture = ilap_get_text(variant, "capture_error"),
                   *profile = ilap_get_text(variant, "profile_error"),
                   *error = capture   ? capture
                            : profile ? profile
                                      : ilap_get_text(variant, "error");
        if (!error) continue;
        ilap_say_error(page,
                       ilap_format(page->text.arena, "%s: %s%s", ilap_get_text(variant, "name"),
                                   capture   ? "the capture failed: "
                                   : profile ? "the profile failed: "
                                             : "",
                                   error),
                       NULL);
        ILAP_EACH_JSON (line, ilap_get(variant, "log")) {
            ilap_say(page, ILAP_DIM, "  | %s", json_string_value(line));
            ilap_end_line(page);
        }
        say_hint(page, ilap_get_text(variant, "hint"));
    }
}
