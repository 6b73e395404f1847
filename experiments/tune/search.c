#include "experiments/tune/search.h"

#include <math.h>

#include "core/base/text.h"
#include "core/platform/suspend.h"
#include "measures/gate.h"
#include "plan/command_settings.h"
#include "plan/variant_settings.h"
#include "render/text/measures.h"

/* A change is surely beyond a limit, or within it, at this many standard errors. */
#define SURE 2.5
/* For a figure that is on its very bound. */
#define LEAST_BREACH 1e-9

static void add_track(ilap_search *search, const ilap_measure *measure) {
    ILAP_EACH (track, &search->tracks)
        if (ilap_equal(track->measure.name, measure->name)) return;
    ILAP_PUSH(search->arena, &search->tracks, {*measure});
}

void ilap_open_search(ilap_search *search, ilap_arena *arena, const ilap_job *job,
                      ilap_observer observer) {
    static const char *const shown[] = {"median", "items_per_second", "memory"};
    const ilap_tune_plan *plan = job->own;
    size_t count = job->plan.variants.count;
    *search =
        (ilap_search){arena,
                      .job = job,
                      .plan = plan,
                      .race = {ILAP_NEW(arena, ilap_entrant, count), count,
                               ilap_number_of(&job->plan.settings, &ilap_margin_setting, 0) / 100,
                               ilap_make_guide(arena, plan->space.places)},
                      .trials = ILAP_NEW(arena, ilap_trial, count),
                      .search_ns = NAN,
                      .observer = observer};
    for (size_t i = 0; i < count; i++) {
        const ilap_variant *variant = &job->plan.variants.items[i];
        search->race.entrants[i] =
            (ilap_entrant){plan->space.spots[i].reference, .changes = plan->space.spots[i].changes,
                           .threads = ilap_number_of(&variant->settings, &ilap_threads_setting, 1) *
                                      (double)ilap_count_streams(variant)};
    }
    add_track(search, &plan->goal);
    ILAP_EACH (limit, &job->asked.limits)
        if (limit->kind == ILAP_RELATIVE) add_track(search, &limit->measure);
    for (size_t i = 0; i < ILAP_COUNT(shown); i++) {
        ilap_measure measure;
        ilap_error ignored;
        if (ilap_find_measure(arena, shown[i], &measure, &ignored)) add_track(search, &measure);
    }
    ilap_take_stock(search);
}

void ilap_close_search(ilap_search *search) { ilap_arena_free(&search->fitting); }

static const ilap_scores *scores_of(const ilap_search *search, const char *measure) {
    const ilap_track *track = search->tracks.items;
    while (!ilap_equal(track->measure.name, measure)) track++;
    return &track->scores;
}

double ilap_rough_figure(const ilap_search *search, const char *measure, size_t candidate) {
    return exp(scores_of(search, measure)->values[candidate]);
}

/* A change is from the default's figure, which may be from other heats. */
static ilap_estimate estimate_change(const ilap_search *search, const ilap_limit *limit,
                                     size_t own) {
    const ilap_scores *scores = scores_of(search, limit->measure.name);
    if (!own) return (ilap_estimate){1, 1, 1};
    if (!scores->looks[own] || !scores->looks[0]) return ILAP_NO_ESTIMATE;
    double gap = scores->values[own] - scores->values[0],
           doubt = SURE * ilap_error_of_gap(scores, own, own);
    return ilap_estimate_exp((ilap_estimate){gap, gap - doubt, gap + doubt});
}

