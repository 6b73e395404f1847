#include "experiments/phases/figures.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/stats/summary.h"
#include "measures/estimators.h"
#include "measures/figures.h"

#define F ILAP_FIELD

static const ilap_form phase_form =
    ILAP_RECORD(ilap_phase, "phase", NULL, ILAP_PHASE_ID_FIELDS(ilap_phase),
                F(ilap_phase, median_ns, &ilap_real, ILAP_REQUIRED),
                F(ilap_phase, min_ns, &ilap_real, ILAP_REQUIRED), F(ilap_phase, p90_ns, &ilap_real),
                F(ilap_phase, mean_ns, &ilap_real), F(ilap_phase, share, &ilap_real),
                F(ilap_phase, overlap_ns, &ilap_real), F(ilap_phase, other_thread, &ilap_switch),
                F(ilap_phase, calls, &ilap_amount, ILAP_REQUIRED),
                F(ilap_phase, repeats, &ilap_amount, ILAP_REQUIRED),
                F(ilap_phase, start_ns, &ilap_amount, ILAP_REQUIRED),
                F(ilap_phase, end_ns, &ilap_amount, ILAP_REQUIRED));

typedef struct {
    ilap_change change;
} bare_change;
static const ilap_form mean_form =
    ILAP_RECORD(bare_change, "mean_change", NULL, ILAP_CHANGE_FIELDS(bare_change));

static const ilap_form change_form =
    ILAP_RECORD(ilap_phase_change, "phase_change", NULL, ILAP_PHASE_ID_FIELDS(ilap_phase_change),
                ILAP_CHANGE_FIELDS(ilap_phase_change), F(ilap_phase_change, mean, &mean_form));

const ilap_form ilap_phases_fields =
    ILAP_RECORD(ilap_phases, NULL, NULL, F(ilap_phases, phases, ILAP_LIST_OF(&phase_form)),
                F(ilap_phases, phase_changes, ILAP_LIST_OF(&change_form), .needs = "speedup"));

typedef struct {
    ilap_phase_id id;
    ilap_numbers ns, starts_ns, ends_ns;
    double count, overlap_ns, start_ns, end_ns;
    bool on_other_thread;
    ilap_series series; /* its typical time a call, in each block */
    ilap_series sums;   /* all of its time, in each block */
} row;

typedef struct {
    ILAP_LIST(row) rows;
    ilap_series zeros;  /* a series of the same shape, for a row that it lacks */
    ilap_series counts; /* the calls of each block */
    double total_ns, calls;
} breakdown;

static bool is_same_path(const ilap_strings *a, const ilap_strings *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++) same = ilap_equal(a->items[i], b->items[i]);
    return same;
}

bool ilap_is_same_phase(const ilap_phase_id *a, const ilap_phase_id *b) {
    return a->kind == b->kind && ilap_equal(a->name, b->name) && ilap_equal(a->since, b->since) &&
           is_same_path(&a->within, &b->within);
}

static row *find_row(const breakdown *b, const ilap_phase_id *id) {
    ILAP_EACH (r, &b->rows)
        if (ilap_is_same_phase(&r->id, id)) return r;
    return NULL;
}

static void add_entry(ilap_arena *arena, row *r, const ilap_block_phase *entry, size_t launch,
                      size_t round) {
    size_t before = r->ns.count;
    ILAP_EACH (sample, &entry->samples_ns)
        if (!isnan(*sample)) ILAP_PUSH(arena, &r->ns, *sample);
    ILAP_EACH (overlap, &entry->overlap_ns) r->overlap_ns += *overlap;
    ILAP_PUSH(arena, &r->starts_ns, entry->start_ns);
    ILAP_PUSH(arena, &r->ends_ns, entry->end_ns);
    r->count += entry->count;
    r->on_other_thread |= entry->other_thread;
    size_t present = r->ns.count - before;
    for (size_t i = before; i < r->ns.count; i++)
        r->sums.items[launch].items[round] += r->ns.items[i];
    if (present)
        r->series.items[launch].items[round] = ilap_median(r->ns.items + before, present) *
                                               (double)present / (double)entry->samples_ns.count;
}

static ilap_series zeros_like(ilap_arena *arena, const ilap_variant_result *variant) {
    ilap_series series = {0};
    series.count = variant->launches.count;
    series.items = ILAP_NEW(arena, ilap_numbers, series.count);
    for (size_t i = 0; i < series.count; i++) {
        size_t rounds = variant->launches.items[i].blocks.count;
        series.items[i] = (ilap_numbers){ILAP_NEW(arena, double, rounds), rounds, 0};
    }
    return series;
}

static int by_time(const void *left, const void *right) {
    const row *a = left, *b = right;
    if (a->start_ns != b->start_ns) return a->start_ns < b->start_ns ? -1 : 1;
    return (a->end_ns > b->end_ns) - (a->end_ns < b->end_ns);
}

