#include "experiments/tune/confirm.h"

#include <math.h>

#include "core/base/text.h"
#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "experiments/tune/heat.h"
#include "experiments/tune/rules.h"
#include "measures/gate.h"
#include "measuring/job/job.h"
#include "plan/command_settings.h"
#include "render/text/measures.h"
#include "result/read.h"

/* Once this many challengers have fallen, and the time is up, the default is measured alone. */
enum { FEWEST_CHALLENGERS = 4 };
/* However short the time, the outputs of as many requests are compared as take this long. */
#define LEAST_SURVEY_NS (500 * ILAP_MS)
/* Of the whole budget, for a run that starts with none left. */
#define LEAST_SHARE 0.1

/* The default comes first, and the challenger last. Between them is the default with the
 * challenger's batch, if that is another, to check its outputs against. */
typedef struct {
    ilap_search *search;
    ilap_indexes members;
    size_t surveyed;     /* calls whose outputs an earlier challenger was caught within */
    const char *offence; /* the challenger's */
} final;

static size_t challenger_of(const final *f) { return f->members.items[f->members.count - 1]; }

static const char *find_offence(ilap_arena *arena, const final *f, const ilap_runner *runner) {
    size_t count = runner->contenders.count;
    const ilap_contender *own = &runner->contenders.items[count - 1];
    if (count == 1) return NULL;
    if (own[-1].record->error && count > 2)
        return ilap_format(arena, "its outputs could be checked only against %s, which failed",
                           own[-1].feed->variant->name);
    return ilap_find_offence(arena, own, own - 1, &f->search->job->asked);
}

/* Whether it is as far as it need go, since another challenger will have to be tried. */
static bool is_decided(const ilap_runner *runner) {
    const final *f = runner->referee.context;
    const ilap_contender *own = &runner->contenders.items[runner->contenders.count - 1];
    ilap_arena arena = {0};
    bool has_fallen = runner->contenders.items[0].record->error || find_offence(&arena, f, runner),
         seemed_within = challenger_of(f) && f->search->race.entrants[challenger_of(f)].breach == 0;
    ilap_subject alone = {.own = ilap_observe_contender(&arena, own), .own_level = ILAP_CONFIDENCE};
    ILAP_EACH (limit, &runner->asked->limits)
        has_fallen |= seemed_within && limit->kind == ILAP_ABSOLUTE &&
                      ilap_check_limit(&alone, limit).verdict == ILAP_GATE_FAIL;
    ilap_arena_free(&arena);
    return has_fallen;
}

static void set_up(ilap_runner *runner, const ilap_job *job) {
    const final *f = job->own;
    runner->referee = (ilap_referee){f, .is_decided = is_decided};
    runner->least_surveyed = ILAP_MAX(
        f->surveyed, (size_t)(LEAST_SURVEY_NS / fmax(f->search->trials[0].call_ns, ILAP_MS)));
    ILAP_EACH (member, &f->members) runner->exclusive |= f->search->trials[*member].needs_room;
}

static void note_offence(ilap_result *result, const ilap_runner *runner, const ilap_job *job) {
    final *f = job->own;
    f->offence = find_offence(result->arena, f, runner);
    const ilap_contender *own = &runner->contenders.items[runner->contenders.count - 1];
    if (f->offence) f->surveyed = ILAP_MAX(f->surveyed, own->requests.output_offsets.count);
}

