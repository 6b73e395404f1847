#include "render/text/view.h"

#include "render/text/captures.h"
#include "render/text/gate.h"
#include "render/text/heading.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"
#include "render/text/sensors.h"

const ilap_view *ilap_view_of(const ilap_result *result) {
    return result->kind ? result->kind->view : NULL;
}

const char *ilap_phrase_title(ilap_arena *arena, const ilap_result *result) {
    const ilap_variant_result *variants = result->variants.items;
    const char *title = ilap_view_of(result)->title;
    size_t count = result->variants.count;
    if (result->name) return ilap_format(arena, "%s: %s", title, result->name);
    if (count < 2) return count ? ilap_format(arena, "%s: %s", title, variants[0].name) : title;
    return ilap_format(arena, "%s: %s and %s", title, variants[0].name,
                       count == 2 ? variants[1].name : ilap_format(arena, "%zu more", count - 1));
}

void ilap_say_verdict(ilap_page *page, const ilap_result *result) {
    const ilap_view *view = ilap_view_of(result);
    if (view->answers_first) view->summary(page, result);
    if (view->answers_first) ilap_end_line(page);
    ilap_say_gate(page, result);
    ILAP_EACH (variant, &result->variants) {
        if (ilap_variant_is_ok(variant)) continue;
        ilap_say(page, ILAP_PLAIN, "%s: ", variant->name);
        ILAP_SAY_LINE(page, ILAP_BAD, "%s", ilap_phrase_failure(page->text.arena, variant));
    }
    if (view->summary && !view->answers_first) view->summary(page, result);
}

void ilap_say_tables(ilap_page *page, const ilap_result *result, bool verbose) {
    ilap_view_of(result)->tables(page, result, verbose);
    ilap_say_asked_measures(page, result);
    ilap_say_sensors(page, result);
}

void ilap_report_terminal(ilap_page *page, const ilap_result *result, bool verbose) {
    const ilap_view *view = ilap_view_of(result);
    ilap_page ending = {.text.arena = page->text.arena, .color = page->color};
    if (view->answers_first) {
        view->summary(page, result);
        ilap_end_line(page);
    }
    if (result->variants.items) ilap_say_heading(page, result, verbose);
    ilap_say_tables(page, result, verbose);
    if (view->summary && !view->answers_first) view->summary(&ending, result);
    ilap_say_gate(&ending, result);
    if (ending.text.size)
        ilap_buffer_printf(&page->text, "\n%s", ending.text.data + (*ending.text.data == '\n'));
    ilap_say_captures(page, result);
}
