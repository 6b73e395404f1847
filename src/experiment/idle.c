/* `inferlap idle`: how long a call takes after each of several pauses.
 *
 * One variant is loaded at a time, since any other work would keep a shared device awake. A round
 * is one trial at each pause, in random order. A variant gets a fresh launch for each round, unless
 * loading is dear beside a round. */
#include "analysis/idle.h"
#include "base/text.h"
#include "experiment/experiment.h"
#include "experiment/outputs.h"
#include "plan/ranges.h"
#include "platform/signals.h"
#include "platform/suspend.h"
#include "result/json.h"
#include "runner/trial.h"
#include "runner/warmup.h"
#include "stats/cliff.h"

#include <math.h>

#define BUDGET_PER_VARIANT_NS (90 * ILAP_S)
/* What a trial takes beyond its pause, for a quick model. */
#define TRIAL_NS (150 * ILAP_MS)
/* A device that slept takes longer to regain its clocks than a stopped process does. */
#define REWARM_NS (100 * ILAP_MS)

enum { FEWEST_ROUNDS = 3, USUAL_ROUNDS = 5, MOST_ROUNDS = 12, MOST_ROUNDS_GIVEN_TIME = 1000 };

typedef struct {
    ilap_numbers pauses_ns;
    double round_ns; /* the pauses of one round */
} idle_plan;

typedef struct {
    ilap_contender *contender;
    ilap_curve curve;
    size_t rounds;
    double spent_ns; /* in earlier launches */
    uint64_t launch_began;
    bool finished, ran_out;
} subject;

typedef struct {
    ilap_runner runner;
    const idle_plan *plan;
    double allowance_ns; /* for each variant */
    size_t fixed_rounds, most_rounds,
        rounds_per_launch; /* the first and last are 0 when not fixed */
} experiment;

static bool set_default(ilap_arena *arena, ilap_assignments *settings, ilap_setting_id id,
                        const char *value, ilap_error *error) {
    const ilap_assignment *given = ilap_lookup(settings, id);
    if (given && given->source != ILAP_FROM_DEFAULT) return true;
    return ilap_assign(arena, settings, id, ILAP_FROM_DEFAULT, ilap_flag_of(arena, id), value,
                       error);
}

/* Makes a GGUF's call one token into an empty cache, where the user has not said otherwise. */
static bool adjust(ilap_arena *arena, ilap_arguments *arguments, ilap_job *job, ilap_error *error) {
    ilap_assignments *settings = &arguments->settings;
    job->own = ILAP_NEW(arena, idle_plan, 1);
    const ilap_assignment *prompt = ilap_lookup(settings, ILAP_SET_N_PROMPT);
    bool has_test = (prompt->source != ILAP_FROM_DEFAULT && prompt->number > 0) ||
                    ilap_lookup(settings, ILAP_SET_PG);
    return set_default(arena, settings, ILAP_SET_N_PROMPT, "0", error) &&
           set_default(arena, settings, ILAP_SET_N_GEN, has_test ? "0" : "1", error) &&
           set_default(arena, settings, ILAP_SET_CTX_SIZE, "512", error) &&
           set_default(arena, settings, ILAP_SET_BATCH_SIZE, "512", error) &&
           set_default(arena, settings, ILAP_SET_PAUSE, ILAP_DEFAULT_PAUSES, error);
}