static ilap_result *measure(final *f, ilap_error *error) {
    ilap_search *search = f->search;
    ilap_arena *arena = search->arena;
    ilap_search_clock clock = ilap_read_clock(search);
    ilap_job part = ilap_part_of_job(arena, search->job, f->members.items, f->members.count);
    ilap_budget usual = ilap_make_budget(&part.plan.settings, f->members.count);
    double left_ns = fmax(clock.budget_ns - clock.now_ns, LEAST_SHARE * clock.budget_ns),
           reserved_ns = clock.budget_ns - ilap_search_end_ns(&clock);
    if (search->plan->has_time_limit) {
        part.budget.budget_ns = part.budget.limit_ns = left_ns;
    } else {
        part.budget.budget_ns =
            usual.fixed_launches ? INFINITY : fmax(fmin(left_ns, usual.budget_ns), reserved_ns);
        part.budget.limit_ns = fmax(usual.limit_ns, 2 * part.budget.budget_ns);
    }
    part.spent_ns = search->search_ns = clock.now_ns;
    part.own = f;
    part.experiment = &(ilap_experiment){{"tune"}, .set_up = set_up, .analyse = note_offence};
    ilap_limit_patience(arena, search, &part, f->members.items);
    search->doing = "confirming";
    search->leader = part.plan.variants.items[f->members.count - 1].name;
    search->expected_ns = clock.now_ns + part.budget.budget_ns;
    return ilap_measure_job(arena, &part, ilap_observe_search(search), error);
}

/* Whatever its test: the default is what a gain, and a limit on a change, are from. */
static ilap_subject against_default(const ilap_subjects *subjects, const ilap_subject *own) {
    const ilap_subject *first = subjects->items;
    ilap_subject subject = *own;
    if (own == first) return subject;
    subject.baseline = first->variant;
    subject.theirs = first->own;
    subject.baseline_name = first->variant->name;
    return subject;
}

/* The default's own change is none, which breaks a limit that demands a gain. */
static ilap_gate_check check_no_change(const ilap_limit *limit) {
    ilap_estimate none = {1, 1, 1};
    ilap_gate_check check =
        ilap_begin_check(NULL, limit->measure.name, ilap_judge_limit(limit, none));
    check.limit = limit->text;
    check.bound = limit->bound;
    check.unit = "ratio";
    check.figure = none;
    return check;
}

/* Its checks go to `result` unless that is NULL. Gives the one that bears the most. */
static ilap_gate_check hold_to_limits(ilap_result *result, const ilap_subject *subject,
                                      const ilap_asked *asked) {
    ilap_gate_check gravest = ilap_begin_check(NULL, NULL, ILAP_GATE_PASS);
    ILAP_EACH (limit, &asked->limits) {
        bool is_output = limit->kind == ILAP_OF_OUTPUT;
        /* Its settings are then the default's, or only its batch is another. */
        if (is_output && !ilap_baseline_name(subject->variant) && !subject->variant->expect.against)
            continue;
        bool is_own_change = limit->kind == ILAP_RELATIVE && !subject->theirs;
        ilap_gate_check check = is_own_change ? check_no_change(limit)
                                              : (is_output ? ilap_check_output_limit
                                                           : ilap_check_limit)(subject, limit);
        if (is_own_change && check.verdict == ILAP_GATE_PASS) continue;
        check.name = subject->variant->name;
        if (check.verdict == ILAP_GATE_UNCHECKED && !check.detail)
            check.detail = is_output ? "there are no outputs to compare" : "it has no such figure";
        if (result) ilap_add_check(result, check);
        if (check.verdict == ILAP_GATE_FAIL || gravest.verdict == ILAP_GATE_PASS) gravest = check;
    }
    return gravest;
}

void ilap_gate_the_best(ilap_result *result, const ilap_asked *asked) {
    if (!asked->limits.count || !result->variants.count ||
        !ilap_variant_is_ok(result->variants.items))
        return;
    ilap_arena arena = {0};
    ilap_subjects subjects = ilap_list_subjects(&arena, result);
    ilap_forget_saved(result, "gate");
    result->gate = (ilap_gate){NAN, ILAP_GATE_PASS};
    ILAP_EACH (own, &subjects) {
        ilap_subject subject = against_default(&subjects, own);
        if (!result->tune.best || ilap_equal(own->variant->name, result->tune.best))
            hold_to_limits(result, &subject, asked);
    }
    ilap_arena_free(&arena);
}

