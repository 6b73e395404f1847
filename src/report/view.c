#include "report/view.h"

#include "report/captures.h"
#include "report/devices.h"
#include "report/diff.h"
#include "report/dispatch.h"
#include "report/gate.h"
#include "report/heading.h"
#include "report/idle.h"
#include "report/operators.h"
#include "report/phases.h"
#include "report/phrases.h"
#include "report/suite.h"
#include "report/summary.h"
#include "report/table.h"
#include "result/json.h"

const ilap_view *ilap_view_of(const json_t *result) {
    static const ilap_view views[] = {
        {"run", "Latency", ilap_say_run_tables, ilap_say_summary},
        {"idle", "Latency after idle", ilap_say_idle_tables, ilap_say_idle_summary},
        {"phases", "Phases", ilap_say_phase_tables, ilap_say_phase_summary},
        {"profile", "Operators", ilap_say_operator_tables, ilap_say_operator_summary},
        {"dispatch", "Dispatch cost", ilap_say_dispatch_tables, ilap_say_dispatch_summary},
        {"devices", "Devices", ilap_say_devices, NULL},
        {"suite", "Suite", ilap_say_suite_tables, ilap_say_suite_summary},
        {"diff", "Old against new", ilap_say_diff_tables, ilap_say_diff_summary},
    };
    for (size_t i = 0; i < ILAP_COUNT(views); i++)
        if (ilap_is(result, "experiment", views[i].experiment)) return &views[i];
    return NULL;
}

const char *ilap_phrase_title(ilap_arena *arena, const json_t *result) {
    const json_t *variants = ilap_get(result, "variants");
    const char *title = ilap_view_of(result)->title,
               *first = ilap_get_text(json_array_get(variants, 0), "name");
    size_t count = json_array_size(variants);
    if (ilap_get(result, "name"))
        return ilap_format(arena, "%s: %s", title, ilap_get_text(result, "name"));
    if (count < 2) return count ? ilap_format(arena, "%s: %s", title, first) : title;
    return ilap_format(arena, "%s: %s and %s", title, first,
                       count == 2 ? ilap_get_text(json_array_get(variants, 1), "name")
                                  : ilap_format(arena, "%zu more", count - 1));
}

void ilap_say_verdict(ilap_page *page, const json_t *result) {
    ilap_say_gate(page, result);

    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        if (ilap_variant_is_ok(variant)) continue;
        ilap_say(page, ILAP_PLAIN, "%s: ", ilap_get_text(variant, "name"));
        ilap_say(page, ILAP_BAD, "%s", ilap_phrase_failure(page->text.arena, variant));
        ilap_end_line(page);
    }
    if (ilap_view_of(result)->summary) ilap_view_of(result)->summary(page, result);
}

void ilap_report_terminal(ilap_page *page, const json_t *result, bool verbose) {
    const ilap_view *view = ilap_view_of(result);
    ilap_page ending = {.text.arena = page->text.arena, .color = page->color};
    if (ilap_get(result, "variants")) ilap_say_heading(page, result, verbose);
    view->tables(page, result, verbose);
    if (view->summary) view->summary(&ending, result);
    ilap_say_gate(&ending, result);
    if (ending.text.size) ilap_buffer_printf(&page->text, "\n%s", ending.text.data);
    ilap_say_captures(page, result);
}
