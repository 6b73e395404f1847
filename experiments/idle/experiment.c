/* `inferlap idle`: how long a call takes after each of several pauses.
 *
 * One variant is loaded at a time, since any other work would keep a shared device awake. A round
 * is one trial at each pause, in random order. A variant gets a fresh launch for each round, unless
 * loading takes long compared with a round. */
#include <math.h>

#include "core/base/text.h"
#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "core/stats/cliff.h"
#include "experiments/idle/figures.h"
#include "experiments/idle/rest.h"
#include "experiments/idle/view.h"
#include "measures/samples.h"
#include "measuring/job/experiment.h"
#include "measuring/runner/calls.h"
#include "measuring/runner/lifecycle.h"
#include "measuring/runner/outputs.h"
#include "plan/command_settings.h"
#include "plan/plan.h"
#include "plan/ranges.h"

#define BUDGET_PER_VARIANT_NS (90 * ILAP_S)
/* What a trial takes beyond its pause, for a quick model. */
#define TRIAL_NS (150 * ILAP_MS)
/* A device that slept takes longer to regain its clocks than a stopped process does. */
#define REWARM_NS (100 * ILAP_MS)

/* The rest of the budget is for closing the workers and writing the result. */
#define USABLE_BUDGET 0.98
/* Rounds leave what is past this share of a variant's time to bisecting. */
#define SHARE_FOR_ROUNDS 0.6
/* The next round may take this much longer than the last, and a load or a trial this much. */
#define ROUND_ALLOWANCE 1.05
#define SETUP_ALLOWANCE 1.5
/* A launch lasts at least this many times as long as its loading and warming up. */
#define LAUNCH_OVER_SETUP 3
enum { FEWEST_ROUNDS = 3, USUAL_ROUNDS = 5, MOST_ROUNDS = 12, MOST_ROUNDS_GIVEN_TIME = 1000 };

/* Variants are paired by launch and round, so those choose the request. A prime leads through all
 * of a small set. */
enum { POSITIONS_PER_LAUNCH = 1009 };

#define DEFAULT_PAUSES "0,10ms,50ms,200ms,500ms,1s,2s,4s"

static const ilap_setting pause_setting = ILAP_SETTING(
    "pause", "TIMES",
    "a list or range of pauses, such as 0,1s,3min or 0-2s+250ms (default: " DEFAULT_PAUSES ")",
    .experiment = "idle", .traits = ILAP_REPEATS | ILAP_UNRECORDED);
static const ilap_setting *const setting_list[] = {&pause_setting, NULL};
static const ilap_setting_group settings_group = {"Idle", ILAP_SECTION_EXPERIMENTS, setting_list};

typedef struct {
    ilap_numbers pauses_ns;
    double round_ns; /* the pauses of one round */
} idle_plan;

typedef struct {
    ilap_contender *contender;
    ilap_curve curve;
    size_t rounds;
    size_t position; /* with requests: that of the one which this round takes */
    double spent_ns; /* in earlier launches */
    uint64_t launch_began;
    bool finished, ran_out;
} subject;

typedef struct {
    ilap_runner *runner;
    const idle_plan *plan;
    double allowance_ns; /* for each variant */
    size_t fixed_rounds, most_rounds,
        rounds_per_launch; /* the first and last are 0 when not fixed */
} experiment;

/* A pause costs about the same whatever follows it, so it shows best before a small call. */
static bool adjust(ilap_arena *arena, ilap_arguments *arguments, ilap_job *job, ilap_error *error) {
    job->own = ILAP_NEW(arena, idle_plan, 1);
    bool has_server = ilap_names_a_server(arguments); /* its request cannot be a lone token */
    ILAP_EACH (engine, &ilap_engines)
        if (!has_server && (*engine)->prefer_small_calls &&
            !(*engine)->prefer_small_calls(arena, &arguments->settings, error))
            return false;
    return ilap_set_default(arena, &arguments->settings, &pause_setting, DEFAULT_PAUSES, error);
}

static size_t fixed_rounds(const ilap_assignments *settings) {
    if (!ilap_lookup(settings, &ilap_runs_setting) &&
        !ilap_lookup(settings, &ilap_launches_setting))
        return 0;
    return (size_t)(ilap_number_of(settings, &ilap_runs_setting, 1) *
                    ilap_number_of(settings, &ilap_launches_setting, 1));
}

