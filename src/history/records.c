#include "history/records.h"

#include <string.h>

#include "core/base/calendar.h"
#include "core/base/text.h"
#include "discovery/hash.h"
#include "measures/differences.h"
#include "measures/followed.h"
#include "render/text/phrases.h"

/* The number that is kept under this key, or 0. */
static size_t look_up(const ilap_records *records, const char *key) {
    return (size_t)json_integer_value(json_object_get(records->known, key));
}

static void keep(ilap_records *records, const char *key, size_t number) {
    if (!records->known) records->known = json_object();
    json_object_set_new_nocheck(records->known, key, json_integer((json_int_t)number));
}

bool ilap_is_new_to(ilap_records *records, const char *key) {
    bool is_new = !look_up(records, key);
    if (is_new) keep(records, key, 1);
    return is_new;
}

void ilap_close_records(ilap_records *records) {
    json_decref(records->known);
    records->known = NULL;
}

/* Each part has its length before it, so that no two lists give one key. A part may be NULL. */
static const char *make_key(ilap_arena *arena, const char *const *parts, size_t count) {
    ilap_buffer key = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        ilap_buffer_printf(&key, "%zu:%s", parts[i] ? strlen(parts[i]) + 1 : 0,
                           parts[i] ? parts[i] : "");
    return ilap_buffer_text(&key);
}

/* A copy that lasts, and is made once however often the text comes. */
static const char *share_text(ilap_records *records, ilap_arena *scratch, const char *text) {
    if (!text) return NULL;
    const char *key = ilap_format(scratch, "text %s", text);
    if (!look_up(records, key)) {
        ILAP_PUSH(records->arena, &records->texts, ilap_strdup(records->arena, text));
        keep(records, key, records->texts.count);
    }
    return records->texts.items[look_up(records, key) - 1];
}

static const ilap_notes *share_facts(ilap_records *records, ilap_arena *scratch, ilap_notes facts) {
    ilap_notes own = {0};
    ilap_buffer key = {.arena = scratch};
    ILAP_EACH (fact, &facts) {
        if (!fact->text) continue;
        ilap_note shared = {share_text(records, scratch, fact->name),
                            share_text(records, scratch, fact->text)};
        ILAP_PUSH(scratch, &own, shared);
        ilap_buffer_printf(&key, "%p%p", (const void *)shared.name, (const void *)shared.text);
    }
    const char *name =
        ilap_format(scratch, "facts %s", ilap_hash_text(scratch, ilap_buffer_text(&key)));
    if (!look_up(records, name)) {
        ilap_notes *copy = ILAP_NEW(records->arena, ilap_notes, 1);
        ILAP_EACH (fact, &own) ILAP_PUSH(records->arena, copy, *fact);
        ILAP_PUSH(records->arena, &records->fact_sets, copy);
        keep(records, name, records->fact_sets.count);
    }
    return records->fact_sets.items[look_up(records, name) - 1];
}

/* Runners of a CI system change their names and keep their kind, so the name is no part of this. */
static const char *name_machine(ilap_arena *arena, const ilap_result *result) {
    const ilap_host_record *host = &result->host;
    ilap_strings parts = {0};
    if (host->cpu || host->arch) ILAP_PUSH(arena, &parts, host->cpu ? host->cpu : host->arch);
    if (host->logical_cpus > 0)
        ILAP_PUSH(arena, &parts,
                  ilap_format(arena, "%.0f CPU%s", host->logical_cpus,
                              host->logical_cpus == 1 ? "" : "s"));
    if (result->source) ILAP_PUSH(arena, &parts, ilap_format(arena, "from %s", result->source));
    return ilap_phrase_list(arena, &parts, ", ");
}

static ilap_track *find_track(ilap_records *records, ilap_arena *scratch, const ilap_result *result,
                              const ilap_variant_result *variant, const ilap_placed_figure *own) {
    ilap_history_series series;
    ilap_clear(&ilap_history_series_form, &series);
    const char *parts[] = {
        variant->name,    own->figure.name,   own->at,       own->figure.unit,
        result->job.name, result->experiment, variant->test, name_machine(scratch, result)};
    const char **members[] = {&series.name, &series.measure,    &series.at,   &series.unit,
                              &series.job,  &series.experiment, &series.test, &series.host};
    const char *key = ilap_format(scratch, "track %s", make_key(scratch, parts, ILAP_COUNT(parts)));
    if (!look_up(records, key)) {
        for (size_t i = 0; i < ILAP_COUNT(parts); i++)
            *members[i] = share_text(records, scratch, parts[i]);
        ILAP_PUSH(records->arena, &records->tracks, {series});
        keep(records, key, records->tracks.count);
    }
    return &records->tracks.items[look_up(records, key) - 1];
}

/* What a figure can be followed against. Another point of one model's sweep changes with it, and so
 * is no yardstick. Memory does not vary with the night. */
