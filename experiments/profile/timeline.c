#include "experiments/profile/timeline.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/signals.h"
#include "core/stats/summary.h"
#include "measuring/runner/timeline.h"
#include "result/json.h"

enum { MOST_SHOWN_RUNS = 20000 };

typedef struct {
    ilap_arena *arena, scratch;
    const ilap_timeline_format *format;
    ilap_timeline_totals *totals;
    json_t *known; /* each node's index, by its op and name */
    ilap_profiled_launch launch;
    ilap_numbers node_ns;           /* in this launch */
    double weight;                  /* of one call */
    ILAP_LIST(ilap_node_run) outer; /* this call's runs that no later one has held so far */
    const char *last_device;
    bool is_shown;
} reader;

static bool ends_call(const char *line) { return strstr(line, "\"cat\": \"call\""); }

static bool read_node(ilap_arena *arena, const json_t *event, ilap_timeline_node *node) {
    const json_t *details = json_object_get(event, "args");
    (void)arena;
    *node = (ilap_timeline_node){
        ilap_json_text_at(details, "tensor"), ilap_json_text_at(event, "name"),
        ilap_json_text_at(details, "device"), ilap_json_text_at(details, "inputs"),
        ilap_json_text_at(details, "outputs")};
    return ilap_equal(ilap_json_text_at(event, "cat"), "node");
}

/* The one that adapter.h describes. */
static const ilap_timeline_format usual_format = {
    ends_call, read_node, "A full disk cuts the file. Try --warmup 1 --runs 3."};

static void index_node(reader *r, size_t index) {
    const ilap_profiled_node *node = &r->totals->nodes.items[index].node;
    ilap_json_set(r->known,
                  ilap_format(&r->scratch, "%s %s %s", node->op, node->device, node->name),
                  json_integer((json_int_t)index));
    ILAP_PUSH(&r->scratch, &r->node_ns, 0);
}

static const char *keep(const reader *r, const char *text) {
    return text && *text ? ilap_strdup(r->arena, text) : NULL;
}

/* False if the event is no node's. */
static bool find_node(reader *r, const json_t *event, size_t *index) {
    ilap_arena arena = {0};
    ilap_timeline_node node;
    bool is_node =
        r->format->read_node(&arena, event, &node) && node.name && node.op && node.device;
    const json_t *known =
        is_node ? json_object_get(r->known,
                                  ilap_format(&arena, "%s %s %s", node.op, node.device, node.name))
                : NULL;
    *index = known ? (size_t)json_integer_value(known) : r->totals->nodes.count;
    if (is_node && !known) {
        ILAP_PUSH(
            r->arena, &r->totals->nodes,
            {{ilap_strdup(r->arena, node.name), ilap_strdup(r->arena, node.op),
              ilap_strdup(r->arena, node.device), keep(r, node.inputs), keep(r, node.outputs)}});
        index_node(r, *index);
    }
    ilap_arena_free(&arena);
    return is_node;
}

static double time_at(const json_t *event, const char *key) {
    return json_number_value(json_object_get(event, key)) * ILAP_US;
}

static void add_run(reader *r, const json_t *event) {
    size_t index;
    if (!find_node(r, event, &index)) return;
    ilap_node_run run = {(double)index, time_at(event, "ts"), time_at(event, "dur")};
    /* An event comes as its node ends, so the body of a Loop or an If has come before it. */
    double own_ns = run.ns;
    while (r->outer.count && r->outer.items[r->outer.count - 1].start_ns >= run.start_ns)
        own_ns -= r->outer.items[--r->outer.count].ns;
    ILAP_PUSH(&r->scratch, &r->outer, run);
    ilap_node_total *total = &r->totals->nodes.items[index];
    total->node.count += r->weight;
    r->node_ns.items[index] += fmax(own_ns, 0) * r->weight;
    if (r->last_device && !ilap_equal(r->last_device, total->node.device)) {
        total->crossings += r->weight;
        total->crossed_from = r->last_device;
    }
    r->last_device = total->node.device;
    if (r->is_shown && r->totals->first_call.nodes.count < MOST_SHOWN_RUNS)
        ILAP_PUSH(r->arena, &r->totals->first_call.nodes, run);
}