static const char *phrase_notice(ilap_arena *arena, const ilap_numbers *pauses_ns,
                                 double budget_ns) {
    double seconds = ceil(budget_ns / ILAP_S);
    return ilap_format(arena,
                       "Timing calls after %zu pause%s of up to %s. This takes at most %.0f %s, or "
                       "one load and one trial of each model if that is longer.",
                       pauses_ns->count, ilap_plural(pauses_ns->count),
                       ilap_format_duration(arena, pauses_ns->items[pauses_ns->count - 1]),
                       seconds < 300 ? seconds : ceil(seconds / 60), seconds < 300 ? "s" : "min");
}

static bool plan_pauses(ilap_arena *arena, ilap_job *job, ilap_error *error) {
    const ilap_plan *plan = &job->plan;
    idle_plan *idle = job->own;
    const ilap_assignment *pauses = ilap_lookup(&plan->settings, &pause_setting);
    const char *list = ilap_join(arena, &pauses->sweep, ",");

    if (!ilap_expand_durations(arena, list, &idle->pauses_ns, error))
        return ILAP_CONTEXT(error, "%s", pauses->origin);
    ILAP_EACH (pause_ns, &idle->pauses_ns) idle->round_ns += *pause_ns + TRIAL_NS;
    /* Long pauses get time for the fewest rounds, and as much again for bisecting. */
    double rounds = (double)ILAP_MAX(fixed_rounds(&plan->settings), FEWEST_ROUNDS) + FEWEST_ROUNDS,
           variants = (double)plan->variants.count;
    double budget_ns =
        ilap_number_of(&plan->settings, &ilap_time_setting,
                       variants * fmax(BUDGET_PER_VARIANT_NS, rounds * idle->round_ns));
    job->budget.budget_ns = job->budget.limit_ns = budget_ns;
    job->notice = phrase_notice(arena, &idle->pauses_ns, budget_ns);
    if (budget_ns >= variants * idle->round_ns) return true;
    ilap_error_set(error, "one trial at each pause takes %s, and --time is %s",
                   ilap_format_duration(arena, variants * idle->round_ns),
                   ilap_format_duration(arena, budget_ns));
    return ILAP_HINT(error, "Raise --time, or give fewer or shorter pauses with --pause.");
}

static double spent_ns(const subject *s) { return s->spent_ns + ilap_since_ns(s->launch_began); }

static ilap_paused_calls trial_for(const subject *s, double pause_ns) {
    double call_ns = s->contender->call_ns;
    bool is_slow = call_ns >= ILAP_SLOW_CALL_NS;
    return (ilap_paused_calls){.pause_ns = pause_ns,
                               .rewarm_ns = is_slow ? 0 : REWARM_NS,
                               .warm_calls = is_slow                  ? 1
                                             : call_ns > 20 * ILAP_MS ? 3
                                                                      : 7,
                               .later_calls = is_slow ? 1 : 3,
                               .position = s->position};
}

/* The log of the penalty; NaN if the trial failed, or the variant has all the samples that it may.
 */
static double run_trial(experiment *e, subject *s, double pause_ns, bool bisects) {
    ilap_arena *arena = e->runner->arena;
    ilap_paused_calls calls = trial_for(s, pause_ns);
    ilap_runner_announce(e->runner,
                         ilap_format(arena, "%s %s:", bisects ? "bisecting at" : "pausing",
                                     ilap_format_duration(arena, pause_ns)),
                         s->contender);
    ilap_block *block = ilap_interrupted() ? NULL : ilap_time_paused_block(s->contender, &calls);
    if (!block) return NAN;
    block->bisects = bisects;
    double log_penalty = log(block->after_ns.items[0] / s->contender->call_ns);
    ilap_curve_add(arena, &s->curve, pause_ns, log_penalty);
    return log_penalty;
}

static bool has_time_for(const experiment *e, const subject *s, double pause_ns) {
    ilap_paused_calls trial = trial_for(s, pause_ns);
    double calls_ns = (double)(trial.warm_calls + 1 + trial.later_calls) * s->contender->call_ns;
    return spent_ns(s) + trial.rewarm_ns + pause_ns + calls_ns <= e->allowance_ns;
}