static const ilap_variant_result *find_yardstick(const ilap_result *result,
                                                 const ilap_variant_result *variant,
                                                 const ilap_figure *figure) {
    const ilap_variant_result *baseline = ilap_find_variant(result, figure->change.baseline);
    return baseline && baseline->sweep.argument != variant->sweep.argument &&
                   figure->change.ratio.value > 0 && isfinite(figure->change.ratio.value) &&
                   !ilap_equal(figure->unit, "bytes")
               ? baseline
               : NULL;
}

static void record_variant(ilap_records *records, const ilap_run *run, const ilap_result *result,
                           const ilap_variant_result *variant, const ilap_notes *const *facts) {
    ilap_arena *scratch = result->arena;
    size_t place = ILAP_INDEX(variant, &result->variants);
    ilap_placed_figures figures = ilap_list_followed(scratch, result, variant, records->asked);
    ILAP_EACH (own, &figures) {
        if (!(own->figure.estimate.value > 0)) continue;
        const ilap_variant_result *baseline = find_yardstick(result, variant, &own->figure);
        ilap_track *track = find_track(records, scratch, result, variant, own);
        if (track->readings.count && ilap_last_reading(track)->run == run) continue;
        track->series.asked |= own->figure.asked;
        records->points++;
        ILAP_PUSH(records->arena, &track->readings,
                  {run, own->figure.estimate,
                   baseline ? own->figure.change.ratio : ILAP_NO_ESTIMATE,
                   baseline ? share_text(records, scratch, baseline->name) : NULL, facts[place],
                   baseline ? facts[ILAP_INDEX(baseline, &result->variants)] : NULL,
                   share_text(records, scratch, variant->doubt),
                   share_text(records, scratch, variant->fallback.asked),
                   result->sampling.launches == 1, (unsigned)ILAP_INDEX(own, &figures)});
    }
}

/* A suite's index repeats its jobs, and people keep a latest.json beside the dated ones. */
static bool is_new_result(ilap_records *records, const ilap_result *result, double time_s) {
    ilap_buffer key = {.arena = result->arena};
    const char *parts[] = {result->experiment, result->job.name, result->host.name,
                           result->host.cpu};
    ilap_buffer_printf(&key, "%.6f %s", time_s, make_key(result->arena, parts, ILAP_COUNT(parts)));
    ILAP_EACH (variant, &result->variants)
        ilap_buffer_printf(&key, " %.17g %s", variant->latency_ns.median.value, variant->name);
    return ilap_is_new_to(records, ilap_hash_text(result->arena, key.data));
}

static bool check_limits(const ilap_records *records, ilap_error *error) {
    const struct {
        size_t count, most;
        const char *things;
    } limits[] = {{records->runs.count, ILAP_MOST_RESULTS, "results"},
                  {records->points, ILAP_MOST_POINTS, "figures"},
                  {records->tracks.count, ILAP_MOST_SERIES, "series"}};
    for (size_t i = 0; i < ILAP_COUNT(limits); i++) {
        if (limits[i].count <= limits[i].most) continue;
        ilap_error_set(error, "these files hold more than the limit of %zu %s", limits[i].most,
                       limits[i].things);
        return ILAP_HINT(error, "Name fewer, such as one year's or one job's.");
    }
    return true;
}

bool ilap_record_result(ilap_records *records, const ilap_result *result, const char *path,
                        double time_s, double saved_s, ilap_error *error) {
    ilap_arena *scratch = result->arena;
    if (!is_new_result(records, result, time_s)) return true;
    ilap_run *run = ILAP_NEW(records->arena, ilap_run, 1);
    *run = (ilap_run){share_text(records, scratch, path),
                      ilap_format_moment(records->arena, time_s),
                      share_text(records, scratch,
                                 result->commit && result->uncommitted
                                     ? ilap_format(scratch, "%s-dirty", result->commit)
                                     : result->commit),
                      share_text(records, scratch, result->label),
                      time_s,
                      saved_s,
                      share_facts(records, scratch, ilap_list_host_facts(scratch, result)),
                      records->runs.count,
                      .job = share_text(records, scratch, result->job.name),
                      .experiment = share_text(records, scratch, result->experiment),
                      .machine = share_text(records, scratch, name_machine(scratch, result))};
    ILAP_PUSH(records->arena, &records->runs, run);
    const ilap_notes **facts = ILAP_NEW(scratch, const ilap_notes *, result->variants.count);
    for (size_t i = 0; i < result->variants.count; i++)
        facts[i] = share_facts(records, scratch,
                               ilap_list_variant_facts(scratch, &result->variants.items[i]));
    ILAP_EACH (variant, &result->variants) {
        if (ilap_variant_is_ok(variant))
            record_variant(records, run, result, variant, facts);
        else
            ILAP_PUSH(records->arena, &records->failures,
                      {run, share_text(records, scratch, variant->name),
                       facts[ILAP_INDEX(variant, &result->variants)]});
    }
    return check_limits(records, error);
}
