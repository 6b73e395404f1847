#include "experiments/tune/heat.h"

#include <math.h>
#include <sys/stat.h>

#include "core/base/text.h"
#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "experiments/tune/rules.h"
#include "measures/samples.h"
#include "measures/subject.h"
#include "measuring/job/job.h"
#include "measuring/runner/launch.h"
#include "measuring/runner/outputs.h"
#include "plan/command_settings.h"
#include "requests/traffic.h"
#include "result/fields.h"

/* A newcomer sits out once it is this many times worse than the first member: after one round, and
 * after two. */
static const double hopeless[] = {1.5, 1.3};
/* A launch whose first block took this much longer than its last was still warming up. */
#define STILL_WARMING 1.2
/* The calls that even the briefest timing takes, with the untimed ones. */
#define CALLS_IN_A_LOOK 6
#define SLOW_CALLS_IN_A_LOOK 2

typedef struct {
    ilap_search *search;
    const size_t *members;
    double compiling_ns, timing_ns;
} heat;

static size_t candidate_of(const heat *h, const ilap_runner *runner,
                           const ilap_contender *contender) {
    return h->members[ILAP_INDEX(contender, &runner->contenders)];
}

static bool has_blocks(const ilap_contender *contender) {
    return contender->record->launches.count && ilap_current_launch(contender)->blocks.count;
}

/* Its figure over the other's: from paired rounds where the two do the same work. */
static double ratio_to(ilap_arena *arena, const ilap_contender *own, const ilap_contender *other,
                       const ilap_measure *measure) {
    ilap_subject subject = {.own = ilap_observe_contender(arena, own),
                            .theirs = ilap_observe_contender(arena, other),
                            .baseline_name = "",
                            .paired =
                                ilap_equal(own->feed->variant->test, other->feed->variant->test),
                            .own_level = ILAP_CONFIDENCE,
                            .change_level = ILAP_CONFIDENCE};
    subject.different_work = !subject.paired;
    return ilap_take_figure(&subject, measure).change.ratio.value;
}

static double figure_of(ilap_arena *arena, const ilap_contender *own, const ilap_measure *measure) {
    ilap_subject subject = {.own = ilap_observe_contender(arena, own),
                            .own_level = ILAP_CONFIDENCE};
    return ilap_take_figure(&subject, measure).estimate.value;
}

static bool should_sit_out(const ilap_runner *runner, const ilap_contender *contender,
                           size_t rounds) {
    const heat *h = runner->referee.context;
    const ilap_search *search = h->search;
    const ilap_measure *goal = &search->plan->goal;
    const ilap_contender *first = runner->contenders.items;
    if (rounds > ILAP_COUNT(hopeless) || contender == first || !has_blocks(first) ||
        search->trials[candidate_of(h, runner, contender)].observations ||
        search->race.entrants[h->members[0]].breach > 0 || ilap_values_needed(goal) > 1)
        return false;
    ilap_arena arena = {0};
    double ratio = ratio_to(&arena, contender, first, goal);
    ilap_arena_free(&arena);
    return (goal->direction == ILAP_LESS_IS_BETTER ? ratio : 1 / ratio) > hopeless[rounds - 1];
}

/* It passed them in its first heat, and a winner meets them all again. */
static void skip_checks(ilap_contender *contender, const ilap_trial *trial) {
    contender->is_described = contender->has_outputs = contender->has_tried_new_inputs = true;
    contender->audio_output = trial->audio_output;
    contender->held_to = contender;
}

static void set_up(ilap_runner *runner, const ilap_job *job) {
    const heat *h = job->own;
    const ilap_search *search = h->search;
    runner->referee = (ilap_referee){h, should_sit_out};
    ILAP_EACH (contender, &runner->contenders) {
        size_t own = candidate_of(h, runner, contender),
               reference = search->race.entrants[own].reference;
        const ilap_trial *trial = &search->trials[own];
        const ilap_contender *outputs = search->trials[reference].outputs;
        /* It holds the candidate's compile cache from heat to heat. */
        const char *folder = ilap_format(runner->arena, "%s/candidate-%zu", job->scratch, own);
        if (mkdir(folder, 0700) == 0 || ilap_is_folder(folder)) contender->scratch = folder;
        if (!outputs && reference == own) contender->arena = search->arena;
        contender->held_to = outputs;
        ILAP_EACH (other, &runner->contenders)
            if (!outputs && candidate_of(h, runner, other) == reference) contender->held_to = other;
        if (trial->observations) skip_checks(contender, trial);
        contender->slow_start = trial->slow_start;
        runner->exclusive |= trial->needs_room;
        /* Each heat starts at another of the requests. */
        const ilap_traffic *traffic = contender->feed->traffic;
        if (traffic)
            contender->requests.position =
                ilap_random_below(&(ilap_random){search->heats}, traffic->order->count);
    }
}