/* False if it was cut short. A variant's first trial always happens. */
static bool run_round(experiment *e, subject *s) {
    const ilap_numbers *pauses_ns = &e->plan->pauses_ns;
    size_t *order = ILAP_NEW(e->runner->arena, size_t, pauses_ns->count);
    ilap_random_order(&e->runner->random, order, pauses_ns->count);
    for (size_t i = 0; i < pauses_ns->count; i++) {
        double pause_ns = pauses_ns->items[order[i]];
        if (s->curve.count && !has_time_for(e, s, pause_ns)) {
            s->finished = true;
            s->ran_out = s->rounds < (e->fixed_rounds ? e->fixed_rounds : USUAL_ROUNDS);
            return false;
        }
        if (isnan(run_trial(e, s, pause_ns, false))) return false;
    }
    s->rounds++;
    return true;
}

/* When even the shortest pause has a penalty, the step may lie below it: trials with none show
 * that. */
static size_t look_for_step(experiment *e, subject *s) {
    const ilap_curve_point *shortest = s->curve.items;
    bool starts_high = shortest && shortest->pause_ns > 0 && s->rounds >= FEWEST_ROUNDS;
    if (starts_high)
        ILAP_EACH (log_penalty, &shortest->log_penalties)
            starts_high &= *log_penalty >= log(ILAP_SMALLEST_STEP);
    for (int i = 0; starts_high && i < USUAL_ROUNDS && has_time_for(e, s, 0); i++)
        if (isnan(run_trial(e, s, 0, true))) return 0;
    return ilap_find_step(&s->curve);
}

/* At each pause, two trials that agree decide which side of the step it is on. */
static void bisect(experiment *e, subject *s, size_t step, double overhead_ns) {
    double low_ns = s->curve.items[step - 1].pause_ns, high_ns = s->curve.items[step].pause_ns;
    double halfway =
        (ilap_point_level(&s->curve.items[step - 1]) + ilap_point_level(&s->curve.items[step])) / 2;
    for (double pause_ns; (pause_ns = ilap_next_bisection_ns(low_ns, high_ns)) > 0;) {
        if (spent_ns(s) + 3 * (pause_ns + overhead_ns) > e->allowance_ns) return;
        int votes[2] = {0};
        while (votes[0] < 2 && votes[1] < 2) {
            double log_penalty = run_trial(e, s, pause_ns, true);
            if (isnan(log_penalty)) return;
            votes[log_penalty > halfway]++;
        }
        *(votes[1] == 2 ? &high_ns : &low_ns) = pause_ns;
    }
}

/* After a round: bisects and finishes if it is time to. */
static void decide(experiment *e, subject *s, double round_ns) {
    bool fits = spent_ns(s) + round_ns <= e->allowance_ns;
    bool crowds_out_bisection =
        s->rounds >= FEWEST_ROUNDS && spent_ns(s) + round_ns > SHARE_FOR_ROUNDS * e->allowance_ns;
    bool is_last = !fits || s->rounds >= e->most_rounds;
    size_t step =
        is_last || (!e->fixed_rounds && (s->rounds >= USUAL_ROUNDS || crowds_out_bisection))
            ? look_for_step(e, s)
            : 0;
    double paused_ns = e->plan->round_ns - TRIAL_NS * (double)e->plan->pauses_ns.count;
    if (step)
        bisect(e, s, step,
               SETUP_ALLOWANCE * (round_ns - paused_ns) / (double)e->plan->pauses_ns.count);
    s->finished = is_last || step;
    s->ran_out = !fits && s->rounds < (e->fixed_rounds ? e->fixed_rounds : USUAL_ROUNDS);
}

static void run_launch(experiment *e, subject *s, size_t position) {
    ilap_contender *contender = s->contender;
    ilap_launch_options options = ilap_usual_options(contender);
    options.start_position = position;
    s->launch_began = ilap_awake_ns();
    ilap_runner_announce(e->runner, "loading", contender);
    /* Never pinned by default: the core that a worker wakes on is part of what idling costs. */
    bool sound = ilap_begin_launch(contender, &options, &e->runner->budget);
    double setup_ns = ilap_since_ns(s->launch_began);
    for (size_t rounds = 1; sound && !s->finished; rounds++) {
        if (!ilap_is_loaded(contender)) break;
        s->position = (contender->record->launches.count - 1) * POSITIONS_PER_LAUNCH + rounds - 1;
        uint64_t began = ilap_awake_ns();
        if (!run_round(e, s)) break;
        double round_ns = ROUND_ALLOWANCE * ilap_since_ns(began);
        const ilap_numbers *pauses_ns = &e->plan->pauses_ns;
        if (s->rounds == 1 && has_time_for(e, s, pauses_ns->items[pauses_ns->count - 1]) &&
            !ilap_watch_gpu_rest(e->runner, contender, pauses_ns))
            break;
        decide(e, s, round_ns);
        bool is_time_to_relaunch =
            ilap_since_ns(s->launch_began) >= LAUNCH_OVER_SETUP * setup_ns &&
            spent_ns(s) + SETUP_ALLOWANCE * setup_ns + round_ns <= e->allowance_ns;
        if (e->rounds_per_launch ? rounds == e->rounds_per_launch : is_time_to_relaunch) break;
    }
    ilap_end_launch(contender);
    s->spent_ns = spent_ns(s);
}

