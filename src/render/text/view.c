#include "render/text/view.h"

#include "render/text/captures.h"
#include "render/text/conditions.h"
#include "render/text/gate.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"
#include "render/text/sensors.h"
#include "render/text/sweep.h"

const ilap_view *ilap_view_of(const ilap_result *result) {
    return result->kind ? result->kind->view : NULL;
}

const char *ilap_phrase_title(ilap_arena *arena, const ilap_result *result) {
    const ilap_variant_result *variants = result->variants.items;
    const char *title = ilap_view_of(result)->title;
    size_t count = result->variants.count;
    if (result->name) return ilap_format(arena, "%s: %s", title, result->name);
    const char *model = ilap_find_sweep(arena, result).model;
    if (model) return ilap_format(arena, "%s: %s, in a sweep of %zu", title, model, count);
    if (count < 2) return count ? ilap_format(arena, "%s: %s", title, variants[0].name) : title;
    return ilap_format(arena, "%s: %s and %s", title, variants[0].name,
                       count == 2 ? variants[1].name : ilap_format(arena, "%zu more", count - 1));
}

/* A table has the cause, and stderr all that is known. */
static void say_failures(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings names = {0};
    ILAP_EACH (variant, &result->variants) {
        if (ilap_variant_is_ok(variant)) continue;
        ILAP_PUSH(arena, &names, variant->name);
        if (!page->markup) continue;
        ilap_say(page, ILAP_PLAIN, "%s: ", variant->name);
        ILAP_SAY_LINE(page, ILAP_BAD, "%s", ilap_phrase_failure(arena, variant));
    }
    if (names.count && !page->markup)
        ILAP_SAY_LINE(page, ILAP_BAD, "%s could not be measured.", ilap_phrase_few(arena, &names));
}

static bool is_gate_told(const ilap_page *page, const ilap_result *result) {
    const ilap_view *view = ilap_view_of(result);
    return !page->verbose && view->summary_tells_gate && view->summary_tells_gate(result);
}

static void say_answer(ilap_page *page, const ilap_result *result) {
    const ilap_view *view = ilap_view_of(result);
    if (!view->summary_precedes_gate && !is_gate_told(page, result)) ilap_say_gate(page, result);
    if (view->summary) view->summary(page, result);
    say_failures(page, result);
    if (!view->summary_precedes_gate) return;
    ilap_end_line(page);
    ilap_say_gate(page, result);
}

void ilap_say_verdict(ilap_page *page, const ilap_result *result) {
    say_answer(page, result);
    if (!is_gate_told(page, result)) ilap_say_limits(page, result);
    if (page->markup) ilap_say_hint(page);
}

void ilap_say_tables(ilap_page *page, const ilap_result *result) {
    ilap_view_of(result)->tables(page, result);
    ilap_say_asked_measures(page, result);
    ilap_say_sensors(page, result);
    if (page->markup) ilap_say_hint(page);
}

void ilap_report_terminal(ilap_page *page, const ilap_result *result) {
    ilap_say_verdict(page, result);
    ilap_end_line(page);
    ilap_say_tables(page, result);
    ilap_end_line(page);
    if (result->variants.items) ilap_say_conditions(page, result);
    ilap_say_hint(page);
    ilap_say_captures(page, result);
    ilap_end_page(page);
}
