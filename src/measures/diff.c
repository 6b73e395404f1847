#include "measures/diff.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "measures/differences.h"
#include "measures/figures.h"
#include "measures/gate.h"
#include "measures/requests.h"
#include "measures/samples.h"
#include "measures/stories.h"
#include "measures/work.h"
#include "result/fields.h"

/* A row that waits for its speedup, whose level depends on how many such rows there are. */
typedef struct {
    size_t row;
    ilap_series before, after;
    bool is_by_request;
} pending;

typedef struct {
    ilap_result *diff;
    const ilap_result *older, *newer;
    ILAP_LIST(pending) rows;
    ilap_subjects subjects;         /* the new variants that have not failed */
    ILAP_LIST(size_t) subject_rows; /* the row that takes each one's measures */
} context;

static ilap_variant_result *only_of_test(const ilap_result *result, const char *test) {
    ilap_variant_result *only = NULL;
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_equal(variant->test, test)) continue;
        if (only) return NULL;
        only = variant;
    }
    return only;
}

/* By name, or else where each result has one variant of that test. Unlike tests are never paired.
 */
static ilap_variant_result *partner_of(const ilap_variant_result *variant, const ilap_result *own,
                                       const ilap_result *other) {
    ilap_variant_result *named = ilap_find_variant(other, variant->name);
    if (named &&
        (ilap_equal(named->test, variant->test) || named->tokens == 0 || variant->tokens == 0))
        return named;
    return only_of_test(own, variant->test) ? only_of_test(other, variant->test) : NULL;
}

static ilap_comparison *add_row(const context *c, const ilap_variant_result *before,
                                const ilap_variant_result *after, const char *measure,
                                ilap_comparison_status status) {
    ilap_comparison *row = ILAP_ADD(c->diff->arena, &c->diff->comparisons, &ilap_comparison_form);
    row->old_name = before ? before->name : NULL;
    row->name = after ? after->name : row->old_name;
    row->measure = measure;
    row->status = status;
    return row;
}

static void set_figures(context *c, ilap_comparison *row, const char *unit, double old, double new,
                        ilap_series before, ilap_series after) {
    row->unit = unit;
    row->old = old;
    row->new = new;
    ILAP_PUSH(c->diff->arena, &c->rows,
              {(size_t)(row - c->diff->comparisons.items), before, after});
}

static void add_subject(context *c, const ilap_variant_result *before, ilap_variant_result *after,
                        size_t row, bool different_work) {
    ilap_arena *arena = c->diff->arena;
    ILAP_PUSH(arena, &c->subjects,
              {.variant = after,
               .baseline = before,
               .own = ilap_observations_of(arena, after),
               .theirs = before ? ilap_observations_of(arena, before) : NULL,
               .baseline_name = before ? "old" : NULL,
               .different_work = different_work,
               .own_level = ilap_level_in(c->newer, ILAP_CONFIDENCE),
               .margin = ilap_margin_of(c->diff)});
    ILAP_PUSH(arena, &c->subject_rows, row);
}

static bool has_point(const ilap_points *points, double at) {
    ILAP_EACH (point, points)
        if (point->at == at) return true;
    return false;
}

/* True if the new variant has points, and not one that the old has too. */
static bool add_new_points(const context *c, const ilap_variant_result *before,
                           const ilap_variant_result *after) {
    ilap_arena *arena = c->diff->arena;
    ilap_points olds = ilap_points_of(arena, c->older, before),
                news = ilap_points_of(arena, c->newer, after);
    ilap_strings lone = {0};
    size_t shared = 0;
    ILAP_EACH (new, &news) {
        shared += new->at != 0 && has_point(&olds, new->at);
        if (new->at == 0 || has_point(&olds, new->at)) continue;
        add_row(c, before, after, ilap_format(arena, "latency %s", new->name), ILAP_ADDED);
        ILAP_PUSH(arena, &lone, new->name);
    }
    bool has_added = lone.count;
    ILAP_EACH (old, &olds)
        if (old->at != 0 && !has_point(&news, old->at)) ILAP_PUSH(arena, &lone, old->name);
    if (lone.count)
        ilap_warn(c->diff, "different_work", "only one of the results has %s %s.", after->name,
                  ilap_join(arena, &lone, ", "));
    return has_added && !shared;
}