static const char *run_launches(experiment *e) {
    ilap_runner *runner = e->runner;
    size_t count = runner->contenders.count;
    subject *subjects = ILAP_NEW(runner->arena, subject, count);
    for (size_t i = 0; i < count; i++) subjects[i].contender = &runner->contenders.items[i];
    for (bool any = true; any && !ilap_interrupted(); runner->progress.launch++) {
        any = false;
        ilap_random_order(&runner->random, runner->start_order, count);
        for (size_t i = 0; i < count && !ilap_interrupted(); i++) {
            subject *s = &subjects[runner->start_order[i]];
            if (s->finished || s->contender->record->error || ilap_is_full(s->contender)) continue;
            run_launch(e, s, i);
            any = true;
        }
        ilap_check_outputs(runner);
    }
    bool ran_out = false, filled_up = false;
    for (size_t i = 0; i < count; i++) {
        ran_out |= subjects[i].ran_out;
        filled_up |= !subjects[i].finished && ilap_is_full(subjects[i].contender);
    }
    return ilap_interrupted() ? "interrupt" : filled_up ? "samples" : ran_out ? "time" : "trials";
}

static const char *schedule(ilap_runner *runner, const ilap_job *job) {
    const ilap_assignments *settings = &job->plan.settings;
    experiment e = {runner, job->own, .fixed_rounds = fixed_rounds(settings)};
    e.most_rounds = e.fixed_rounds                              ? e.fixed_rounds
                    : ilap_lookup(settings, &ilap_time_setting) ? MOST_ROUNDS_GIVEN_TIME
                                                                : MOST_ROUNDS;
    if (runner->budget.fixed_launches)
        e.rounds_per_launch = e.fixed_rounds / runner->budget.fixed_launches;
    runner->exclusive = true;
    runner->progress.expected_ns = runner->budget.budget_ns;
    e.allowance_ns = USABLE_BUDGET * (runner->budget.budget_ns - ilap_runner_elapsed_ns(runner)) /
                     (double)runner->contenders.count;
    return run_launches(&e);
}

static void analyse(ilap_result *result, const ilap_runner *runner, const ilap_job *job) {
    size_t pauses = ((const idle_plan *)job->own)->pauses_ns.count;
    ilap_add_idle_figures(result);
    (void)runner;
    if (ilap_stopped_by(result, "samples")) {
        ilap_warn(result, "cut_short",
                  "a variant reached the limit on samples, in which tokens count too, before it "
                  "had made all its trials. Use smaller calls, or fewer pauses.");
        return;
    }
    ILAP_EACH (variant, &result->variants) {
        size_t tried = ilap_idle_of(variant)->points.count;
        if (tried && tried < pauses && !ilap_interrupted())
            ilap_warn(
                result, "cut_short",
                "the time ran out when %s had been tried at %zu of the %zu pauses. Raise --time.",
                variant->name, tried, pauses);
        size_t made = 0, asked = fixed_rounds(&job->plan.settings) * pauses;
        ILAP_EACH_BLOCK (trial, variant) made += !trial->bisects;
        if (tried >= pauses && made < asked && !ilap_interrupted())
            ilap_warn(result, "cut_short",
                      "the time ran out when %s had made %zu of its %zu trials. Raise --time.",
                      variant->name, made, asked);
    }
}

const ilap_experiment ilap_idle_experiment = {
    .kind = {"idle", &ilap_idle_view, &ilap_idle_fields, ilap_list_pauses},
    .usage = {"MODEL...",
              "whether a call is slower after a pause",
              {"idle model.onnx", "idle model.gguf --pause 0-2s+250ms"},
              {{"pause", "the pauses to try, such as 0,100ms,1s"},
               {"time", "the most time to take, such as 2min"},
               {"json", "save the whole result"},
               {"html", "one page, with plots"},
               {"verbose", "show every figure"}}},
    .settings = &settings_group,
    .adjust = adjust,
    .plan = plan_pauses,
    .schedule = schedule,
    .analyse = analyse};
