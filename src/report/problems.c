#include "report/problems.h"

#include "base/text.h"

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

void ilap_report_problems(ilap_page *page, const json_t *result) {
    ILAP_EACH_JSON (warning, ilap_get(result, "warnings"))
        say_labelled(page, ILAP_CAUTION, "warning", ilap_get_text(warning, "message"));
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
