#include "analysis/diff.h"

#include "analysis/dispatch.h"
#include "analysis/figures.h"
#include "analysis/idle.h"
#include "analysis/samples.h"
#include "base/text.h"
#include "base/units.h"
#include "platform/files.h"
#include "result/json.h"

#include <math.h>
#include <string.h>

typedef struct {
    json_t *row;
    ilap_series before, after;
} pending;

typedef struct {
    ilap_arena arena;
    json_t *diff;
    ILAP_LIST(pending) rows;
} context;

static const json_t *only_of_test(const json_t *result, const char *test) {
    const json_t *only = NULL;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        if (!ilap_is(variant, "test", test)) continue;
        if (only) return NULL;
        only = variant;
    }
    return only;
}

/* By name, or else where each result has one variant of that test. Unlike tests are never paired.
 */
static const json_t *partner_of(const json_t *variant, const json_t *own, const json_t *other) {
    const char *test = ilap_get_text(variant, "test");
    const json_t *named = ilap_find_variant(other, ilap_get_text(variant, "name"));
    if (named && (ilap_is(named, "test", test) || !ilap_get(named, "tokens") ||
                  !ilap_get(variant, "tokens")))
        return named;
    return only_of_test(own, test) ? only_of_test(other, test) : NULL;
}

static void note_difference(context *c, const char *name, const char *field, const json_t *before,
                            const json_t *after) {
    const char *old_text = ilap_json_as_text(&c->arena, before),
               *new_text = ilap_json_as_text(&c->arena, after);
    /* What llama-bench does not record is no difference. */
    bool is_partial = ilap_get(c->diff, "old.source") || ilap_get(c->diff, "new.source");
    if (ilap_equal(old_text, new_text) || (is_partial && (!before || !after))) return;
    json_t *entry = ilap_add_object(c->diff, "differences");
    ilap_set_text(entry, "name", name);
    ilap_set_text(entry, "field", field);
    ilap_set_text(entry, "old", old_text);
    ilap_set_text(entry, "new", new_text);
}

static void note_fields(context *c, const char *name, const json_t *before, const json_t *after,
                        const char *paths) {
    ilap_strings list = ilap_split(&c->arena, paths, ' ');
    ILAP_EACH (path, &list)
        note_difference(c, name, *path, ilap_get(before, *path), ilap_get(after, *path));
}

static json_t *describe_work(const json_t *variant, const char *list, const char *first,
                             const char *second) {
    json_t *described = ilap_get(variant, list) ? json_object() : NULL;
    ILAP_EACH_JSON (item, ilap_get(variant, list))
        if (ilap_get(item, first))
            ilap_set(described,
                     ilap_equal(first, "sha256") ? ilap_path_name(ilap_get_text(item, "path"))
                                                 : ilap_get_text(item, first),
                     ilap_get(item, second) ? json_incref(ilap_get(item, second)) : json_true());
    return described;
}

static void note_variants(context *c, const json_t *before, const json_t *after) {
    static const char *const lists[][3] = {{"model.data_files", "sha256", "sha256"},
                                           {"inputs", "name", "shape"},
                                           {"placement", "device", "nodes"}};
    const char *name = ilap_get_text(after, "name"), *key;
    note_fields(c, name, before, after,
                ilap_get(before, "model.source") && ilap_get(after, "model.source") ? "model.source"
                                                                                    : "model.path");
    note_fields(c, name, before, after,
                "model.sha256 runtime.name runtime.sha256 runtime.build_sha256");
    /* llama-bench records what was asked for, and has its own words for a build. */
    bool is_mixed = !ilap_is(c->diff, "old.source", ilap_get_text(c->diff, "new.source"));
    const char *aspect = is_mixed ? "requested" : "effective";
    if (!is_mixed)
        note_fields(
            c, name, before, after,
            "runtime.version notes.backends notes.gpu_info notes.model_type notes.model_size");
    for (size_t i = 0; i < ILAP_COUNT(lists); i++) {
        json_t *theirs = describe_work(before, lists[i][0], lists[i][1], lists[i][2]),
               *own = describe_work(after, lists[i][0], lists[i][1], lists[i][2]);
        note_difference(c, name, lists[i][0], theirs, own);
        json_decref(theirs);
        json_decref(own);
    }
    json_t *names = json_object(), *value;
    json_object_update(names, ilap_get(before, "settings"));
    json_object_update(names, ilap_get(after, "settings"));
    json_object_foreach (names, key, value) {
        note_difference(c, name, ilap_format(&c->arena, "settings.%s", key),
                        json_object_get(json_object_get(ilap_get(before, "settings"), key), aspect),
                        json_object_get(json_object_get(ilap_get(after, "settings"), key), aspect));
    }
    json_decref(names);
}

