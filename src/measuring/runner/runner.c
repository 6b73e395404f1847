#include "measuring/runner/runner.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "core/platform/clock.h"
#include "core/platform/suspend.h"
#include "discovery/places.h"
#include "inputs/audio.h"
#include "measuring/runner/lifecycle.h"
#include "plan/command_settings.h"
#include "plan/variant_settings.h"
#include "requests/traffic.h"

double ilap_runner_elapsed_ns(const ilap_runner *runner) {
    double elapsed_ns = ilap_since_ns(runner->start_ns);
    ILAP_EACH (contender, &runner->contenders) elapsed_ns -= contender->lost_ns;
    return elapsed_ns;
}

static void tick(void *context) {
    ilap_runner *runner = context;
    runner->progress.elapsed_ns = ilap_runner_elapsed_ns(runner);
    if (runner->observer.progress)
        runner->observer.progress(runner->observer.context, &runner->progress);
}

static void pass_log(void *context, const char *bytes, size_t size) {
    const ilap_runner *runner = context;
    if (runner->observer.log) runner->observer.log(runner->observer.context, bytes, size);
}

void ilap_runner_announce(ilap_runner *runner, const char *doing, const ilap_contender *contender) {
    runner->progress.doing = doing;
    runner->progress.variant = contender ? contender->feed->variant->name : NULL;
    tick(runner);
}

/* True only while no worker is alive, since a live child's time is not yet counted as ours. */
static double foreign_ns(const ilap_runner *runner) {
    return ilap_read_cpu_times("", &runner->plan->machine.allowed).busy_ns - ilap_own_cpu_ns();
}

/* Starting NVML can take seconds, and wakes a GPU that sleeps. */
static ilap_gpus find_gpus(ilap_arena *arena, const ilap_plan *plan) {
    ILAP_EACH (variant, &plan->variants)
        if (!(variant->traits & (ILAP_STARTS_NO_THREADS | ILAP_IS_REMOTE)))
            return ilap_find_gpus(arena);
    return (ilap_gpus){.absence = "it is on no NVIDIA GPU"};
}

bool ilap_runner_open(ilap_runner *runner, ilap_arena *arena, const ilap_plan *plan,
                      const ilap_feed *feeds, const char *scratch, uint64_t start_ns,
                      ilap_observer observer, ilap_error *error) {

    size_t count = plan->variants.count;
    /* With the default seed every run would share one order, and with it that order's bias. */
    const ilap_assignment *seed = ilap_lookup(&plan->settings, &ilap_seed_setting);
    *runner = (ilap_runner){
        .arena = arena,
        .plan = plan,
        .exclusive = ilap_is_on(&plan->settings, &ilap_exclusive_setting),
        .gpu_watch = {arena, find_gpus(arena, plan)},
        .random = ilap_random_stream(
            seed->source == ILAP_FROM_DEFAULT ? start_ns : (uint64_t)seed->number, "order"),
        .start_order = ILAP_NEW(arena, size_t, count),
        .observer = observer,
        .progress = {.launch = 1, .expected_ns = INFINITY},
        .start_ns = start_ns,
        .load_start_ns = ilap_now_ns(),
    };
    runner->foreign_ns = foreign_ns(runner);
    for (size_t i = 0; i < count; i++) {
        const char *folder = ilap_format(arena, "%s/%zu", scratch, i);
        if (mkdir(folder, 0700) != 0)
            return ILAP_FAIL(error, "cannot make %s: %s", folder, strerror(errno));
        const ilap_variant *variant = feeds[i].variant;
        const char *worker = variant->backend.engine->worker,
                   *program = ilap_find_worker(arena, worker, error);
        if (!program) return false;
        runner->exclusive |= (variant->traits & ILAP_EXCLUSIVE_DEVICE) != 0;
        ILAP_PUSH(arena, &runner->contenders,
                  {.arena = arena,
                   .feed = &feeds[i],
                   .record = ILAP_NEW(arena, ilap_variant_record, 1),
                   .command_settings = &plan->settings,
                   .program = program,
                   .origin_ns = start_ns,
                   .scratch = folder,
                   .gpu_watch = &runner->gpu_watch,
                   .refuser = &runner->refuser,
                   .most_samples = ILAP_MOST_SAMPLES / count,
                   .observer = {runner, tick, pass_log}});
        ilap_variant_record *record = runner->contenders.items[i].record;
        record->error = variant->fault;
        record->hint = variant->remedy;
    }
    return true;
}

void ilap_runner_add_twins(ilap_runner *runner) {
    size_t count = runner->contenders.count;
    for (size_t i = 0; i < count; i++)
        ILAP_PUSH(runner->arena, &runner->contenders, runner->contenders.items[i]);
    for (size_t i = 0; i < count; i++) {
        ilap_contender *twin = &runner->contenders.items[count + i];
        twin->twin_of = &runner->contenders.items[i];
        twin->record = ILAP_NEW(runner->arena, ilap_variant_record, 1);
        twin->mode = ILAP_MODE_PROFILE;
    }

    runner->start_order = ILAP_NEW(runner->arena, size_t, 2 * count);
}

size_t *ilap_find_baselines(ilap_arena *arena, const ilap_runner *runner, bool as_planned) {
    size_t count = runner->plan->variants.count;
    ilap_standing *all = ILAP_NEW(arena, ilap_standing, count);
    for (size_t i = 0; i < count; i++) {
        all[i] = runner->plan->variants.items[i].standing;
        all[i].has_failed = !as_planned && runner->contenders.items[i].record->error;
    }
    return ilap_choose_baselines(arena, all, count);
}

ilap_observations *ilap_observe_contender(ilap_arena *arena, const ilap_contender *contender) {
    const ilap_feed *feed = contender->feed;
    ilap_observations *observations = ILAP_NEW(arena, ilap_observations, 1);
    *observations =
        (ilap_observations){arena, &contender->record->launches, (double)feed->variant->tokens,
                            ilap_count_items(feed), ilap_audio_in_ns(feed)};
    return observations;
}

ilap_sampling ilap_runner_finish(ilap_runner *runner, const char *stopped_by) {
    size_t launches = 0;
    bool has_server = false;
    ILAP_EACH (contender, &runner->contenders) {
        has_server |= ilap_is_remote(contender);
        ilap_variant_record *record = contender->record;
        size_t timed = ilap_shared_launches(&record->series, &record->series);
        ilap_end_launch(contender);
        launches = ILAP_MAX(launches, timed);
        if (!timed && !record->error) record->error = ILAP_NEVER_TIMED;
    }
    /* The kernel counts in hundredths of a second, which says nothing of a very short run. And a
     * server's work cannot be told from other work. */
    double span_ns = (double)(ilap_now_ns() - runner->load_start_ns);
    double other_load = span_ns < 300 * ILAP_MS || has_server
                            ? NAN
                            : fmax((foreign_ns(runner) - runner->foreign_ns) / span_ns, 0);
    return (ilap_sampling){.launches = (double)launches,
                           .stopped_by = stopped_by,
                           .exclusive = runner->exclusive ? ILAP_YES : ILAP_NO,
                           .exclusive_for_memory = runner->exclusive_for_memory,
                           .exclusive_for_gpu = runner->exclusive_for_gpu,
                           .budget_ns = runner->budget.budget_ns,
                           .elapsed_ns = ilap_since_ns(runner->start_ns),
                           .launch_ns = runner->launch_ns > 0 ? round(runner->launch_ns) : NAN,
                           .other_load_cpus = round(other_load * 100) / 100};
}
