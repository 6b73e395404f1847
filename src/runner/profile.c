#include "runner/profile.h"

#include "base/text.h"
#include "base/units.h"
#include "platform/signals.h"
#include "result/json.h"
#include "stats/summary.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_SHOWN_RUNS = 20000 };

typedef struct {
    ilap_arena *arena, scratch;
    ilap_profile *profile;
    json_t *known; /* each node's index, by its op and name */
    ilap_profiled_launch launch;
    double weight;                  /* of one call */
    ILAP_LIST(ilap_node_run) outer; /* this call's runs that no later one has held so far */
    const char *last_device;
    bool is_shown;
} reader;

const char *ilap_provider_device(ilap_arena *arena, const char *provider) {
    const char *suffix = strstr(provider, "ExecutionProvider");
    return ilap_lowercase(arena, suffix ? ilap_strndup(arena, provider, (size_t)(suffix - provider))
                                        : provider);
}

/* ONNX Runtime gives [{"float": [1, 128]}, ...], and our own timelines the text itself. */
static const char *describe_tensors(ilap_arena *arena, const json_t *tensors) {
    ilap_buffer text = {.arena = arena};
    if (json_is_string(tensors)) ilap_buffer_puts(&text, json_string_value(tensors));
    ILAP_EACH_JSON (tensor, tensors) {
        void *only = json_object_iter(tensor);
        if (!only) continue;
        ilap_buffer_separate(&text, ", ");
        ilap_buffer_printf(&text, "%s[", json_object_iter_key(only));
        ILAP_EACH_JSON (size, json_object_iter_value(only))
            ilap_buffer_printf(&text, "%s%.0f", size_index ? "," : "", json_number_value(size));
        ilap_buffer_puts(&text, "]");
    }
    return text.size ? text.data : NULL;
}

static void index_node(reader *r, size_t index) {
    const ilap_profiled_node *node = &r->profile->nodes.items[index];
    ilap_set_number(r->known,
                    ilap_format(&r->scratch, "%s %s %s", node->op, node->device, node->name),
                    (double)index);
    while (r->launch.node_ns.count <= index) ILAP_PUSH(r->arena, &r->launch.node_ns, 0);
}

/* False if the event is no node's. */
static bool find_node(reader *r, const json_t *event, size_t *index) {
    ilap_arena arena = {0};
    bool is_ours = ilap_is(event, "cat", "node");
    const char *name = ilap_get_text(event, is_ours ? "args.tensor" : "name"),
               *op = ilap_get_text(event, is_ours ? "name" : "args.op_name"),
               *device = ilap_get_text(event, is_ours ? "args.device" : "args.provider");
    if (!name || !op || !device || (!is_ours && !ilap_ends_with(name, ILAP_KERNEL_SUFFIX)))
        return false;
    if (!is_ours) {
        name = ilap_strndup(&arena, name, strlen(name) - strlen(ILAP_KERNEL_SUFFIX));
        device = ilap_provider_device(&arena, device);
    }
    const json_t *known =
        json_object_get(r->known, ilap_format(&arena, "%s %s %s", op, device, name));
    *index = known ? (size_t)json_integer_value(known) : r->profile->nodes.count;
    if (!known) {
        ILAP_PUSH(
            r->arena, &r->profile->nodes,
            {ilap_strdup(r->arena, name), ilap_strdup(r->arena, op), ilap_strdup(r->arena, device),
             describe_tensors(r->arena,
                              ilap_get(event, is_ours ? "args.inputs" : "args.input_type_shape")),
             describe_tensors(
                 r->arena, ilap_get(event, is_ours ? "args.outputs" : "args.output_type_shape"))});
        index_node(r, *index);
    }
    ilap_arena_free(&arena);
    return true;
}

