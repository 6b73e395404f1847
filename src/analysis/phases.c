#include "analysis/phases.h"

#include "analysis/figures.h"
#include "result/json.h"
#include "stats/summary.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    const json_t *first; /* its entry in the first block that has it */
    ilap_numbers ns, starts_ns, ends_ns;
    double count, overlap_ns, start_ns, end_ns;
    bool on_other_thread;
    ilap_series series; /* its typical time a call, in each block */
} row;

typedef struct {
    ILAP_LIST(row) rows;
    ilap_series zeros; /* a series of the same shape, for a row that it lacks */
    double total_ns, calls;
} breakdown;

static const char *const identity[] = {"name", "kind", "since", "within"};

static row *find_row(const breakdown *b, const json_t *entry) {
    ILAP_EACH (r, &b->rows) {
        bool same = true;
        for (size_t i = 0; same && i < ILAP_COUNT(identity); i++) {
            const json_t *own = ilap_get(r->first, identity[i]),
                         *theirs = ilap_get(entry, identity[i]);
            same = own == theirs || json_equal(own, theirs);
        }
        if (same) return r;
    }
    return NULL;
}

static void add_entry(ilap_arena *arena, row *r, const json_t *entry, size_t launch, size_t round) {
    const json_t *samples = ilap_get(entry, "samples_ns");
    size_t before = r->ns.count;
    ILAP_EACH_JSON (sample, samples)
        if (json_is_number(sample)) ILAP_PUSH(arena, &r->ns, json_number_value(sample));
    ILAP_EACH_JSON (overlap, ilap_get(entry, "overlap_ns"))
        r->overlap_ns += json_number_value(overlap);
    ILAP_PUSH(arena, &r->starts_ns, ilap_get_number(entry, "start_ns"));
    ILAP_PUSH(arena, &r->ends_ns, ilap_get_number(entry, "end_ns"));
    r->count += ilap_get_number(entry, "count");
    r->on_other_thread |= ilap_get(entry, "other_thread") != NULL;
    size_t present = r->ns.count - before;
    if (present)
        r->series.items[launch].items[round] = ilap_median(r->ns.items + before, present) *
                                               (double)present / (double)json_array_size(samples);
}

static ilap_series zeros_like(ilap_arena *arena, const json_t *variant) {
    ilap_series series = {0};
    ILAP_EACH_JSON (launch, ilap_get(variant, "launches")) {
        size_t rounds = json_array_size(ilap_get(launch, "blocks"));
        ILAP_PUSH(arena, &series, {ILAP_NEW(arena, double, rounds), rounds, 0});
    }
    return series;
}

static int by_time(const void *left, const void *right) {
    const row *a = left, *b = right;
    if (a->start_ns != b->start_ns) return a->start_ns < b->start_ns ? -1 : 1;
    return (a->end_ns > b->end_ns) - (a->end_ns < b->end_ns);
}

static breakdown read_breakdown(ilap_arena *arena, const json_t *variant) {
    breakdown b = {.zeros = zeros_like(arena, variant)};
    ILAP_EACH_JSON (launch, ilap_get(variant, "launches"))
        ILAP_EACH_JSON (block, ilap_get(launch, "blocks")) {
            ILAP_EACH_JSON (sample, ilap_get(block, "samples_ns"))
                b.total_ns += json_number_value(sample), b.calls++;
            ILAP_EACH_JSON (entry, ilap_get(block, "phases")) {
                if (!find_row(&b, entry))
                    ILAP_PUSH(arena, &b.rows,
                              {.first = entry, .series = zeros_like(arena, variant)});
                add_entry(arena, find_row(&b, entry), entry, launch_index, block_index);
            }
        }
    ILAP_EACH (r, &b.rows) {
        r->start_ns = ilap_median(r->starts_ns.items, r->starts_ns.count);
        r->end_ns = ilap_median(r->ends_ns.items, r->ends_ns.count);
    }
    if (b.rows.count) qsort(b.rows.items, b.rows.count, sizeof(row), by_time);
    return b;
}

static json_t *add_named(json_t *variant, const char *list, const row *r) {
    json_t *entry = ilap_add_object(variant, list);
    for (size_t i = 0; i < ILAP_COUNT(identity); i++)
        ilap_set(entry, identity[i], json_incref(ilap_get(r->first, identity[i])));
    return entry;
}

