#include "measuring/job/job.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "formats/model.h"
#include "inputs/prepare.h"
#include "inputs/unused.h"
#include "measures/figures.h"
#include "measures/gate.h"
#include "measures/warnings.h"
#include "measuring/job/observations.h"
#include "measuring/job/questions.h"
#include "measuring/runner/capture.h"
#include "measuring/runner/ladder.h"
#include "measuring/runner/outputs.h"
#include "measuring/runner/probe.h"
#include "measuring/runner/sensing.h"
#include "measuring/runner/steady.h"
#include "measuring/runner/trial_load.h"
#include "plan/backend.h"
#include "plan/command_settings.h"
#include "plan/plan.h"
#include "plan/variant_settings.h"
#include "requests/feeds.h"
#include "requests/traffic.h"
#include "result/fields.h"

typedef struct {
    const ilap_observer *observer;
    ilap_progress progress;
    uint64_t start_ns;
} meeting;

static void show_meeting(void *context) {
    meeting *m = context;
    m->progress.elapsed_ns = ilap_since_ns(m->start_ns);
    if (m->observer->progress) m->observer->progress(m->observer->context, &m->progress);
}

/* Before the inputs are made, since a server says what those are. */
static void meet_servers(ilap_arena *arena, ilap_job *job) {
    ILAP_EACH (variant, &job->plan.variants) {
        meeting m = {&job->observer,
                     {1, "waiting for", variant->name, .expected_ns = INFINITY},
                     ilap_awake_ns()};
        if (variant->traits & ILAP_IS_REMOTE)
            ilap_meet_server(arena, variant, (ilap_worker_observer){&m, show_meeting});
    }
}

/* Inputs cannot be matched with those of a server that did not say what it takes. Always false. */
static bool blame_server(const ilap_plan *plan, ilap_error *error) {
    ILAP_EACH (variant, &plan->variants) {
        if (!variant->fault || !(variant->traits & ILAP_TAKES_TENSORS)) continue;
        ilap_error_set(error, "%s: %s", variant->name, variant->fault);
        return ILAP_HINT(error, "%s", variant->remedy);
    }
    return false;
}

/* An experiment that makes several jobs of its plan shares out the time itself. */
static bool budget_for_sensors(ilap_arena *arena, ilap_job *job, ilap_error *error) {
    ilap_budget_for_sensors(&job->asked, &job->budget);
    double least_ns = ilap_sensing_ns(&job->budget) * (double)job->plan.variants.count;
    if (job->experiment->conduct || least_ns <= job->budget.limit_ns) return true;
    ilap_error_set(error, "reading the sensors once for each variant takes %s, and --time is %s",
                   ilap_format_duration(arena, least_ns),
                   ilap_format_duration(arena, job->budget.limit_ns));
    return ILAP_HINT(error, "Raise --time, or leave it out.");
}

bool ilap_prepare_job(ilap_arena *arena, ilap_arguments *arguments, ilap_job *job,
                      ilap_error *error) {
    const ilap_experiment *experiment = job->experiment;
    arguments->experiment = experiment->kind.name;
    if (experiment->adjust && !experiment->adjust(arena, arguments, job, error)) return false;
    if (!ilap_make_plan(arena, arguments, &job->plan, error) ||
        !ilap_settle_questions(arena, job, error))
        return false;
    job->budget = ilap_make_budget(&job->plan.settings, job->plan.variants.count);
    if (!ilap_check_budget(&job->budget, error)) return false;
    if ((experiment->plan && !experiment->plan(arena, job, error)) ||
        !budget_for_sensors(arena, job, error) ||
        !ilap_prepare_backends(arena, &job->plan, job->scratch, error))
        return false;
    meet_servers(arena, job);
    job->feeds = ilap_make_feeds(arena, &job->plan, job->scratch, ilap_tokenize_in_worker, error);
    if (!job->feeds) return blame_server(&job->plan, error);
    if (!ilap_check_amounts(job, error)) return false;
    ilap_list_unused_inputs(arena, job->feeds, job->plan.variants.count, &job->plan.unused);
    ilap_list_unused_for_text(arena, job->feeds, job->plan.variants.count, &job->plan.unused);
    ILAP_EACH (measure, &job->asked.measures)
        if (ilap_values_needed(measure) > 1 && measure->observed != ILAP_LATER_TOKENS)
            job->budget.tail_calls = ILAP_MAX(job->budget.tail_calls, ilap_values_needed(measure));
    if (!ilap_lookup(&job->plan.settings, &ilap_commit_setting)) job->commit = ilap_find_commit();
    job->start_ns = ilap_awake_ns();
    ILAP_EACH (variant, &job->plan.variants)
        if (!ilap_hash_model(arena, variant->model, error)) return false;
    return true;
}

