#include "report/csv.h"

#include "base/text.h"
#include "report/escape.h"
#include "report/phrases.h"
#include "result/json.h"

#include <string.h>

/* Columns are "HEADING=PATH", or a path that is its own heading. */
#define OF_VARIANT                                                                                 \
    "variant=name status test runtime=runtime.name version=runtime.version "                       \
    "threads=settings.threads.effective placement fallback_from=fallback.asked"
#define LATENCY                                                                                    \
    "median_ns=latency_ns.median low_ns=latency_ns.low high_ns=latency_ns.high "                   \
    "mean_ns=latency_ns.mean stddev_ns=latency_ns.stddev min_ns=latency_ns.min "                   \
    "max_ns=latency_ns.max p90_ns=latency_ns.p90 p99_ns=latency_ns.p99 calls=latency_ns.count"
#define SPEEDUP                                                                                    \
    "baseline=speedup.baseline speedup=speedup.value speedup_low=speedup.low "                     \
    "speedup_high=speedup.high verdict=speedup.verdict"

typedef struct {
    const char *experiment;
    const char *list, *columns;             /* what a row, or a run of rows, is about */
    const char *inner_list, *inner_columns; /* may be NULL */
} layout;

static const layout layouts[] = {
    {"run", "variants",
     OF_VARIANT " " LATENCY " " SPEEDUP
                " output=output.verdict cosine=output.cosine max_abs=output.max_abs load_ns "
                "first_call_ns peak_rss_bytes tokens_per_second=tokens_per_second.value "
                "first_token_ns=first_token_ns.median error"},
    {"idle", "variants", OF_VARIANT " warm_ns=latency_ns.median error", "idle.points",
     "pause_ns " LATENCY " penalty=penalty.value penalty_low=penalty.low penalty_high=penalty.high "
     "idle_cpu_ns " SPEEDUP},
    {"phases", "variants", OF_VARIANT " total_ns=latency_ns.median error", "phases",
     "phase=name kind within since median_ns min_ns p90_ns mean_ns share calls repeats start_ns "
     "end_ns overlap_ns"},
    {"profile", "variants", OF_VARIANT " call_ns=profile.call_ns error", "profile.nodes",
     "node=name operator=op device count time_ns=ns inputs outputs"},
    {"dispatch", "variants",
     OF_VARIANT
     " per_node_ns=dispatch.per_node_ns.value per_graph_ns=dispatch.per_graph_ns.value error",
     "dispatch.points",
     "steps nodes " LATENCY " submit_ns=submit_ns.median wait_ns=wait_ns.median fitted_ns"},
    {"devices", "runtimes", "runtime=name version library runtime_error=error", "providers",
     "provider=name status devices error"},
    {"suite", "jobs", "job=name experiment job_status=status host=result.host.name job_error=error",
     "result.variants", OF_VARIANT " " LATENCY " " SPEEDUP " output=output.verdict error"},
    {"diff", "comparisons", "variant=name old_name measure status unit old new " SPEEDUP " error"},
};

static const char *field(ilap_arena *arena, const json_t *owner, const char *path) {
    const json_t *value = ilap_get(owner, path);
    if (json_is_number(value)) return ilap_format(arena, "%.15g", json_number_value(value));
    if (ilap_equal(path, "placement"))
        return ilap_csv_text(arena, ilap_phrase_placement(arena, owner));
    return ilap_csv_text(arena, json_is_array(value) ? ilap_join_json(arena, value, " / ")
                                                     : json_string_value(value));
}

static void add_fields(ilap_arena *arena, ilap_strings *fields, const char *columns,
                       const json_t *owner, bool is_heading) {
    ilap_strings list = columns ? ilap_split(arena, columns, ' ') : (ilap_strings){0};
    ILAP_EACH (column, &list)
        ILAP_PUSH(arena, fields,
                  is_heading ? ilap_pair_key(arena, *column)
                             : field(arena, owner,
                                     strchr(*column, '=') ? ilap_pair_value(*column) : *column));
}

/* With no `outer`, the headings. */
static void add_row(ilap_buffer *out, const layout *l, const json_t *outer, const json_t *inner) {
    ilap_arena arena = {0};
    ilap_strings fields = {0};
    add_fields(&arena, &fields, l->columns, outer, !outer);
    add_fields(&arena, &fields, l->inner_columns, inner, !outer);
    ilap_buffer_printf(out, "%s\r\n", ilap_join(&arena, &fields, ","));
    ilap_arena_free(&arena);
}

void ilap_report_csv(ilap_buffer *out, const json_t *result) {
    ilap_buffer rows = {.arena = out->arena};
    for (const layout *l = layouts; l < layouts + ILAP_COUNT(layouts); l++) {
        if (!ilap_is(result, "experiment", l->experiment)) continue;
        add_row(&rows, l, NULL, NULL);
        ILAP_EACH_JSON (outer, ilap_get(result, l->list)) {
            const json_t *inners = l->inner_list ? ilap_get(outer, l->inner_list) : NULL;
            ILAP_EACH_JSON (inner, inners) add_row(&rows, l, outer, inner);
            if (!json_array_size(inners)) add_row(&rows, l, outer, NULL);
        }
    }
    /* Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without. */
    bool is_ascii = true;
    for (size_t i = 0; i < rows.size; i++) is_ascii &= !(rows.data[i] & 0x80);
    ilap_buffer_printf(out, "%s%s", is_ascii ? "" : "\xEF\xBB\xBF", ilap_buffer_text(&rows));
}