static void add_points(context *c, const ilap_variant_result *before,
                       const ilap_variant_result *after) {
    ilap_arena *arena = c->diff->arena;
    ilap_points olds = ilap_points_of(arena, c->older, before),
                news = ilap_points_of(arena, c->newer, after);
    ILAP_EACH (old, &olds) {
        const ilap_point *new = NULL;
        ILAP_EACH (point, &news)
            if (!new && point->at == old->at) new = point;
        /* The latency's own row stands for the point at 0. */
        if (old->at == 0) continue;
        ilap_comparison *row =
            add_row(c, before, after, ilap_format(arena, "latency %s", old->name),
                    new ? ILAP_COMPARED : ILAP_REMOVED);
        if (new)
            set_figures(c, row, "ns", old->latency_ns, new->latency_ns, old->series, new->series);
        if (!new || isnan(old->penalty)) continue;
        row = add_row(c, before, after, ilap_format(arena, "penalty %s", old->name), ILAP_COMPARED);
        /* A penalty also grows when warm calls gain more than the others, which is no slowdown. */
        row->ungated = new->latency_ns <= old->latency_ns;
        set_figures(c, row, "ratio", old->penalty, new->penalty, old->penalties, new->penalties);
    }
}

static bool has_only_points(const ilap_result *result) {
    return result->kind && result->kind->has_only_points;
}

static bool has_own_measures(const ilap_result *result) {
    return result->kind && result->kind->compare;
}

static void add_pair(context *c, const ilap_variant_result *before, ilap_variant_result *after) {
    ilap_arena *arena = c->diff->arena;
    size_t first = c->diff->comparisons.count;
    ilap_note_variant_differences(c->diff, before, after);
    if (!ilap_variant_is_ok(before) || !ilap_variant_is_ok(after)) {
        bool is_new = !ilap_variant_is_ok(after);
        add_row(c, before, after, "latency", is_new ? ILAP_FAILED_NOW : ILAP_FAILED_BEFORE)->error =
            is_new ? after->error : before->error;
        if (!is_new) add_subject(c, NULL, after, first, false);
        return;
    }
    size_t latency = c->rows.count;
    if (!has_only_points(c->older))
        set_figures(c,
                    add_row(c, before, after,
                            has_own_measures(c->older) ? "latency alone" : "latency",
                            ILAP_COMPARED),
                    "ns", before->latency_ns.median.value, after->latency_ns.median.value,
                    ilap_read_series(arena, before), ilap_read_series(arena, after));
    add_points(c, before, after);
    bool different_work = add_new_points(c, before, after);
    different_work |= ilap_check_work(c->diff, after, ilap_format(arena, "the new %s", after->name),
                                      before, ilap_format(arena, "the old %s", before->name));
    for (size_t row = first; row < c->diff->comparisons.count; row++)
        c->diff->comparisons.items[row].different_work = different_work;
    if (!has_only_points(c->older) && !different_work && c->rows.items) {
        pending *p = &c->rows.items[latency];
        p->is_by_request = ilap_scale_by_request(arena, &before->launches, &p->before,
                                                 &after->launches, &p->after);
    }
    /* The usual calls of such an experiment are those of one of its points. */
    bool has_like_calls =
        !has_only_points(c->older) || ilap_timed_steps(before) == ilap_timed_steps(after);
    if (first < c->diff->comparisons.count)
        add_subject(c, has_like_calls ? before : NULL, after, first, different_work);
}

/* Launches of two runs are not paired, so this is Welch's interval. */
static void add_speedup(const context *c, const pending *p) {
    ilap_comparison *row = &c->diff->comparisons.items[p->row];
    double level = ilap_level_for_each(ILAP_CONFIDENCE, c->rows.count);
    ilap_estimate ratio = ilap_series_ratio_apart(&p->before, &p->after, level);
    /* With one input, the figure is the ratio of the two that are shown beside it. */
    double shown = row->old / row->new;
    if (shown > 0 && isfinite(shown) && !p->is_by_request) ratio = ilap_with_value(ratio, shown);
    size_t theirs = ilap_shared_launches(&p->before, &p->before),
           own = ilap_shared_launches(&p->after, &p->after);
    row->speedup =
        ilap_describe_ratio("old", ratio, ILAP_MIN(theirs, own), ilap_margin_of(c->diff), level);
    if (ILAP_MIN(theirs, own) == 1)
        ilap_warn(c->diff, "one_launch",
                  "a result has one launch, so its intervals leave out the spread between "
                  "launches, and a difference under %.0f%% counts as unclear.",
                  100 * ILAP_LAUNCH_SPREAD);
}