static const char *launch_once(ilap_runner *runner, const ilap_job *job) {
    heat *h = job->own;
    h->compiling_ns = ilap_runner_elapsed_ns(runner);
    ilap_run_launch(runner);
    ilap_check_outputs(runner);
    h->timing_ns = runner->exclusive ? runner->timing_ns * (double)runner->contenders.count
                                     : runner->timing_ns;
    return ilap_interrupted() ? "interrupt" : "launches";
}

static void keep_outputs(ilap_search *search, size_t own, const ilap_contender *contender) {
    ilap_contender *copy = ILAP_NEW(search->arena, ilap_contender, 1);
    *copy = (ilap_contender){search->arena, &search->job->feeds[own],
                             ILAP_NEW(search->arena, ilap_variant_record, 1), .has_outputs = true};
    *copy->record = *contender->record;
    search->trials[own].outputs = copy;
}

static bool was_still_warming(const ilap_launch *launch) {
    const ilap_blocks *blocks = &launch->blocks;
    return !blocks->items[0].requests.count &&
           ilap_median_of(&blocks->items[0].samples_ns) >
               STILL_WARMING * ilap_median_of(&blocks->items[blocks->count - 1].samples_ns);
}

static void keep_look(ilap_search *search, size_t own, const ilap_contender *contender) {
    ilap_trial *trial = &search->trials[own];
    ilap_entrant *entrant = &search->race.entrants[own];
    const ilap_launch *launch = ilap_current_launch(contender);
    const ilap_output_check *output = &contender->record->against_baseline;
    entrant->is_owed_a_look = !trial->observations && was_still_warming(launch);
    if (output->against && output->verdict != ILAP_MATCH)
        entrant->output_error = output->relative_error;
    if (entrant->reference == own && !trial->outputs) keep_outputs(search, own, contender);
    /* A slow start may have outlasted a short warm-up. */
    if (trial->observations) trial->slow_start = contender->slow_start;
    ILAP_PUSH(search->arena, &trial->launches, ilap_copy_launch(search->arena, *launch));
    trial->observations = ilap_observe_contender(search->arena, contender);
    trial->observations->launches = &trial->launches;
    trial->call_ns = contender->call_ns;
    trial->audio_output = contender->audio_output;
    trial->step_ns = fmax(trial->step_ns, contender->longest_wait_ns);
}

/* True if its look counts. One that may have failed only for its company gets a second chance. */
static bool judge(ilap_arena *arena, ilap_search *search, size_t own, const ilap_runner *runner,
                  const ilap_contender *contender) {
    const ilap_contender *outputs = search->trials[search->race.entrants[own].reference].outputs;
    const ilap_variant_record *record = contender->record;
    bool was_cut_off = !has_blocks(contender) && !contender->hung_in_turns &&
                       ilap_equal(record->error, ILAP_NEVER_TIMED);
    if (was_cut_off) return false;
    /* Its reference was in this heat, and came to nothing. */
    if (!outputs && search->race.entrants[own].reference != own) return false;
    search->trials[own].was_started = true;
    if (contender->hung_in_turns ||
        (record->error && contender->may_blame_company && !runner->exclusive)) {
        search->trials[own].needs_room = search->race.entrants[own].is_owed_a_look = true;
        search->trials[own].failure_beside_others = ilap_strdup(
            search->arena, contender->hung_in_turns ? "a call gave no answer" : record->error);
        return false;
    }
    search->trials[own].failure_beside_others = NULL;
    const char *offence =
        ilap_find_offence(arena, contender, outputs ? outputs : contender, &search->job->asked);
    /* What the default itself does is no reason to end the search, short of failing. */
    if (!own && !record->error) offence = NULL;
    if (!offence && !(figure_of(arena, contender, &search->plan->goal) > 0))
        offence = ilap_explain_absence(arena, &record->sensors, &search->plan->goal);
    if (offence) ilap_rule_out(search, own, offence);
    return !offence;
}

static void add_readings(ilap_arena *arena, ilap_search *search, size_t own,
                         const ilap_contender *contender, const ilap_contender *first) {
    ILAP_EACH (track, &search->tracks) {
        const ilap_measure *measure = &track->measure;
        double figure =
            figure_of(arena, first, measure) * ratio_to(arena, contender, first, measure);
        if (!(figure > 0)) figure = figure_of(arena, contender, measure);
        if (figure > 0)
            ILAP_PUSH(search->arena, &track->readings, {own, search->heats, log(figure)});
    }
}

