#include "render/text/trace.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "render/text/phrases.h"
#include "render/text/view.h"
#include "result/json.h"

/* Past this, each block shows its first calls, and one span for the rest. */
enum { MOST_CALLS = 200000 };
void ilap_trace_event(const ilap_tracer *t, double track, const char *category, const char *name,
                      double start_ns, double ns, json_t *arguments) {
    json_t *details =
        json_pack("{s:s, s:s, s:o*}", "name", name ? name : "", "cat", category, "args", arguments);
    char *text = json_dumps(details, 0);
    ilap_buffer_printf(t->out, ",\n{\"pid\": %zu, \"tid\": %.0f, \"ts\": %.3f, ", t->process, track,
                       start_ns / ILAP_US);
    if (ilap_equal(category, "__metadata"))
        ilap_buffer_puts(t->out, "\"ph\": \"M\", ");
    else if (isnan(ns))
        ilap_buffer_puts(t->out, "\"ph\": \"i\", ");
    else
        ilap_buffer_printf(t->out, "\"ph\": \"X\", \"dur\": %.3f, ", ns / ILAP_US);
    ilap_buffer_puts(t->out, text ? text + 1 : "\"name\": \"\"}");
    free(text);
    json_decref(details);
}

static void name_something(const ilap_tracer *t, const char *what, double track, const char *name) {
    ilap_trace_event(t, track, "__metadata", what, 0, NAN, json_pack("{s:s}", "name", name));
}

void ilap_name_track(const ilap_tracer *t, double track, const char *name) {
    name_something(t, "thread_name", track, name);
}

void ilap_trace_phases(const ilap_tracer *t, double track, const ilap_moments *phases,
                       double call_start_ns) {
    ILAP_EACH (phase, phases)
        ilap_trace_event(t, phase->thread > 0 ? ILAP_OTHER_THREADS + phase->thread : track, "phase",
                         phase->name, call_start_ns + phase->start_ns, phase->ns, NULL);
}

/* Only a block's start is recorded, so its calls are laid end to end. Returns its end. */
static double add_block(const ilap_tracer *t, const ilap_block *block, size_t launch,
                        double now_ns) {
    double rest_ns = 0;
    now_ns = fmax(block->start_ns, now_ns);
    ILAP_EACH (sample, &block->samples_ns) {
        if (ILAP_INDEX(sample, &block->samples_ns) >= t->calls_per_block) {
            rest_ns += *sample;
            continue;
        }
        ilap_trace_event(t, ILAP_CALLS_TRACK, "call", "call", now_ns, *sample,
                         json_pack("{s:I, s:o*}", "launch", (json_int_t)launch + 1, "steps",
                                   block->steps > 0 ? ilap_json_number(block->steps) : NULL));
        if (!ILAP_INDEX(sample, &block->samples_ns))
            ilap_trace_phases(t, ILAP_CALLS_TRACK, &block->first_call, now_ns);
        now_ns += *sample;
    }
    if (rest_ns > 0)
        ilap_trace_event(t, ILAP_CALLS_TRACK, "calls", "more calls", now_ns, rest_ns, NULL);
    now_ns += rest_ns;
    ILAP_EACH (sample, &block->after_ns) {
        double pause_ns = ILAP_INDEX(sample, &block->after_ns) ? 0 : fmax(block->pause_ns, 0);
        if (pause_ns > 0)
            ilap_trace_event(t, ILAP_CALLS_TRACK, "pause", "pause", now_ns, pause_ns, NULL);
        ilap_trace_event(t, ILAP_CALLS_TRACK, "call", "call after the pause", now_ns + pause_ns,
                         *sample, NULL);
        now_ns += pause_ns + *sample;
    }
    return now_ns;
}

void ilap_report_trace(ilap_buffer *out, const ilap_result *result) {
    size_t blocks = 1;
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (launch, &variant->launches)
            blocks += launch->blocks.count + launch->other_blocks.count;
    ilap_buffer_puts(out, "{\"traceEvents\": [{\"ph\": \"M\", \"pid\": 0, \"name\": "
                          "\"process_name\", \"args\": {\"name\": \"inferlap\"}}");
    ILAP_EACH (variant, &result->variants) {
        ilap_tracer t = {out, ILAP_INDEX(variant, &result->variants) + 1,
                         ILAP_MAX(MOST_CALLS / blocks, 1)};
        double end_ns = 0;
        name_something(&t, "process_name", 0, ilap_phrase_label(out->arena, variant));
        ilap_name_track(&t, ILAP_CALLS_TRACK, "timed calls");
        ILAP_EACH (launch, &variant->launches) {
            ILAP_EACH (block, &launch->other_blocks)
                add_block(&t, block, ILAP_INDEX(launch, &variant->launches), 0);
            ILAP_EACH (block, &launch->blocks)
                end_ns = add_block(&t, block, ILAP_INDEX(launch, &variant->launches), end_ns);
        }
        if (ilap_view_of(result)->trace) ilap_view_of(result)->trace(&t, variant);
    }
    ilap_buffer_puts(out, "]}\n");
}
