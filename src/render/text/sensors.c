#include "render/text/sensors.h"

#include "core/base/groups.h"
#include "core/base/text.h"
#include "measures/sensed.h"

/* Where calls take less than this of a window, what lies between them is worth a word. */
#define MOSTLY_CALLS 0.8

typedef const char *describer(ilap_arena *arena, const ilap_variant_result *variant,
                              const char *topic);

/* One line for each different text, which names its variants unless it is true of them all. */
static void say_grouped(ilap_page *page, const ilap_result *result, const char *topic,
                        describer *describe) {
    ilap_arena *arena = page->text.arena;
    ilap_groups groups = {0};
    size_t sound = 0;
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_variant_is_ok(variant)) continue;
        sound++;
        ilap_add_to_group(arena, &groups, describe(arena, variant, topic), variant->name);
    }
    ILAP_EACH (group, &groups) {
        ilap_say_label(
            page, ILAP_DIM,
            group->names.count < sound
                ? ilap_format(arena, "%s of %s", topic, ilap_join(arena, &group->names, ", "))
                : topic);
        ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", group->text);
    }
}

static const char *describe_copies(ilap_arena *arena, const ilap_variant_result *variant,
                                   const char *topic) {
    static const char *const sentences[][2] = {
        {"both", "inputs and outputs cross to and from the device within each timed call"},
        {"inputs", "inputs cross to the device within each timed call, and outputs stay there"},
        {"outputs", "outputs cross from the device within each timed call, and inputs lie there"},
        {"none", "inputs and outputs stay on the device, so no copy is timed"}};
    const char *kind = ilap_find_note(&variant->notes, topic),
               *flag = ilap_find_note(&variant->notes, "copies_flag");
    for (size_t i = 0; i < ILAP_COUNT(sentences); i++)
        if (ilap_equal(kind, sentences[i][0]))
            return flag ? ilap_format(arena, "%s (change with %s)", sentences[i][1], flag)
                        : sentences[i][1];
    return NULL;
}

void ilap_say_copies(ilap_page *page, const ilap_result *result) {
    say_grouped(page, result, "copies", describe_copies);
}

static void describe_energy(ilap_buffer *text, const ilap_variant_result *variant,
                            const ilap_sensor_record *sensor) {
    double calls_ns = 0, span_ns = 0;
    ILAP_EACH (launch, &variant->launches)
        ILAP_EACH (window, &launch->sensor_windows) {
            calls_ns += window->joules > 0 ? window->calls_ns : 0;
            span_ns += window->joules > 0 ? window->span_ns : 0;
        }
    ilap_buffer_printf(text, "all that is drawn during a call by %s", sensor->covers);
    if (sensor->leaves_out) ilap_buffer_printf(text, ", and not %s", sensor->leaves_out);
    if (sensor->may_miss)
        ilap_buffer_printf(text, "; %s counts only if it is part of that chip", sensor->may_miss);
    if (calls_ns < MOSTLY_CALLS * span_ns)
        ilap_buffer_puts(text, "; and what resetting and binding draw above idle");
}

static const char *describe_cover(ilap_arena *arena, const ilap_variant_result *variant,
                                  const char *name) {
    const ilap_sensor_record *sensor = ilap_find_sensor(&variant->sensors, name);
    ilap_buffer text = {.arena = arena};
    if (!sensor || !sensor->covers) return NULL;
    if (ilap_equal(name, ILAP_ENERGY_SENSOR))
        describe_energy(&text, variant, sensor);
    else
        ilap_buffer_puts(&text, sensor->covers);
    double calls = ilap_count_sensed_calls(variant, name), steps = ilap_timed_steps(variant);
    if (ilap_met_only_some_requests(variant, calls))
        ilap_buffer_printf(&text, "; from %.0f calls, so only a part of the requests", calls);
    if (steps > 0 && !ilap_equal(name, ILAP_GPU_SENSOR))
        ilap_buffer_printf(&text, "; at %.0f steps", steps);
    return ilap_buffer_text(&text);
}

void ilap_say_sensors(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings asked = ilap_list_asked_measures(arena, result), sensors = {0};
    ILAP_EACH (name, &asked) {
        ilap_measure measure;
        ilap_error ignored;
        if (ilap_find_measure(arena, *name, &measure, &ignored) && measure.sensor)
            ilap_push_unique(arena, &sensors, measure.sensor);
    }
    if (sensors.count && result->variants.count) ilap_end_line(page);
    ILAP_EACH (sensor, &sensors) say_grouped(page, result, *sensor, describe_cover);
}