static void end_call(reader *r, const json_t *event, const ilap_block *block) {
    if (r->is_shown) {
        ilap_profiled_call *call = &r->totals->first_call;
        call->start_ns = block->start_ns;
        call->ns = block->samples_ns.items[0];
        call->phases = block->first_call;
        ILAP_EACH (run, &call->nodes)
            *run = (ilap_node_run){run->node, round(run->start_ns - time_at(event, "ts")),
                                   round(run->ns)};
    }
    r->launch.calls++;
    r->launch.call_ns += block->samples_ns.items[0] * r->weight;
    r->outer.count = 0;
    r->last_device = NULL;
    r->is_shown = false;
}

typedef ILAP_LIST(const ilap_block *) blocks;

/* With requests it is all of them, since a slow call is then of a large request. */
static blocks middle_half(ilap_arena *arena, const ilap_launch *launch) {
    ilap_numbers sorted = {0};
    blocks chosen = {0};
    ILAP_EACH (block, &launch->blocks) ILAP_PUSH(arena, &sorted, block->samples_ns.items[0]);
    ilap_sort(sorted.items, sorted.count);
    size_t cut = launch->blocks.items->requests.count ? 0 : (sorted.count + 1) / 4;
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
    while (r->launch.calls < (double)wanted->count && !ilap_interrupted() &&
           getline(&line, &capacity, file) > 0) {
        const ilap_block *block = wanted->items[(size_t)r->launch.calls];
        const char *start = strchr(line, '{');
        bool is_end = r->format->ends_call(line);
        json_t *event =
            start && call == block->calls_before
                ? json_loads(start, JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL, NULL)
                : NULL;
        if (event && is_end) end_call(r, event, block);
        if (event && !is_end) add_run(r, event);
        json_decref(event);
        call += is_end;
    }
    free(line);
}

static void add_launch(reader *r, const ilap_launch *launch) {
    ilap_profiled_launch *added = &r->launch;
    added->call_ns = round(added->call_ns);
    ILAP_EACH (block, &launch->blocks)
        ILAP_PUSH(r->arena, &added->samples_ns, block->samples_ns.items[0]);
    ILAP_START_LIST(r->arena, &added->operators_ns);
    for (size_t i = 0; i < r->node_ns.count; i++) {
        ilap_profiled_node *node = &r->totals->nodes.items[i].node;
        size_t op = 0;
        while (op < added->operators_ns.count &&
               !ilap_equal(added->operators_ns.items[op].name, node->op))
            op++;
        if (op == added->operators_ns.count) ILAP_PUSH(r->arena, &added->operators_ns, {node->op});
        added->operators_ns.items[op].ns += round(r->node_ns.items[i]);
        node->ns += r->node_ns.items[i];
    }
    ILAP_PUSH(r->arena, &r->totals->launches, *added);
}

bool ilap_read_timeline(ilap_contender *twin, const char *path, ilap_error *error) {
    const ilap_timeline_format *own = twin->feed->variant->backend.engine->timeline_format;
    FILE *file = fopen(path, "re");
    if (!file) return ILAP_FAIL(error, "cannot read the profile: %s", strerror(errno));
    reader r = {.arena = twin->arena,
                .format = own ? own : &usual_format,
                .totals = twin->profile,
                .known = json_object()};
    blocks wanted = middle_half(&r.scratch, ilap_current_launch(twin));
    r.is_shown = !r.totals->launches.count;
    r.weight = 1 / (double)wanted.count;
    for (size_t i = 0; i < r.totals->nodes.count; i++) index_node(&r, i);
    read_lines(&r, file, &wanted);
    fclose(file);
    json_decref(r.known);
    bool is_whole = r.launch.calls == (double)wanted.count;
    if (is_whole) add_launch(&r, ilap_current_launch(twin));
    ilap_arena_free(&r.scratch);
    if (is_whole) return true;
    ilap_error_set(error, "the runtime's profile ends before the calls that were timed");
    return ILAP_HINT(error, "%s", r.format->hint_if_short);
}