static json_t *add_row(context *c, const json_t *before, const json_t *after, const char *measure,
                       const char *status) {
    json_t *row = ilap_add_object(c->diff, "comparisons");
    ilap_set_text(row, "name", ilap_get_text(after ? after : before, "name"));
    ilap_set_text(row, "old_name", ilap_get_text(before, "name"));
    ilap_set_text(row, "measure", measure);
    ilap_set_text(row, "status", status);
    return row;
}

static void add_measure(context *c, json_t *row, const char *unit, const json_t *before,
                        const json_t *after, const char *path, pending series) {
    ilap_set_text(row, "unit", unit);
    ilap_set_number(row, "old", ilap_get_number(before, path));
    ilap_set_number(row, "new", ilap_get_number(after, path));
    series.row = row;
    ILAP_PUSH(&c->arena, &c->rows, series);
}

static const json_t *point_at(const json_t *points, const char *key, double value) {
    ILAP_EACH_JSON (point, points)
        if (ilap_get_number(point, key) == value && !ilap_get(point, "bisects")) return point;
    return NULL;
}

static void add_points(context *c, const json_t *before, const json_t *after) {
    ilap_arena *arena = &c->arena;
    ILAP_EACH_JSON (theirs, ilap_get(before, "idle.points")) {
        double pause_ns = ilap_get_number(theirs, "pause_ns");
        const json_t *own = point_at(ilap_get(after, "idle.points"), "pause_ns", pause_ns);
        if (ilap_get(theirs, "bisects") || pause_ns == 0) continue;
        const char *pause = ilap_format_pause(arena, pause_ns);
        json_t *row = add_row(c, before, after, ilap_format(arena, "latency after %s", pause),
                              own ? "ok" : "removed");
        if (!own) continue;
        add_measure(c, row, "ns", theirs, own, "latency_ns.median",
                    (pending){NULL, ilap_read_pause(arena, before, pause_ns, false),
                              ilap_read_pause(arena, after, pause_ns, false)});
        /* A penalty also grows when warm calls gain more than the others, which is no slowdown. */
        bool has_gained = ilap_get_number(row, "new") <= ilap_get_number(row, "old");
        row = add_row(c, before, after, ilap_format(arena, "penalty after %s", pause), "ok");
        if (has_gained) ilap_set(row, "ungated", json_true());
        add_measure(c, row, "ratio", theirs, own, "penalty.value",
                    (pending){NULL, ilap_read_pause(arena, before, pause_ns, true),
                              ilap_read_pause(arena, after, pause_ns, true)});
    }
    ILAP_EACH_JSON (theirs, ilap_get(before, "dispatch.points")) {
        double steps = ilap_get_number(theirs, "steps");
        const json_t *own = point_at(ilap_get(after, "dispatch.points"), "steps", steps);
        json_t *row = add_row(c, before, after, ilap_format(arena, "latency at %.0f steps", steps),
                              own ? "ok" : "removed");
        if (own)
            add_measure(c, row, "ns", theirs, own, "latency_ns.median",
                        (pending){NULL, ilap_read_length(arena, before, steps),
                                  ilap_read_length(arena, after, steps)});
    }
}

static void add_pair(context *c, const json_t *before, const json_t *after) {
    note_variants(c, before, after);
    if (!ilap_variant_is_ok(before) || !ilap_variant_is_ok(after)) {
        bool is_new = !ilap_variant_is_ok(after);
        ilap_set_text(add_row(c, before, after, "latency", is_new ? "failed" : "failed before"),
                      "error", ilap_get_text(is_new ? after : before, "error"));
        return;
    }

    if (!ilap_get(before, "dispatch"))
        add_measure(c, add_row(c, before, after, "latency", "ok"), "ns", before, after,
                    "latency_ns.median",
                    (pending){NULL, ilap_read_series(&c->arena, before),
                              ilap_read_series(&c->arena, after)});
    add_points(c, before, after);
}