ilap_job ilap_part_of_job(ilap_arena *arena, const ilap_job *job, const size_t *indexes,
                          size_t count) {
    ilap_job part = *job;
    part.plan.variants.items = ILAP_NEW(arena, ilap_variant, count);
    part.plan.variants.count = part.plan.variants.capacity = part.budget.variants = count;
    part.feeds = ILAP_NEW(arena, ilap_feed, count);
    for (size_t i = 0; i < count; i++) {
        ilap_variant *variant = &part.plan.variants.items[i];
        *variant = job->plan.variants.items[indexes[i]];
        variant->standing = (ilap_standing){variant->test, i};
        part.feeds[i] = job->feeds[indexes[i]];
        part.feeds[i].variant = variant;
    }
    part.start_ns = ilap_awake_ns();
    return part;
}

ilap_result *ilap_begin_job_result(ilap_arena *arena, const ilap_job *job) {
    const ilap_assignments *settings = &job->plan.settings;
    ilap_result *result =
        ilap_begin_result(arena, job->experiment->kind.name, job->command, &job->plan.machine);
    result->label = ilap_text_of(settings, &ilap_label_setting);
    result->commit = ilap_text_of(settings, &ilap_commit_setting);
    if (job->commit && *job->commit->hash) {
        result->commit = job->commit->hash;
        result->uncommitted = job->commit->uncommitted;
    }
    result->seed = ilap_number_of(settings, &ilap_seed_setting, 0);
    result->settings = ilap_describe_settings(arena, settings, &(ilap_strings){0}, false);

    ILAP_START_LIST(arena, &result->warnings);
    ILAP_EACH (sentence, &job->plan.unused) ilap_warn(result, "unused_setting", "%s", *sentence);
    return result;
}

static ilap_result *conclude(ilap_arena *arena, const ilap_job *job, const ilap_runner *runner,
                             ilap_sampling sampling) {
    const ilap_experiment *experiment = job->experiment;
    ilap_result *result = ilap_begin_job_result(arena, job);
    result->sampling = sampling;
    result->sampling.elapsed_ns += job->spent_ns;
    result->sampling.budget_ns += job->spent_ns;
    ILAP_EACH (contender, &runner->contenders)
        if (!contender->twin_of)
            ilap_add_observations(result, &job->plan, contender->feed, contender->record);
    ilap_tidy_result(result);

    ilap_arena scratch = {0};
    ilap_subjects subjects = ilap_list_subjects(&scratch, result);
    ilap_asked usual = ilap_usual_part(&scratch, &job->asked, result->kind);
    ILAP_EACH (subject, &subjects) {
        ilap_fill_fields(subject);
        ilap_add_measures(result, subject, &usual, &subject->variant->measures);
    }
    ilap_add_speedups(result, &subjects);
    ilap_warn_of_missing_measures(result, &subjects, &usual);
    if (experiment->analyse) experiment->analyse(result, runner, job);

    ilap_add_warnings(result, !experiment->schedule);
    ilap_add_gate(result, result->kind, &subjects, &job->asked);
    if (result->kind->answer) result->kind->answer(result, &job->asked);
    ilap_arena_free(&scratch);
    ilap_tidy_result(result);
    return result;
}

