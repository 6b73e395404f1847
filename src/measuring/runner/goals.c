#include "measuring/runner/goals.h"

#include <math.h>

#include "core/base/text.h"
#include "core/stats/stopping.h"
#include "measures/gate.h"
#include "measures/precision.h"
#include "measures/samples.h"
#include "plan/command_settings.h"

/* A plain difference should be reported within this long for each variant. */
#define PROMPT_NS (2 * ILAP_S)
/* Looking sorts every sample, so a long run looks only about this often while it doubles. */
enum { LOOKS_PER_DOUBLING = 8 };

static size_t count_peers(const ilap_runner *runner, const ilap_contender *contender) {
    size_t count = 0;
    ILAP_EACH (other, &runner->contenders)
        count += !other->record->error && !other->twin_of &&
                 ilap_equal(other->feed->variant->test, contender->feed->variant->test);
    return count;
}

static double margin_of(const ilap_runner *runner) {
    return ilap_number_of(&runner->plan->settings, &ilap_margin_setting, 0) / 100;
}

static ilap_precision_goal goal_for(const ilap_runner *runner, size_t peers, double launch_ns) {
    const ilap_assignment *asked = ilap_lookup(&runner->plan->settings, &ilap_precision_setting);
    ilap_precision_goal goal = {.precision = asked ? asked->number / 100 : ILAP_DEFAULT_PRECISION,
                                .confidence = ilap_confidence_among(peers),
                                .relax_for_large = !asked && peers > 1};
    if (!goal.relax_for_large) return goal;
    double limit = 1 + runner->asked->fail_slower_percent / 100;
    bool is_late =
        ilap_runner_elapsed_ns(runner) + launch_ns > PROMPT_NS * (double)runner->contenders.count;
    goal.early_stop = !runner->may_stop_early ? ILAP_NEVER_EARLY
                      : is_late               ? ILAP_EARLY_AND_LATE
                                              : ILAP_EARLY;
    goal.margin = margin_of(runner);
    goal.threshold = isnan(limit) ? 0 : 1 / limit;
    return goal;
}

static ilap_numbers log_speedups(ilap_arena *arena, const ilap_contender *baseline,
                                 const ilap_contender *variant) {
    ilap_pairing pairing = ilap_pair_up(arena, ilap_marked_series_of(baseline->record),
                                        ilap_marked_series_of(variant->record));
    return ilap_log_speedups(arena, &pairing.baseline, &pairing.variant);
}

bool ilap_medians_are_precise(const ilap_runner *runner, double launch_ns) {
    ilap_arena arena = {0};
    const size_t *baselines = ilap_find_baselines(&arena, runner, false);
    bool precise = runner->launches > 1;
    for (size_t i = 0; precise && i < runner->plan->variants.count; i++) {
        const ilap_contender *contender = &runner->contenders.items[i];
        size_t peers = count_peers(runner, contender);
        if (contender->record->error || (baselines[i] == i && peers > 1)) continue;
        ilap_precision_goal goal = goal_for(runner, peers, launch_ns);
        ilap_numbers logs =
            peers > 1 ? log_speedups(&arena, &runner->contenders.items[baselines[i]], contender)
                      : ilap_log_latencies(&arena, &contender->record->series);
        precise = ilap_goal_met(&goal, logs.items, logs.count);
    }
    ilap_arena_free(&arena);
    return precise;
}

static bool is_far_from(ilap_estimate figure, double bound) {
    return ilap_width_for_limit(figure, bound) <= 1;
}

static bool is_precise(const ilap_runner *runner, const ilap_subject *subject,
                       const ilap_measure *measure) {
    ilap_figure figure = ilap_take_figure(subject, measure);
    const ilap_assignment *asked = ilap_lookup(&runner->plan->settings, &ilap_precision_setting);
    return isnan(figure.estimate.value) ||
           ilap_width_for_measure(&figure, asked ? asked->number / 100 : NAN) <= 1;
}

static bool is_limited(const ilap_asked *asked, const ilap_measure *measure) {
    ILAP_EACH (limit, &asked->limits)
        if (ilap_equal(limit->measure.name, measure->name)) return true;
    return false;
}

static bool is_settled(const ilap_runner *runner, const ilap_subject *subject, bool is_a_baseline) {
    const ilap_asked *asked = runner->asked;
    ILAP_EACH (limit, &asked->limits) {
        if (limit->kind == ILAP_OF_OUTPUT) continue;
        ilap_gate_check check = ilap_check_limit(subject, limit);
        if (check.verdict != ILAP_GATE_UNCHECKED && !is_far_from(check.figure, check.bound))
            return false;
    }
    ILAP_EACH (measure, &asked->measures)
        if (!is_a_baseline && !is_limited(asked, measure) && !is_precise(runner, subject, measure))
            return false;
    if (isnan(asked->fail_slower_percent)) return true;
    /* Only a mean that is surely beyond --fail-slower fails it, so one that looks so is followed
     * up. */
    ilap_limit on_mean = {ILAP_RELATIVE, .bound = 1 + asked->fail_slower_percent / 100};
    ilap_error ignored;
    ilap_find_measure(subject->own->arena, "mean", &on_mean.measure, &ignored);
    ilap_gate_check mean = ilap_check_limit(subject, &on_mean);
    return !(mean.figure.value > mean.bound) || is_far_from(mean.figure, mean.bound);
}

bool ilap_has_what_was_asked(const ilap_runner *runner) {
    if (!runner->asked->measures.count && !ilap_has_gate(runner->asked)) return true;
    if (runner->launches % ILAP_MAX(runner->launches / LOOKS_PER_DOUBLING, 1)) return false;
    ilap_arena arena = {0};
    size_t count = runner->plan->variants.count;
    const size_t *baselines = ilap_find_baselines(&arena, runner, false);
    ilap_observations *all = ILAP_NEW(&arena, ilap_observations, count);
    bool settled = true;
    for (size_t i = 0; settled && i < count; i++) {
        const ilap_contender *contender = &runner->contenders.items[i];
        size_t peers = count_peers(runner, contender);
        all[i] = *ilap_observe_contender(&arena, contender);
        ilap_subject subject = {.own = &all[i],
                                .theirs = baselines[i] == i ? NULL : &all[baselines[i]],
                                .baseline_name = "baseline",
                                .paired = true,
                                .own_level = ilap_level_after_stopping(ILAP_CONFIDENCE),
                                .change_level =
                                    ilap_level_after_stopping(ilap_confidence_among(peers)),
                                .margin = margin_of(runner)};
        settled =
            contender->record->error || is_settled(runner, &subject, !subject.theirs && peers > 1);
    }
    ilap_arena_free(&arena);
    return settled;
}

double ilap_share_of_needed_calls(const ilap_runner *runner) {
    double share = INFINITY;
    ILAP_EACH (contender, &runner->contenders) {
        size_t calls = 0;
        if (contender->record->error || contender->twin_of || !runner->budget.tail_calls) continue;
        ILAP_EACH_BLOCK (block, contender->record) calls += block->samples_ns.count;
        share = fmin(share, (double)calls / (double)runner->budget.tail_calls);
    }
    return share;
}