static size_t fixed_rounds(const ilap_assignments *settings) {
    if (!ilap_lookup(settings, ILAP_SET_RUNS) && !ilap_lookup(settings, ILAP_SET_LAUNCHES))
        return 0;
    return (size_t)(ilap_number_of(settings, ILAP_SET_RUNS, 1) *
                    ilap_number_of(settings, ILAP_SET_LAUNCHES, 1));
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
    const ilap_assignment *pauses = ilap_lookup(&plan->settings, ILAP_SET_PAUSE);
    const char *list = ilap_join(arena, &pauses->sweep, ",");

    if (!ilap_expand_durations(arena, list, &idle->pauses_ns, error))
        return ILAP_CONTEXT(error, "%s", pauses->origin);
    ILAP_EACH (pause_ns, &idle->pauses_ns) idle->round_ns += *pause_ns + TRIAL_NS;
    /* Long pauses get time for the fewest rounds, and as much again for bisecting. */
    double rounds = (double)ILAP_MAX(fixed_rounds(&plan->settings), FEWEST_ROUNDS) + FEWEST_ROUNDS,
           variants = (double)plan->variants.count;
    double budget_ns =
        ilap_number_of(&plan->settings, ILAP_SET_TIME,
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

static ilap_idle_trial trial_for(const subject *s, double pause_ns) {
    double call_ns = s->contender->call_ns;
    bool is_slow = call_ns >= ILAP_SLOW_CALL_NS;
    return (ilap_idle_trial){.pause_ns = pause_ns,
                             .rewarm_ns = is_slow ? 0 : REWARM_NS,
                             .warm_calls = is_slow                  ? 1
                                           : call_ns > 20 * ILAP_MS ? 3
                                                                    : 7,
                             .later_calls = is_slow ? 1 : 3};
}

/* The log of the penalty, or NaN if the trial did not finish. */
static double run_trial(experiment *e, subject *s, double pause_ns, bool bisects) {
    ilap_idle_trial trial = trial_for(s, pause_ns);
    trial.bisects = bisects;
    ilap_runner_announce(&e->runner,
                         ilap_format(e->runner.arena,
                                     "%s %s:", bisects ? "bisecting at" : "pausing",
                                     ilap_format_duration(e->runner.arena, pause_ns)),
                         s->contender);
    if (ilap_interrupted() || !ilap_contender_idle_trial(s->contender, &trial)) return NAN;
    const ilap_launch_record *launch = ilap_current_launch(s->contender);
    double log_penalty = log(launch->blocks.items[launch->blocks.count - 1].after_ns.items[0] /
                             s->contender->call_ns);
    ilap_curve_add(e->runner.arena, &s->curve, pause_ns, log_penalty);
    return log_penalty;
}

static bool has_time_for(const experiment *e, const subject *s, double pause_ns) {
    ilap_idle_trial trial = trial_for(s, pause_ns);
    double calls_ns = (double)(trial.warm_calls + 1 + trial.later_calls) * s->contender->call_ns;
    return spent_ns(s) + trial.rewarm_ns + pause_ns + calls_ns <= e->allowance_ns;
}

/* False if it was cut short. A variant's first trial always happens. */
static bool run_round(experiment *e, subject *s) {
    const ilap_numbers *pauses_ns = &e->plan->pauses_ns;
    size_t *order = ILAP_NEW(e->runner.arena, size_t, pauses_ns->count);
    ilap_random_order(&e->runner.random, order, pauses_ns->count);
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
        s->rounds >= FEWEST_ROUNDS && spent_ns(s) + round_ns > 0.6 * e->allowance_ns;
    bool is_last = !fits || s->rounds >= e->most_rounds;
    size_t step =
        is_last || (!e->fixed_rounds && (s->rounds >= USUAL_ROUNDS || crowds_out_bisection))
            ? look_for_step(e, s)
            : 0;
    double paused_ns = e->plan->round_ns - TRIAL_NS * (double)e->plan->pauses_ns.count;
    if (step) bisect(e, s, step, 1.5 * (round_ns - paused_ns) / (double)e->plan->pauses_ns.count);
    s->finished = is_last || step;
    s->ran_out = !fits && s->rounds < (e->fixed_rounds ? e->fixed_rounds : USUAL_ROUNDS);
}

static void run_launch(experiment *e, subject *s, size_t position) {
    ilap_contender *contender = s->contender;
    const ilap_variant *variant = contender->feed->variant;
    s->launch_began = ilap_awake_ns();
    ilap_runner_announce(&e->runner, "loading", contender);
    /* Never pinned by default: the core that a worker wakes on is part of what idling costs. */
    bool sound =
        ilap_contender_load(contender, position, variant->has_cpus ? &variant->cpus : NULL) &&
        ilap_contender_first_call(contender) && ilap_warm_up(contender, &e->runner.budget);
    double setup_ns = ilap_since_ns(s->launch_began);
    for (size_t rounds = 1; sound && !s->finished; rounds++) {
        if (!ilap_is_loaded(contender)) break;
        uint64_t began = ilap_awake_ns();
        if (!run_round(e, s)) break;
        double round_ns = 1.05 * ilap_since_ns(began);
        decide(e, s, round_ns);
        bool has_paid = ilap_since_ns(s->launch_began) >= 3 * setup_ns &&
                        spent_ns(s) + 1.5 * setup_ns + round_ns <= e->allowance_ns;
        if (e->rounds_per_launch ? rounds == e->rounds_per_launch : has_paid) break;
    }
    ilap_contender_close(contender);
    s->spent_ns = spent_ns(s);
}

static const char *run_launches(experiment *e) {
    ilap_runner *runner = &e->runner;
    size_t count = runner->contenders.count;
    subject *subjects = ILAP_NEW(runner->arena, subject, count);
    for (size_t i = 0; i < count; i++) subjects[i].contender = &runner->contenders.items[i];
    for (bool any = true; any && !ilap_interrupted(); runner->progress.launch++) {
        any = false;
        ilap_random_order(&runner->random, runner->start_order, count);
        for (size_t i = 0; i < count && !ilap_interrupted(); i++) {
            subject *s = &subjects[runner->start_order[i]];
            if (s->finished || s->contender->record->error) continue;
            run_launch(e, s, i);
            any = true;
        }
        ilap_check_outputs(runner);
    }
    bool ran_out = false;
    for (size_t i = 0; i < count; i++) ran_out |= subjects[i].ran_out;
    return ilap_interrupted() ? "interrupt" : ran_out ? "time" : "trials";
}

static json_t *measure(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                       ilap_error *error) {
    const idle_plan *idle = job->own;
    const ilap_assignments *settings = &job->plan.settings;
    experiment e = {.plan = idle, .fixed_rounds = fixed_rounds(settings)};
    ilap_runner *runner = &e.runner;
    if (!ilap_start_job(arena, job, observer, runner, error)) return NULL;
    e.most_rounds = e.fixed_rounds                         ? e.fixed_rounds
                    : ilap_lookup(settings, ILAP_SET_TIME) ? MOST_ROUNDS_GIVEN_TIME
                                                           : MOST_ROUNDS;
    if (runner->budget.fixed_launches)
        e.rounds_per_launch = e.fixed_rounds / runner->budget.fixed_launches;

    runner->recording.exclusive = true;
    ilap_run_trials(runner);
    runner->progress.expected_ns = runner->budget.budget_ns;
    e.allowance_ns = 0.98 * (runner->budget.budget_ns - ilap_runner_elapsed_ns(runner)) /
                     (double)runner->contenders.count;
    ilap_runner_finish(runner, run_launches(&e));
    json_t *result = ilap_conclude("idle", job, runner, ilap_add_idle_figures);
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        size_t tried = json_array_size(ilap_get(variant, "idle.points"));
        if (tried && tried < idle->pauses_ns.count && !ilap_interrupted())
            ilap_warn(
                result, "cut_short",
                "the time ran out when %s had been tried at %zu of the %zu pauses. Raise --time.",
                ilap_get_text(variant, "name"), tried, idle->pauses_ns.count);
    }
    return result;
}

const ilap_experiment ilap_idle = {"idle", ILAP_IN_IDLE, adjust, plan_pauses, measure};