/* NULL if it was given up, since a model refused its invented inputs. */
static ilap_result *measure(ilap_arena *arena, const ilap_job *job, ilap_runner *runner) {
    const ilap_experiment *experiment = job->experiment;
    runner->budget = job->budget;
    runner->asked = &job->asked;
    if (experiment->set_up) experiment->set_up(runner, job);
    ilap_prepare_sensors(runner);
    ilap_run_trial_loads(runner);
    const char *stopped_by =
        experiment->schedule ? experiment->schedule(runner, job) : ilap_measure_steadily(runner);
    ilap_sampling sampling = ilap_runner_finish(runner, stopped_by);
    if (runner->refuser && !ilap_interrupted()) return NULL;
    ILAP_EACH (contender, &runner->contenders) ilap_describe_sensors(contender);
    ilap_check_outputs(runner);
    if (ilap_experiment_takes(experiment, &ilap_capture_setting)) ilap_capture_variants(runner);
    if (ilap_interrupted()) sampling.stopped_by = "interrupt";
    return conclude(arena, job, runner, sampling);
}

bool ilap_share_sizes(ilap_arena *arena, const ilap_job *job, const ilap_presets *sizes,
                      ilap_error *error) {
    size_t count = job->plan.variants.count;
    for (ilap_feed *feed = job->feeds; sizes->count && feed < job->feeds + count; feed++) {
        if (feed->traffic) continue;
        *feed = ilap_blank_feed(arena, feed);
        ILAP_EACH (preset, sizes) ILAP_PUSH(arena, &feed->presets, *preset);
    }
    return !sizes->count || ilap_fill_feeds(arena, job->feeds, count, error);
}

static bool find_other_inputs(ilap_arena *arena, const ilap_job *job, ilap_runner *runner,
                              ilap_error *error) {
    ilap_presets found = ilap_climb_ladder(runner, &job->feeds[runner->refuser->feed - job->feeds]);
    return ilap_share_sizes(arena, job, &found, error);
}

ilap_result *ilap_measure_job(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                              ilap_error *error) {
    /* The workers' folders hold compile caches, which must not reach a later job. */
    const char *scratch = ilap_path_join(arena, job->scratch, "workers");
    ilap_result *result = NULL;
    uint64_t start_ns = job->start_ns;
    for (bool sound = true; sound && !result; start_ns = ilap_awake_ns()) {
        ilap_runner runner;
        sound = (mkdir(scratch, 0700) == 0 ||
                 ILAP_FAIL(error, "cannot make %s: %s", scratch, strerror(errno))) &&
                ilap_runner_open(&runner, arena, &job->plan, job->feeds, scratch, start_ns,
                                 observer, error);
        if (sound) result = measure(arena, job, &runner);
        if (sound && !result) sound = find_other_inputs(arena, job, &runner, error);
        ilap_remove_tree(scratch);
    }
    return result;
}

ilap_result *ilap_run_job(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                          ilap_error *error) {
    return (job->experiment->conduct ? job->experiment->conduct
                                     : ilap_measure_job)(arena, job, observer, error);
}

void ilap_list_files_read(ilap_arena *arena, const ilap_job *job, ilap_strings *paths) {
    ilap_list_named_files(arena, &job->plan.settings, paths);
    ILAP_EACH (variant, &job->plan.variants) {
        const ilap_traffic *traffic = job->feeds[ILAP_INDEX(variant, &job->plan.variants)].traffic;
        ilap_list_named_files(arena, &variant->settings, paths);
        for (size_t i = 0; traffic && i < traffic->files.count; i++)
            ILAP_PUSH(arena, paths, ilap_path_absolute(arena, traffic->files.items[i]));
        if (variant->model->file.path)
            ILAP_PUSH(arena, paths, ilap_path_absolute(arena, variant->model->file.path));
        ILAP_EACH (file, &variant->model->data_files)
            ILAP_PUSH(arena, paths, ilap_path_absolute(arena, file->path));
    }
}