static void add_run(reader *r, const json_t *event) {
    ilap_node_run run = {0, json_number_value(ilap_get(event, "ts")) * ILAP_US,
                         json_number_value(ilap_get(event, "dur")) * ILAP_US};
    if (!find_node(r, event, &run.node)) return;
    /* An event comes as its node ends, so the body of a Loop or an If has come before it. */
    double own_ns = run.ns;
    while (r->outer.count && r->outer.items[r->outer.count - 1].start_ns >= run.start_ns)
        own_ns -= r->outer.items[--r->outer.count].ns;
    ILAP_PUSH(&r->scratch, &r->outer, run);

    ilap_profiled_node *node = &r->profile->nodes.items[run.node];
    node->count += r->weight;
    r->launch.node_ns.items[run.node] += fmax(own_ns, 0) * r->weight;
    if (r->last_device && !ilap_equal(r->last_device, node->device)) {
        node->crossings += r->weight;
        node->crossed_from = r->last_device;
    }
    r->last_device = node->device;
    if (r->is_shown && r->profile->shown_runs.count < MOST_SHOWN_RUNS)
        ILAP_PUSH(r->arena, &r->profile->shown_runs, run);
}

static void end_call(reader *r, const json_t *event, const ilap_block *block) {
    if (r->is_shown) {
        r->profile->shown_block = *block;
        ILAP_EACH (run, &r->profile->shown_runs)
            run->start_ns -= json_number_value(ilap_get(event, "ts")) * ILAP_US;
    }
    r->launch.calls++;
    r->launch.call_ns += block->samples_ns.items[0] * r->weight;
    r->outer.count = 0;
    r->last_device = NULL;
    r->is_shown = false;
}

typedef ILAP_LIST(const ilap_block *) blocks;

static blocks middle_half(ilap_arena *arena, const ilap_launch_record *launch) {
    ilap_numbers sorted = {0};
    blocks chosen = {0};
    ILAP_EACH (block, &launch->blocks) ILAP_PUSH(arena, &sorted, block->samples_ns.items[0]);
    ilap_sort(sorted.items, sorted.count);
    size_t cut = (sorted.count + 1) / 4;
    ILAP_EACH (block, &launch->blocks)
        if (sorted.items && block->samples_ns.items[0] >= sorted.items[cut] &&
            block->samples_ns.items[0] <= sorted.items[sorted.count - 1 - cut])
            ILAP_PUSH(arena, &chosen, block);
    return chosen;
}

/* The lines of calls that are not wanted, warm-ups among them, are not even parsed. */
static void read_lines(reader *r, FILE *file, const blocks *wanted) {
    char *line = NULL;
    size_t capacity = 0, call = 0;
    while (r->launch.calls < wanted->count && !ilap_interrupted() &&
           getline(&line, &capacity, file) > 0) {
        const ilap_block *block = wanted->items[r->launch.calls];
        const char *start = strchr(line, '{');
        bool ends_call = strstr(line, "\"cat\": \"call\"") ||
                         (strstr(line, "\"model_run\"") && strstr(line, "\"Session\""));
        json_t *event =
            start && call == block->calls_before
                ? json_loads(start, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, NULL)
                : NULL;
        if (event && ends_call) end_call(r, event, block);
        if (event && !ends_call) add_run(r, event);
        json_decref(event);
        call += ends_call;
    }
    free(line);
}

bool ilap_read_profile(ilap_arena *arena, const char *path, const ilap_launch_record *launch,
                       ilap_profile *profile, ilap_error *error) {
    FILE *file = fopen(path, "re");
    if (!file) return ILAP_FAIL(error, "cannot read the profile: %s", strerror(errno));
    reader r = {.arena = arena,
                .profile = profile,
                .known = json_object(),
                .is_shown = !profile->launches.count};
    blocks wanted = middle_half(&r.scratch, launch);
    r.weight = 1 / (double)wanted.count;
    for (size_t i = 0; i < profile->nodes.count; i++) index_node(&r, i);
    read_lines(&r, file, &wanted);
    fclose(file);
    json_decref(r.known);
    ilap_arena_free(&r.scratch);
    if (r.launch.calls < wanted.count) {
        ilap_error_set(error, "the runtime's profile ends before the calls that were timed");
        return ILAP_HINT(error, "ONNX Runtime stops at a million events, and a full disk cuts the "
                                "file. Try --warmup 1 --runs 3.");
    }
    for (size_t i = 0; i < r.launch.node_ns.count; i++)
        profile->nodes.items[i].ns += r.launch.node_ns.items[i];
    ILAP_PUSH(arena, &profile->launches, r.launch);
    return true;
}