static void hold_to_limit(ilap_search *search, size_t own, const ilap_limit *limit) {
    ilap_arena arena = {0};
    ilap_trial *trial = &search->trials[own];
    ilap_entrant *entrant = &search->race.entrants[own];
    ilap_observations observations = *trial->observations;
    observations.arena = &arena;
    ilap_subject alone = {.own = &observations, .own_level = ILAP_CONFIDENCE};
    bool is_change = limit->kind == ILAP_RELATIVE;
    ilap_estimate figure = is_change ? estimate_change(search, limit, own)
                                     : ilap_take_figure(&alone, &limit->measure).estimate;
    ilap_gate_verdict verdict =
        is_change ? ilap_judge_limit(limit, figure) : ilap_check_limit(&alone, limit).verdict;
    double breach = log(figure.value / limit->bound) *
                    (limit->measure.direction == ILAP_LESS_IS_BETTER ? 1 : -1);
    ilap_arena_free(&arena);
    if (isnan(figure.value)) return;
    if (verdict == ILAP_GATE_FAIL) breach = fmax(breach, LEAST_BREACH);
    if (verdict == ILAP_GATE_FAIL || (verdict == ILAP_GATE_UNDECIDED && !entrant->limits))
        entrant->limits = verdict == ILAP_GATE_FAIL ? ILAP_LIMITS_BROKEN : ILAP_LIMITS_UNSURE;
    if (!(breach > entrant->breach)) return;
    entrant->breach = breach;
    trial->reason = ilap_format(
        &search->fitting, "its %s is about %s, and the limit is %s", limit->measure.name,
        ilap_phrase_value(&search->fitting, figure.value,
                          is_change ? "ratio" : ilap_unit_names[limit->measure.unit]),
        limit->text);
}

static void hold_to_limits(ilap_search *search, size_t own) {
    ilap_entrant *entrant = &search->race.entrants[own];
    ilap_trial *trial = &search->trials[own];
    if (entrant->is_out || !trial->observations || trial->broke_limits) return;
    entrant->breach = 0;
    entrant->limits = ILAP_LIMITS_HOLD;
    trial->reason = NULL;
    ILAP_EACH (limit, &search->job->asked.limits)
        if (limit->kind != ILAP_OF_OUTPUT) hold_to_limit(search, own, limit);
}

void ilap_take_stock(ilap_search *search) {
    ilap_race *race = &search->race;
    ilap_arena_free(&search->fitting);
    ILAP_EACH (track, &search->tracks)
        track->scores = ilap_fit_scores(&search->fitting, &track->readings, race->count);
    race->scores = search->tracks.items[0].scores;
    double *costs = ILAP_NEW(&search->fitting, double, race->count),
           sign = search->plan->goal.direction == ILAP_LESS_IS_BETTER ? 1 : -1;
    for (size_t i = 0; i < race->count; i++) {
        costs[i] = sign * race->scores.values[i];
        race->entrants[i].memory_bytes = ilap_rough_figure(search, "memory", i);
        hold_to_limits(search, i);
    }
    race->scores.values = costs;
}

ilap_search_clock ilap_read_clock(const ilap_search *search) {
    const ilap_job *job = search->job;
    size_t leader = ilap_find_leader(&search->race);
    double look_ns = search->looks ? search->looks_ns / (double)search->looks : 0;
    return (ilap_search_clock){
        search->plan->has_time_limit
            ? job->budget.budget_ns
            : ilap_usual_time_ns(search->race.count, look_ns) + search->waited_ns,
        ilap_since_ns(job->start_ns), look_ns,
        leader == ILAP_NOBODY ? 0
                              : (double)job->budget.tail_calls * search->trials[leader].call_ns};
}

size_t ilap_count_tried(const ilap_search *search) {
    size_t count = 0;
    for (size_t i = 0; i < search->race.count; i++) count += search->trials[i].was_started;
    return count;
}

void ilap_rule_out(ilap_search *search, size_t candidate, const char *reason) {
    ilap_entrant *all = search->race.entrants;
    const ilap_variant *variant = &search->job->plan.variants.items[candidate];
    all[candidate].is_out = true;
    search->trials[candidate].reason = ilap_strdup(search->arena, reason);
    for (size_t i = candidate + 1; candidate && i < search->race.count; i++) {
        if (all[i].reference != candidate || all[i].is_out) continue;
        all[i].is_out = true;
        search->trials[i].reason =
            ilap_format(search->arena, "its outputs could be checked only against %s, which is out",
                        variant->name);
    }
}

static void show_progress(void *context, const ilap_progress *part) {
    const ilap_search *search = context;
    (void)part;
    search->observer.progress(search->observer.context,
                              &(ilap_progress){0, search->doing, search->leader,
                                               ilap_since_ns(search->job->start_ns),
                                               search->expected_ns});
}

static void show_log(void *context, const char *bytes, size_t size) {
    const ilap_search *search = context;
    search->observer.log(search->observer.context, bytes, size);
}

ilap_observer ilap_observe_search(ilap_search *search) {
    return (ilap_observer){search, search->observer.progress ? show_progress : NULL,
                           search->observer.log ? show_log : NULL};
}
