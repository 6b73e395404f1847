#include "render/text/problems.h"

#include <stdint.h>

#include "core/base/text.h"

static void say_labelled(ilap_page *page, ilap_style style, const char *label, const char *text) {
    ilap_strings lines = ilap_split(page->text.arena, text, '\n');
    ilap_say_label(page, style, label);
    ILAP_EACH (line, &lines) {
        page->stays_whole = page->is_log && style != ILAP_CAUTION;
        ILAP_SAY_LINE(page, ILAP_PLAIN, "%s%s", line == lines.items ? "" : "  ", *line);
    }
}

static void say_hint(ilap_page *page, const char *hint) {
    if (hint && *hint) say_labelled(page, ILAP_BOLD, "hint", hint);
}

void ilap_say_error(ilap_page *page, const char *message, const char *hint) {
    say_labelled(page, ILAP_BAD, "error", message);
    say_hint(page, hint);
}

void ilap_say_warning(ilap_page *page, const char *message) {
    say_labelled(page, ILAP_CAUTION, "warning", message);
}

/* A sweep can earn the same warning for every variant, but each skipped file is news. */
static size_t most_alike(const ilap_page *page, const char *code) {
    enum { MOST_ALIKE = 4, MOST_FILES = 20 };
    return page->verbose ? SIZE_MAX : ilap_equal(code, "skipped_file") ? MOST_FILES : MOST_ALIKE;
}
static void say_warnings(ilap_page *page, const ilap_result *result) {

    ILAP_LIST(struct {
        const char *code;
        size_t count;
        size_t most;
    }) kinds = {0};
    ILAP_EACH (warning, &result->warnings) {
        size_t i = 0;
        while (i < kinds.count && !ilap_equal(kinds.items[i].code, warning->code)) i++;
        if (i == kinds.count)
            ILAP_PUSH(page->text.arena, &kinds,
                      {warning->code, 0, most_alike(page, warning->code)});
        if (kinds.items[i].count++ < kinds.items[i].most) ilap_say_warning(page, warning->message);
    }
    ILAP_EACH (kind, &kinds)
        if (kind->count > kind->most)
            ilap_say_warning(page,
                             ilap_format(page->text.arena, "%s has %zu more of the kind '%s'.",
                                         page->markup ? "--json" : "--verbose",
                                         kind->count - kind->most, kind->code));
}

void ilap_report_problems(ilap_page *page, const ilap_result *result) {
    /* A page says these under each job. */
    ILAP_EACH (job, &result->jobs) {
        if (page->markup || !job->result) continue;
        ilap_page own = *page;
        own.text = (ilap_buffer){.arena = page->text.arena};
        ilap_report_problems(&own, job->result);
        if (!own.text.size || result->dry_run) continue;
        ILAP_SAY_LINE(page, ILAP_DIM, "in %s:", job->name);
        ilap_buffer_puts(&page->text, own.text.data);
    }
    say_warnings(page, result);
    ILAP_EACH (variant, &result->variants) {
        const char *capture = variant->capture_error, *profile = variant->profile_error,
                   *error = capture   ? capture
                            : profile ? profile
                                      : variant->error;
        if (!error) continue;
        ilap_say_error(page,
                       ilap_format(page->text.arena, "%s: %s%s", variant->name,
                                   capture   ? "the capture failed: "
                                   : profile ? "the profile failed: "
                                             : "",
                                   error),
                       NULL);
        ILAP_EACH (line, &variant->log) {
            page->stays_whole = page->is_log;
            page->hanging = 2;
            ILAP_SAY_LINE(page, ILAP_DIM, "  | %s", *line);
        }
        say_hint(page, variant->hint);
    }
}
