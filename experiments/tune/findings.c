#include "experiments/tune/findings.h"

#include <math.h>

#include "core/base/text.h"

#include "core/platform/files.h"
#include "experiments/tune/shipping.h"
#include "result/fields.h"

/* The time that trying the rest is said to need, over the least that it could take. */
#define TIME_TO_SPARE 3

static ilap_fate fate_of(const ilap_race *race, size_t own) {
    if (race->entrants[own].is_out) return ILAP_OUT;
    if (!race->scores.looks[own]) return ILAP_UNTRIED;
    if (race->entrants[own].breach > 0) return ILAP_BEYOND_LIMITS;
    return ilap_is_beaten(race, own) ? ILAP_BEATEN : ILAP_UNBEATEN;
}

static double to_four_figures(double value) {
    double step = pow(10, floor(log10(value)) - 3);
    return step < 1 ? round(value / step) / round(1 / step) : round(value / step) * step;
}

static void add_candidate(ilap_result *result, const ilap_search *search, size_t own,
                          size_t leader) {
    const ilap_trial *trial = &search->trials[own];
    const char *goal = search->plan->goal.name;
    ilap_candidate *added = ILAP_ADD(result->arena, &result->tune.candidates, &ilap_candidate_form);
    added->name = search->job->plan.variants.items[own].name;
    added->settings = search->plan->space.spots[own].settings;
    added->status = fate_of(&search->race, own);
    added->reason = trial->reason ? ilap_strdup(result->arena, trial->reason) : NULL;
    if (added->status == ILAP_OUT || added->status == ILAP_UNTRIED) return;
    added->launches = (double)trial->launches.count;
    added->relative = to_four_figures(ilap_rough_figure(search, goal, own) /
                                      ilap_rough_figure(search, goal, leader));
    added->median_ns = to_four_figures(ilap_rough_figure(search, "median", own));
    added->items_per_second = to_four_figures(ilap_rough_figure(search, "items_per_second", own));
    added->memory_bytes = to_four_figures(ilap_rough_figure(search, "memory", own));
}

static void warn_of_untried(ilap_result *result, const ilap_search *search) {
    size_t untried = ilap_count_untried(&search->race), count = search->race.count;
    ilap_search_clock clock = ilap_read_clock(search);
    if (!untried || !result->tune.best) return;
    ilap_warn(
        result, "untried",
        "there was no time for %zu of the %zu candidates, so a better one may have been "
        "missed. --time %.0fs would allow all.",
        untried, count,
        ceil(fmax(TIME_TO_SPARE * (double)count * clock.look_ns, 2 * clock.budget_ns) / ILAP_S));
}

static void warn_of_unchecked(ilap_result *result, const ilap_search *search) {
    const ilap_contender *usual = search->trials[0].outputs;
    const ilap_variant_result *best =
        result->tune.best ? ilap_find_variant(result, result->tune.best) : NULL;
    if (best && best->output.against && best->output.requests < best->requests.count)
        ilap_warn(result, "unchecked_output",
                  "the outputs of %s were compared for only %.0f of the %.0f requests, so it may "
                  "be wrong for another. Raise --time, or give fewer.",
                  best->name, best->output.requests, best->requests.count);
    if (usual && !usual->record->outputs.count && result->tune.tried > 1)
        ilap_warn(result, "unchecked_output",
                  "%s gives no outputs that can be read, so a candidate that is wrong could not be "
                  "told. Return them from each call.",
                  usual->feed->variant->name);
}

void ilap_add_findings(ilap_result *result, const ilap_search *search) {
    const ilap_race *race = &search->race;
    ilap_tune_record *tune = &result->tune;
    size_t leader = ilap_find_leader(race);
    result->name = ilap_path_name(search->job->plan.variants.items[0].model->name);
    tune->goal = search->plan->goal.name;
    tune->tried = (double)ilap_count_tried(search);
    tune->budget_ns = round(ilap_read_clock(search).budget_ns);
    tune->search_ns = search->search_ns;
    result->skipped = search->plan->skipped;
    if (search->heats > 1) tune->noise = to_four_figures(race->scores.noise);
    if (ilap_stopped_by(result, "interrupt") && tune->tried > 1 && leader != ILAP_NOBODY &&
        race->entrants[leader].breach == 0)
        tune->leader = search->job->plan.variants.items[leader].name;
    for (size_t i = 0; i < race->count; i++) {
        add_candidate(result, search, i, leader);
        if (ilap_equal(tune->candidates.items[i].name, tune->best ? tune->best : tune->leader))
            ilap_hand_over(result->arena, &search->job->feeds[i],
                           &tune->candidates.items[i].settings, tune);
    }
    warn_of_untried(result, search);
    warn_of_unchecked(result, search);
}