/* Launches of two runs are not paired, so this is Welch's interval. */
static void add_speedup(context *c, const pending *p, double margin) {
    double level = 1 - (1 - ILAP_CONFIDENCE) / (double)c->rows.count;
    ilap_numbers before = ilap_log_latencies(&c->arena, &p->before),
                 after = ilap_log_latencies(&c->arena, &p->after);
    ilap_estimate ratio = ilap_estimate_exp(
        ilap_difference_estimate(before.items, before.count, after.items, after.count, level));
    /* The figure is the ratio of the two that are shown beside it. */
    double shown = ilap_get_number(p->row, "old") / ilap_get_number(p->row, "new");
    if (shown > 0 && isfinite(shown)) ratio = ilap_around(ratio, shown);
    size_t theirs = ilap_shared_launches(&p->before, &p->before),
           own = ilap_shared_launches(&p->after, &p->after);
    ilap_set(p->row, "speedup",
             ilap_describe_ratio("old", ratio, ILAP_MIN(theirs, own), margin, level));
    if (ILAP_MIN(theirs, own) == 1)
        ilap_warn(c->diff, "one_launch",
                  "a result has one launch, so its intervals leave out the spread between "
                  "launches, and a difference under %.0f%% counts as unclear.",
                  100 * ILAP_LAUNCH_SPREAD);
}

static void add_side(json_t *diff, const char *side, const json_t *result) {
    static const char *const kept[] = {"experiment", "command", "created", "source"};
    for (size_t i = 0; i < ILAP_COUNT(kept); i++)
        ilap_set_text(ilap_get(diff, side), kept[i], ilap_get_text(result, kept[i]));
    ILAP_EACH_JSON (warning, ilap_get(result, "warnings"))
        if (!ilap_is(warning, "code", "one_launch"))
            ilap_warn(diff, ilap_get_text(warning, "code"), "in %s, %s",
                      ilap_get_text(ilap_get(diff, side), "path"),
                      ilap_get_text(warning, "message"));
}

static const char *list_names(ilap_arena *arena, const json_t *result) {
    ilap_strings names = {0};
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        const char *name = ilap_get_text(variant, "name"), *test = ilap_get_text(variant, "test");
        ILAP_PUSH(arena, &names,
                  test && !strstr(name, test) ? ilap_format(arena, "%s (%s)", name, test) : name);
    }
    return names.count ? ilap_join(arena, &names, ", ") : "none";
}

bool ilap_compare_results(json_t *diff, const json_t *older, const json_t *newer,
                          double margin_percent, ilap_error *error) {
    context c = {.diff = diff};
    bool any = false;
    if (ilap_is(older, "experiment", "dispatch") != ilap_is(newer, "experiment", "dispatch"))
        return ILAP_FAIL(error, "a dispatch result can be compared only with another");
    if (!ilap_get(older, "variants") || !ilap_get(newer, "variants"))
        return ILAP_FAIL(error, "a result of '%s' has no samples%s",
                         ilap_get_text(ilap_get(older, "variants") ? newer : older, "experiment"),
                         ilap_get(older, "jobs") || ilap_get(newer, "jobs")
                             ? "; compare the files in its jobs folder"
                             : "");
    ilap_warn(
        diff, "measured_apart",
        "runs made apart are weaker evidence than one interleaved run: the intervals cannot see "
        "how the machine changed between them. To be sure, name both as variants of one command.");
    add_side(diff, "old", older);
    add_side(diff, "new", newer);
    note_fields(&c, NULL, older, newer,
                "experiment seed host.name host.os host.arch host.cpu host.cores host.affinity "
                "host.cpu_quota host.governor");
    ILAP_EACH_JSON (before, ilap_get(older, "variants")) {
        const json_t *after = partner_of(before, older, newer);
        if (after)
            add_pair(&c, before, after);
        else if (ilap_variant_is_ok(before))
            add_row(&c, before, NULL, "latency", "removed");
        any |= after != NULL;
    }
    ILAP_EACH_JSON (after, ilap_get(newer, "variants"))
        if (!partner_of(after, newer, older))
            ilap_set_text(
                add_row(&c, NULL, after, "latency", ilap_variant_is_ok(after) ? "added" : "failed"),
                "error", ilap_get_text(after, "error"));
    ILAP_EACH (row, &c.rows) add_speedup(&c, row, margin_percent / 100);
    if (!any) {
        ilap_error_set(error,
                       "they have no variant in common: the old one has %s, and the new one %s",
                       list_names(&c.arena, older), list_names(&c.arena, newer));
        ilap_error_hint(error, "Variants are matched by name; --name sets it.");
    }
    ilap_arena_free(&c.arena);
    return any;
}