static void add_measures(const context *c, const ilap_asked *asked) {
    ILAP_EACH (subject, &c->subjects) {
        ilap_comparison *row =
            &c->diff->comparisons.items[c->subject_rows.items[ILAP_INDEX(subject, &c->subjects)]];
        subject->change_level = ilap_level_for_each(ILAP_CONFIDENCE, ILAP_MAX(c->rows.count, 1));
        ilap_add_measures(c->diff, subject, asked, &row->measures);
        if (subject->baseline && !has_own_measures(c->newer))
            ilap_warn_of_stories(c->diff, row->name, &row->measures);
    }
    ilap_warn_of_missing_measures(c->diff, &c->subjects, asked);
}

static void add_side(ilap_result *diff, ilap_diff_side *side, const ilap_result *result) {
    *side = (ilap_diff_side){side->path,     result->experiment, result->command, result->created,
                             result->source, result->commit,     result->label};
    ILAP_EACH (warning, &result->warnings)
        if (!ilap_equal(warning->code, "one_launch"))
            ilap_warn(diff, warning->code, "in %s, %s", side->path, warning->message);
}

static const char *list_names(ilap_arena *arena, const ilap_result *result) {
    ilap_strings names = {0};
    ILAP_EACH (variant, &result->variants) {
        const char *name = variant->name, *test = variant->test;
        ILAP_PUSH(arena, &names,
                  test && !strstr(name, test) ? ilap_format(arena, "%s (%s)", name, test) : name);
    }
    return names.count ? ilap_join(arena, &names, ", ") : "none";
}

static bool check_kinds(const ilap_result *older, const ilap_result *newer, ilap_error *error) {
    for (const ilap_result *one = older; older->kind != newer->kind && one;
         one = one == older ? newer : NULL)
        if (has_only_points(one) || has_own_measures(one))
            return ILAP_FAIL(error, "a %s result can be compared only with another",
                             one->experiment);
    return (older->variants.items && newer->variants.items) ||
           ILAP_FAIL(error, "a result of '%s' has no samples%s",
                     (older->variants.items ? newer : older)->experiment,
                     older->jobs.items || newer->jobs.items
                         ? "; compare the files in its jobs folder"
                         : "");
}

bool ilap_compare_results(ilap_result *diff, const ilap_result *older, const ilap_result *newer,
                          const ilap_asked *asked, ilap_error *error) {
    context c = {diff, older, newer};
    bool any = false;
    if (!check_kinds(older, newer, error)) return false;
    ilap_warn(
        diff, "measured_apart",
        "runs made apart are weaker evidence than one interleaved run: the intervals cannot see "
        "how the machine changed between them. To be sure, name both as variants of one command.");
    add_side(diff, &diff->old, older);
    add_side(diff, &diff->new, newer);
    ilap_note_host_differences(diff, older, newer);
    ILAP_EACH (before, &older->variants) {
        ilap_variant_result *after = partner_of(before, older, newer);
        if (after)
            add_pair(&c, before, after);
        else if (ilap_variant_is_ok(before))
            add_row(&c, before, NULL, "latency", ILAP_REMOVED);
        any |= after != NULL;
    }
    ILAP_EACH (after, &newer->variants) {
        bool is_ok = ilap_variant_is_ok(after);
        if (partner_of(after, newer, older)) continue;
        if (is_ok) add_subject(&c, NULL, after, diff->comparisons.count, false);
        add_row(&c, NULL, after, "latency", is_ok ? ILAP_ADDED : ILAP_FAILED_NOW)->error =
            after->error;
    }
    ILAP_EACH (row, &c.rows) add_speedup(&c, row);
    ilap_asked usual = ilap_usual_part(diff->arena, asked, newer->kind);
    add_measures(&c, &usual);
    ilap_add_gate(diff, newer->kind, &c.subjects, asked);
    if (has_own_measures(newer)) newer->kind->compare(diff, older, newer, asked);
    if (any) return true;
    ilap_error_set(error, "they have no variant in common: the old one has %s, and the new one %s",
                   list_names(diff->arena, older), list_names(diff->arena, newer));
    return ILAP_HINT(error, "Variants are matched by name; --name sets it.");
}