static void take_readings(ilap_result *result, const ilap_runner *runner, const ilap_job *job) {
    const heat *h = job->own;
    ilap_search *search = h->search;
    const ilap_contender *first = NULL;
    double elapsed_ns = ilap_since_ns(job->start_ns);
    (void)result;
    ILAP_EACH (contender, &runner->contenders) {
        ilap_arena arena = {0};
        size_t own = candidate_of(h, runner, contender);
        search->looks += contender->record->launches.count > 0;
        if (judge(&arena, search, own, runner, contender)) {
            if (!first) first = contender;
            add_readings(&arena, search, own, contender, first);
            keep_look(search, own, contender);
            search->looks_ns +=
                contender->call_ns *
                (contender->call_ns < ILAP_SLOW_CALL_NS ? CALLS_IN_A_LOOK : SLOW_CALLS_IN_A_LOOK);
            if (contender->call_ns < job->budget.brief.warmup_ns)
                elapsed_ns -=
                    fmin(ilap_current_launch(contender)->warmup_calls * contender->call_ns,
                         job->budget.brief.warmup_ns);
        }
        ilap_arena_free(&arena);
    }
    search->looks_ns += fmax(elapsed_ns - h->compiling_ns - h->timing_ns, 0);
    search->waited_ns += h->compiling_ns;
    search->heats++;
}

/* Its name is that of the results that it makes, which are not kept unless the default fails. */
static const ilap_experiment heat_experiment = {
    {"tune"}, .set_up = set_up, .schedule = launch_once, .analyse = take_readings};

/* The longest load or call of the candidates that are like it, for as many items. */
static double expected_step_ns(const ilap_search *search, size_t own) {
    const ilap_feed *feeds = search->job->feeds;
    const ilap_variant *variant = feeds[own].variant;
    double longest_ns = NAN;
    for (size_t i = 0; !(variant->traits & ILAP_COMPILES_ON_LOAD) && i < search->race.count; i++)
        if (search->trials[i].observations && feeds[i].variant->model == variant->model &&
            feeds[i].variant->backend.engine == variant->backend.engine)
            longest_ns =
                fmax(longest_ns, fmax(search->trials[i].step_ns, search->trials[i].call_ns *
                                                                     ilap_count_items(&feeds[own]) /
                                                                     ilap_count_items(&feeds[i])));
    return longest_ns;
}

void ilap_limit_patience(ilap_arena *arena, const ilap_search *search, ilap_job *part,
                         const size_t *members) {
    ilap_search_clock clock = ilap_read_clock(search);
    ILAP_EACH (variant, &part->plan.variants) {
        size_t own = members[ILAP_INDEX(variant, &part->plan.variants)];
        double patience_ns =
            ilap_patience_ns(&clock, expected_step_ns(search, own), search->plan->has_time_limit);
        ilap_assignments settings = {0};
        ilap_error ignored;
        if (!own) continue;
        ILAP_EACH (given, &variant->settings) ILAP_PUSH(arena, &settings, *given);
        ilap_set_default(arena, &settings, &ilap_timeout_setting,
                         ilap_format(arena, "%.0fs", patience_ns / ILAP_S), &ignored);
        variant->settings = settings;
    }
}

static ilap_job make_heat(ilap_arena *arena, heat *h, const ilap_heat *planned) {
    size_t count = planned->members.count;
    ilap_job part = ilap_part_of_job(arena, h->search->job, h->members, count);
    part.experiment = &heat_experiment;
    part.own = h;
    part.asked = (ilap_asked){.fail_slower_percent = NAN};
    part.budget = (ilap_budget){count,
                                INFINITY,
                                INFINITY,
                                1,
                                .tail_calls = part.budget.tail_calls,
                                .window_sensors = part.budget.window_sensors,
                                .fixed_warmup = part.budget.fixed_warmup,
                                .brief = planned->launch};
    ilap_limit_patience(arena, h->search, &part, h->members);
    return part;
}

ilap_result *ilap_try_default(ilap_search *search, ilap_error *error) {
    const ilap_job *job = search->job;
    ilap_search_clock clock = ilap_read_clock(search);
    ilap_heat planned = ilap_first_heat(search->arena, &search->race, &clock);
    heat h = {search, planned.members.items};
    ilap_job part = make_heat(search->arena, &h, &planned);
    ilap_result *result =
        ilap_measure_job(search->arena, &part, ilap_observe_search(search), error);
    size_t before = job->feeds[0].presets.count;
    ilap_presets found = {part.feeds[0].presets.items + before,
                          part.feeds[0].presets.count - before};
    if (!result || !ilap_share_sizes(search->arena, job, &found, error)) return NULL;
    /* Any other that refuses these inputs is out. */
    for (size_t i = 0; i < search->race.count; i++) job->feeds[i].has_tried_others = true;
    ilap_take_stock(search);
    return result;
}

bool ilap_run_heat(ilap_search *search, const ilap_heat *planned, ilap_error *error) {
    ilap_arena arena = {0};
    heat h = {search, planned->members.items};
    ilap_job part = make_heat(&arena, &h, planned);
    bool has_run = ilap_measure_job(&arena, &part, ilap_observe_search(search), error) != NULL;
    ilap_arena_free(&arena);
    ilap_take_stock(search);
    return has_run;
}