static breakdown read_breakdown(ilap_arena *arena, const ilap_variant_result *variant) {
    breakdown b = {.zeros = zeros_like(arena, variant), .counts = zeros_like(arena, variant)};
    ILAP_EACH (launch, &variant->launches)
        ILAP_EACH (block, &launch->blocks) {
            ILAP_EACH (sample, &block->samples_ns) b.total_ns += *sample;
            size_t number = ILAP_INDEX(launch, &variant->launches),
                   round = ILAP_INDEX(block, &launch->blocks);
            b.calls += b.counts.items[number].items[round] = (double)block->samples_ns.count;
            ILAP_EACH (entry, &block->phases) {
                if (!find_row(&b, &entry->id))
                    ILAP_PUSH(arena, &b.rows,
                              {.id = entry->id,
                               .series = zeros_like(arena, variant),
                               .sums = zeros_like(arena, variant)});
                add_entry(arena, find_row(&b, &entry->id), entry, number, round);
            }
        }
    ILAP_EACH (r, &b.rows) {
        r->start_ns = ilap_median(r->starts_ns.items, r->starts_ns.count);
        r->end_ns = ilap_median(r->ends_ns.items, r->ends_ns.count);
    }
    if (b.rows.count) qsort(b.rows.items, b.rows.count, sizeof(row), by_time);
    return b;
}

/* The rows that lie directly within these phases, each followed by its own. */
static void add_rows(ilap_arena *arena, ilap_phases *own, const breakdown *b,
                     const ilap_strings *within) {
    ILAP_EACH (r, &b->rows) {
        if (!is_same_path(&r->id.within, within)) continue;
        ilap_times times = ilap_describe_times(&r->ns, ILAP_NO_ESTIMATE);
        double share = fmax(times.mean * times.count - r->overlap_ns, 0) / b->total_ns;
        ILAP_PUSH(arena, &own->phases,
                  {.id = r->id,
                   .median_ns = times.median.value,
                   .min_ns = times.min,
                   .p90_ns = times.p90,
                   .mean_ns = times.mean,
                   .share = r->id.kind == ILAP_MARK ? NAN : share,
                   .overlap_ns = r->overlap_ns > 0 ? r->overlap_ns / times.count : NAN,
                   .other_thread = r->on_other_thread,
                   .calls = times.count,
                   .repeats = r->count / times.count,
                   .start_ns = r->start_ns,
                   .end_ns = r->end_ns});
        if (r->id.kind != ILAP_SPAN) continue;
        ilap_strings inner = {0};
        ILAP_EACH (name, within) ILAP_PUSH(arena, &inner, *name);
        ILAP_PUSH(arena, &inner, r->id.name);
        add_rows(arena, own, b, &inner);
    }
}

typedef struct {
    const row *theirs, *own; /* either may be NULL */
} pair;

/* Its mean time a call in each launch, or in each stretch of a lone launch. A block is too short to
 * hold a rare, slow call. */
static ilap_series means_of(ilap_arena *arena, const breakdown *b, const row *r) {
    enum { STRETCHES = 5 };
    ilap_series means = {0};
    ILAP_EACH (counts, &b->counts) {
        const double *sums_ns =
            (r ? r->sums : b->zeros).items[ILAP_INDEX(counts, &b->counts)].items;
        size_t parts = ILAP_MIN(counts->count, b->counts.count == 1 ? STRETCHES : 1);
        ilap_numbers own = {0};
        for (size_t part = 0; part < parts; part++) {
            size_t first = counts->count * part / parts,
                   length = counts->count * (part + 1) / parts - first;
            ILAP_PUSH(arena, &own,
                      ilap_mean(sums_ns + first, length) /
                          ilap_mean(counts->items + first, length));
        }
        ILAP_PUSH(arena, &means, own);
    }
    return means;
}

/* Variants with no phase in common, such as a model and its export, have nothing to compare. */
static void add_changes(ilap_arena *arena, const ilap_result *result,
                        const ilap_variant_result *variant, const breakdown *own,
                        const ilap_variant_result *baseline) {
    breakdown theirs = read_breakdown(arena, baseline);
    ILAP_LIST(pair) pairs = {0};
    bool related = false;
    ILAP_EACH (phase, &ilap_phases_of(variant)->phases) {
        const row *r = find_row(own, &phase->id), *other = find_row(&theirs, &phase->id);
        related |= other && r->id.kind == ILAP_SPAN && !ilap_equal(r->id.name, "synchronize");
        if (other || r->id.kind != ILAP_MARK) ILAP_PUSH(arena, &pairs, {other, r});
    }
    ILAP_EACH (r, &theirs.rows)
        if (!find_row(own, &r->id) && r->id.kind != ILAP_MARK) ILAP_PUSH(arena, &pairs, {r, NULL});
    if (!related) return;
    double level = ilap_level_for_each(ilap_like_speedup(variant).level, pairs.count);
    ILAP_EACH (p, &pairs) {
        ilap_series before = means_of(arena, &theirs, p->theirs),
                    after = means_of(arena, own, p->own);
        ILAP_PUSH(
            result->arena, &ilap_phases_of(variant)->phase_changes,
            {(p->own ? p->own : p->theirs)->id,
             ilap_describe_change(result, baseline, p->theirs ? &p->theirs->series : &theirs.zeros,
                                  p->own ? &p->own->series : &own->zeros, level),
             ilap_describe_change(result, baseline, &before, &after, level)});
    }
}

void ilap_add_phase_figures(ilap_result *result) {
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_variant_is_ok(variant)) continue;
        ilap_arena arena = {0};
        breakdown own = read_breakdown(&arena, variant);
        const ilap_variant_result *baseline = ilap_find_baseline(result, variant);
        add_rows(result->arena, ilap_phases_of(variant), &own, &(ilap_strings){0});
        if (baseline) add_changes(&arena, result, variant, &own, baseline);

        ilap_arena_free(&arena);
    }
}