static void add_gains(ilap_result *result, const ilap_subjects *subjects,
                      const ilap_measure *goal) {
    ILAP_EACH (own, subjects) {
        ilap_subject subject = against_default(subjects, own);
        ilap_figure *figure = ilap_find_figure(&own->variant->measures, goal->name);
        if (own == subjects->items) continue;
        result->tune.challenger = own->variant->name;
        if (!figure) continue;
        /* Two medians of one test are compared as their speedup is. */
        if (!ilap_equal(figure->change.baseline, subject.baseline_name))
            figure->change = ilap_take_figure(&subject, goal).change;
        result->tune.gain = *figure;
        result->tune.gain.name = NULL;
    }
}

static void note_breach(ilap_search *search, size_t own, const ilap_gate_check *check) {
    ilap_entrant *entrant = &search->race.entrants[own];
    entrant->limits = ILAP_LIMITS_BROKEN;
    entrant->breach = fmax(fabs(log(check->figure.value / check->bound)), 1e-9);
    search->trials[own].broke_limits = true;
    search->trials[own].reason = ilap_format(
        search->arena, "measured again, its %s was %s, and the limit is %s", check->measure,
        ilap_phrase_figure(search->arena, check->figure, check->unit), check->limit);
}

/* False if the challenger broke a limit that it had seemed to hold, so that another should be
 * tried. */
static bool decide(ilap_result *result, const final *f) {
    ilap_search *search = f->search;
    const ilap_asked *asked = &search->job->asked;
    ilap_arena arena = {0};
    ilap_subjects subjects = ilap_list_subjects(&arena, result);
    ilap_subject last = against_default(&subjects, &subjects.items[subjects.count - 1]);
    ilap_gate_check usual = hold_to_limits(NULL, subjects.items, asked),
                    own = hold_to_limits(NULL, &last, asked);
    add_gains(result, &subjects, &search->plan->goal);
    ilap_arena_free(&arena);
    size_t challenger = challenger_of(f);
    ilap_verdict verdict = result->tune.gain.change.verdict;
    bool seemed_within = search->race.entrants[challenger].breach == 0,
         is_safer = usual.verdict == ILAP_GATE_FAIL ||
                    (usual.verdict == ILAP_GATE_UNDECIDED && own.verdict == ILAP_GATE_PASS &&
                     verdict != ILAP_SLOWER);
    if (usual.verdict == ILAP_GATE_FAIL && usual.unit) note_breach(search, 0, &usual);
    if (own.verdict == ILAP_GATE_FAIL && own.unit) note_breach(search, challenger, &own);
    if (challenger && own.verdict != ILAP_GATE_FAIL && (verdict == ILAP_FASTER || is_safer))
        result->tune.best = result->tune.challenger;
    else if (usual.verdict != ILAP_GATE_FAIL)
        result->tune.best = result->variants.items[0].name;
    return own.verdict != ILAP_GATE_FAIL || (!seemed_within && challenger) ||
           (!challenger && ilap_choose_challenger(&search->race) == ILAP_NOBODY);
}

static final make_final(ilap_search *search, size_t challenger) {
    final f = {search};
    ILAP_PUSH(search->arena, &f.members, 0);
    if (challenger == ILAP_NOBODY) return f;
    size_t reference = search->race.entrants[challenger].reference;
    if (reference && reference != challenger) ILAP_PUSH(search->arena, &f.members, reference);
    ILAP_PUSH(search->arena, &f.members, challenger);
    return f;
}

ilap_result *ilap_confirm(ilap_search *search, ilap_error *error) {
    for (size_t attempt = 0, surveyed = 0;; attempt++) {
        ilap_search_clock clock = ilap_read_clock(search);
        bool is_last = attempt >= FEWEST_CHALLENGERS && clock.now_ns > clock.budget_ns;
        final f = make_final(search, is_last ? ILAP_NOBODY : ilap_choose_challenger(&search->race));
        f.surveyed = surveyed;
        ilap_result *result = measure(&f, error);
        if (!result || ilap_interrupted() || !ilap_variant_is_ok(result->variants.items))
            return result;
        surveyed = f.surveyed;
        if (f.offence) {
            ilap_rule_out(search, challenger_of(&f),
                          ilap_format(search->arena, "measured again, %s", f.offence));
        } else if (decide(result, &f) || is_last) {
            ilap_gate_the_best(result, &search->job->asked);
            return result;
        }
    }
}