static double mean_per_call(const breakdown *b, const row *r) {
    return r ? ilap_mean(r->ns.items, r->ns.count) * (double)r->ns.count / b->calls : 0;
}

/* The rows that lie directly within these phases, each followed by its own. */
static void add_rows(json_t *variant, const breakdown *b, const json_t *within) {
    ILAP_EACH (r, &b->rows) {
        const json_t *own = ilap_get(r->first, "within");
        if (own != within && !json_equal(own, within)) continue;
        json_t *entry = add_named(variant, "phases", r),
               *times = ilap_describe_times(&r->ns, (ilap_estimate){NAN, NAN, NAN});
        ilap_set_number(entry, "median_ns", ilap_get_number(times, "median"));
        ilap_set_number(entry, "min_ns", ilap_get_number(times, "min"));
        ilap_set_number(entry, "p90_ns", ilap_get_number(times, "p90"));
        ilap_set_number(entry, "mean_ns", ilap_get_number(times, "mean"));
        json_decref(times);
        if (!ilap_is(entry, "kind", "mark"))
            ilap_set_number(entry, "share",
                            fmax(mean_per_call(b, r) * b->calls - r->overlap_ns, 0) / b->total_ns);
        if (r->overlap_ns > 0)
            ilap_set_number(entry, "overlap_ns", r->overlap_ns / (double)r->ns.count);
        if (r->on_other_thread) ilap_set(entry, "other_thread", json_true());
        ilap_set_number(entry, "calls", (double)r->ns.count);
        ilap_set_number(entry, "repeats", r->count / (double)r->ns.count);
        ilap_set_number(entry, "start_ns", r->start_ns);
        ilap_set_number(entry, "end_ns", r->end_ns);
        if (!ilap_is(entry, "kind", "span")) continue;
        json_t *inner = within ? json_deep_copy(within) : json_array();
        json_array_append(inner, ilap_get(entry, "name"));
        add_rows(variant, b, inner);
        json_decref(inner);
    }
}

typedef struct {
    const row *named;
    const ilap_series *theirs, *own;
} pair;

/* Variants with no phase in common, such as a model and its export, have nothing to compare. */
static void add_changes(ilap_arena *arena, const json_t *result, json_t *variant,
                        const breakdown *own, const json_t *baseline) {
    breakdown theirs = read_breakdown(arena, baseline);
    ILAP_LIST(pair) pairs = {0};
    bool related = false;
    ILAP_EACH_JSON (entry, ilap_get(variant, "phases")) {
        const row *r = find_row(own, entry), *other = find_row(&theirs, entry);
        related |=
            other && ilap_is(entry, "kind", "span") && !ilap_is(entry, "name", "synchronize");
        if (other || !ilap_is(entry, "kind", "mark"))
            ILAP_PUSH(arena, &pairs, {r, other ? &other->series : &theirs.zeros, &r->series});
    }
    ILAP_EACH (r, &theirs.rows)
        if (!find_row(own, r->first) && !ilap_is(r->first, "kind", "mark"))
            ILAP_PUSH(arena, &pairs, {r, &r->series, &own->zeros});
    /* Every row is one more comparison. */
    double level = 1 - (1 - ilap_get_number(variant, "speedup.level")) / (double)pairs.count;
    ILAP_EACH (p, &pairs)
        if (related)
            ilap_add_change(add_named(variant, "phase_changes", p->named), result, baseline,
                            p->theirs, p->own, level);
}

void ilap_add_phase_figures(json_t *result) {
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        if (!ilap_variant_is_ok(variant)) continue;
        ilap_arena arena = {0};
        breakdown own = read_breakdown(&arena, variant);
        const char *baseline = ilap_get_text(variant, "speedup.baseline");
        add_rows(variant, &own, NULL);
        if (baseline)
            add_changes(&arena, result, variant, &own, ilap_find_variant(result, baseline));
        if (own.rows.count == 1 && ilap_is(own.rows.items[0].first, "kind", "gap"))
            ilap_warn(result, "no_phases", "%s records no phases. %s",
                      ilap_get_text(variant, "name"),
                      ilap_is(variant, "model.target", "python")
                          ? "Use ctx.phase(), or --wrap PHASE=METHOD."
                          : "Call the host's begin_phase and end_phase.");
        ilap_arena_free(&arena);
    }
}
