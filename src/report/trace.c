#include "report/trace.h"

#include "base/text.h"
#include "base/units.h"
#include "report/phrases.h"
#include "result/json.h"

#include <math.h>
#include <stdlib.h>

/* Past this, each block shows its first calls, and one span for the rest. */
enum { MOST_CALLS = 200000 };
enum { CALLS_TRACK = 1, PROFILE_TRACK, OTHER_THREADS };

typedef struct {
    ilap_buffer *out;
    size_t process, calls_per_block;
} tracer;

/* Takes over `arguments`, which may be NULL. A length that is NaN makes it an instant. */
static void add_event(const tracer *t, double track, const char *category, const char *name,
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

static void name_track(const tracer *t, const char *what, double track, const char *name) {
    add_event(t, track, "__metadata", what, 0, NAN, json_pack("{s:s}", "name", name));
}

static void add_phases(const tracer *t, double track, const json_t *phases, double call_start_ns) {
    ILAP_EACH_JSON (phase, phases)
        add_event(
            t, ilap_get(phase, "thread") ? OTHER_THREADS + ilap_get_number(phase, "thread") : track,
            "phase", ilap_get_text(phase, "name"),
            call_start_ns + ilap_get_number(phase, "start_ns"), ilap_get_number(phase, "ns"), NULL);
}

/* Only a block's start is recorded, so its calls are laid end to end. Returns its end. */
static double add_block(const tracer *t, const json_t *block, size_t launch, double now_ns) {
    double rest_ns = 0;
    now_ns = fmax(ilap_get_number(block, "start_ns"), now_ns);
    ILAP_EACH_JSON (sample, ilap_get(block, "samples_ns")) {
        if (sample_index >= t->calls_per_block) {
            rest_ns += json_number_value(sample);
            continue;
        }
        add_event(t, CALLS_TRACK, "call", "call", now_ns, json_number_value(sample),
                  json_pack("{s:I, s:O*}", "launch", (json_int_t)launch + 1, "steps",
                            ilap_get(block, "steps")));
        if (!sample_index) add_phases(t, CALLS_TRACK, ilap_get(block, "first_call"), now_ns);
        now_ns += json_number_value(sample);
    }
    if (rest_ns > 0) add_event(t, CALLS_TRACK, "calls", "more calls", now_ns, rest_ns, NULL);
    now_ns += rest_ns;
    ILAP_EACH_JSON (sample, ilap_get(block, "after_ns")) {
        double pause_ns = sample_index ? 0 : json_number_value(ilap_get(block, "pause_ns"));
        if (pause_ns > 0) add_event(t, CALLS_TRACK, "pause", "pause", now_ns, pause_ns, NULL);
        add_event(t, CALLS_TRACK, "call", "call after the pause", now_ns + pause_ns,
                  json_number_value(sample), NULL);
        now_ns += pause_ns + json_number_value(sample);
    }
    return now_ns;
}

static void add_profile(const tracer *t, const json_t *profile) {
    const json_t *call = ilap_get(profile, "call"), *nodes = ilap_get(profile, "nodes");
    double start_ns = ilap_get_number(call, "start_ns"), first_ns = 0;
    if (!call) return;
    name_track(t, "thread_name", PROFILE_TRACK, "a profiled call");
    add_event(t, PROFILE_TRACK, "call", "profiled call", start_ns, ilap_get_number(call, "ns"),
              NULL);
    add_phases(t, PROFILE_TRACK, ilap_get(call, "phases"), start_ns);
    /* The runtime's clock starts inside the first phase. */
    first_ns = json_number_value(ilap_get(json_array_get(ilap_get(call, "phases"), 0), "start_ns"));
    ILAP_EACH_JSON (run, ilap_get(call, "nodes")) {
        const json_t *node = json_array_get(
            nodes, (size_t)fmin(ilap_get_number(run, "node"), (double)json_array_size(nodes)));
        add_event(t, PROFILE_TRACK, "operator", ilap_get_text(node, "op"),
                  start_ns + first_ns + ilap_get_number(run, "start_ns"),
                  ilap_get_number(run, "ns"),
                  json_pack("{s:O*, s:O*, s:O*}", "node", ilap_get(node, "name"), "device",
                            ilap_get(node, "device"), "outputs", ilap_get(node, "outputs")));
    }
}

void ilap_report_trace(ilap_buffer *out, const json_t *result) {
    size_t blocks = 1;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        ILAP_EACH_JSON (launch, ilap_get(variant, "launches"))
            blocks += json_array_size(ilap_get(launch, "blocks")) +
                      json_array_size(ilap_get(launch, "other_blocks"));
    ilap_buffer_puts(out, "{\"traceEvents\": [{\"ph\": \"M\", \"pid\": 0, \"name\": "
                          "\"process_name\", \"args\": {\"name\": \"inferlap\"}}");
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        tracer t = {out, variant_index + 1, ILAP_MAX(MOST_CALLS / blocks, 1)};
        double end_ns = 0;
        name_track(&t, "process_name", 0, ilap_phrase_label(out->arena, variant));
        name_track(&t, "thread_name", CALLS_TRACK, "timed calls");
        ILAP_EACH_JSON (launch, ilap_get(variant, "launches")) {
            ILAP_EACH_JSON (block, ilap_get(launch, "other_blocks"))
                add_block(&t, block, launch_index, 0);
            ILAP_EACH_JSON (block, ilap_get(launch, "blocks"))
                end_ns = add_block(&t, block, launch_index, end_ns);
        }
        add_profile(&t, ilap_get(variant, "profile"));
    }
    ilap_buffer_puts(out, "]}\n");
}
