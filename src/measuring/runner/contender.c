#include "measuring/runner/contender.h"

#include <math.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "plan/command_settings.h"
#include "requests/traffic.h"

#define LEAST_PATIENCE_NS (5 * ILAP_S)
#define PATIENCE_IN_CALLS 20
#define BETWEEN_GLANCES_NS (200 * ILAP_MS)

bool ilap_is_loaded(const ilap_contender *contender) {
    return contender->instance.worker.process.pid != 0;
}

bool ilap_is_remote(const ilap_contender *contender) {
    return contender->feed->variant->traits & ILAP_IS_REMOTE;
}

bool ilap_is_on_cuda(const ilap_contender *contender) {
    return ilap_find_fact(&contender->record->facts, ILAP_FACT_NOTE, "cuda_driver") != NULL;
}

bool ilap_is_full(const ilap_contender *contender) {
    return contender->samples > contender->most_samples;
}

ilap_launch *ilap_current_launch(const ilap_contender *contender) {
    return &contender->record->launches.items[contender->record->launches.count - 1];
}

ilap_blocks *ilap_current_blocks(const ilap_contender *contender) {
    ilap_launch *launch = ilap_current_launch(contender);
    return contender->instance.workload ? &launch->other_blocks : &launch->blocks;
}

void ilap_add_facts(ilap_contender *contender, const ilap_facts *facts) {
    ilap_arena *arena = contender->arena;
    ILAP_EACH (fact, facts)
        if (!contender->is_described ||
            (fact->kind == ILAP_FACT_WARNING &&
             !ilap_find_fact(&contender->record->facts, fact->kind, fact->key)))
            ILAP_PUSH(arena, &contender->record->facts,
                      {fact->kind, ilap_strdup(arena, fact->key), ilap_strdup(arena, fact->value)});
}

void ilap_note_memory(ilap_contender *contender) {
    if (!ilap_is_loaded(contender) || contender->instance.memory_is_final ||
        ilap_is_remote(contender))
        return;
    ilap_launch *launch = ilap_current_launch(contender);
    launch->peak_rss_bytes =
        fmax(launch->peak_rss_bytes, ilap_peak_rss_bytes(&contender->instance.worker.process));
    contender->peak_rss_bytes = fmax(contender->peak_rss_bytes, launch->peak_rss_bytes);
    ilap_instance *instance = &contender->instance;
    ilap_note_gpu_use(contender->gpu_watch, &instance->gpu, &instance->worker.process, launch);
    contender->peak_gpu_bytes = fmax(contender->peak_gpu_bytes, launch->gpu_memory_bytes);
    contender->gpus |= instance->gpu.gpus;
    if (instance->calls > instance->early_calls && instance->early_rss_bytes > 0)
        launch->growth = (ilap_growth){launch->peak_rss_bytes - instance->early_rss_bytes,
                                       (double)(instance->calls - instance->early_calls)};
}

void ilap_glance_at(ilap_contender *contender) {
    ilap_gpu_use *use = &contender->instance.gpu;
    if (use->gpus && ilap_since_ns(use->read_at_ns) >= BETWEEN_GLANCES_NS)
        ilap_add_gpu_states(contender->arena, contender->gpu_watch, use, NAN,
                            ilap_current_launch(contender));
}

/* Until then, a gain of memory may be for a larger request. It takes two meetings, since a runtime
 * may record what a shape needs at the first, and reserve it at the second. */
static bool knows_its_requests(const ilap_traffic *traffic, const ilap_launch *launch) {
    if (!traffic) return true;
    size_t timed = 0;
    ILAP_EACH (block, &launch->blocks) timed += block->samples_ns.count;
    return timed >= 2 * ilap_count_calls(traffic);
}

void ilap_watch_for_leak(ilap_contender *contender) {
    ilap_instance *instance = &contender->instance;
    if (!ilap_is_loaded(contender) || instance->early_calls) return;
    const ilap_launch *launch = ilap_current_launch(contender);
    if (!knows_its_requests(contender->feed->traffic, launch)) return;
    ilap_note_memory(contender);
    instance->early_calls = instance->calls;
    instance->early_rss_bytes = launch->peak_rss_bytes;
}

static double timeout_ns(const ilap_contender *contender) {
    return ilap_number_of(&contender->feed->variant->settings, &ilap_timeout_setting, INFINITY);
}

static bool close_worker(ilap_contender *contender, ilap_error *error) {
    double patience_ns =
        contender->hangs_on_close ? 0 : fmin(fmax(timeout_ns(contender), ILAP_S), ILAP_CLOSING_NS);
    /* A profiler writes its report as the worker ends. */
    if (contender->instance.options.launcher.count) patience_ns = timeout_ns(contender);
    ilap_note_memory(contender);
    uint64_t start = ilap_awake_ns();
    if (ilap_worker_close(&contender->instance.worker, patience_ns, error)) return true;
    contender->hangs_on_close = ilap_since_ns(start) >= patience_ns;
    contender->lost_ns += ilap_since_ns(start);
    return false;
}

/* A worker that closes badly gets only a warning, since its samples were taken before that. */
void ilap_close_contender(ilap_contender *contender) {
    ilap_error error;
    if (close_worker(contender, &error) || ilap_interrupted()) return;
    ilap_strings log = ilap_log_lines(contender->arena, &contender->instance.worker.log);
    ILAP_PUSH(contender->arena, &contender->record->facts,
              {ILAP_FACT_WARNING, "unclean_exit",
               ilap_format(contender->arena, "%s, after it was timed.%s%s", error.message,
                           log.count ? " Its last words: " : "",
                           log.count ? log.items[log.count - 1] : "")});
}

bool ilap_fail_contender(ilap_contender *contender, const ilap_error *error) {
    ilap_variant_record *record = contender->record;
    ilap_error ignored;
    close_worker(contender, &ignored);
    if (ilap_interrupted() || contender->instance.may_fail) return false;
    record->error = ilap_trim(contender->arena, error->message);
    record->hint = ilap_strdup(contender->arena, error->hint);
    record->log = ilap_log_lines(contender->arena, &contender->instance.worker.log);
    return false;
}

/* A call that is truly this slow is not lost: it is made again, alone and with the full timeout. */
static double patience_in_turns_ns(const ilap_contender *contender) {
    return contender->instance.may_hang_in_turns
               ? LEAST_PATIENCE_NS + PATIENCE_IN_CALLS * contender->slowest_ns
               : INFINITY;
}

bool ilap_await_times(ilap_contender *contender, ilap_arena *arena, const char *doing, size_t times,
                      double pause_ns, ilap_reply *reply) {
    double limit_ns = timeout_ns(contender),
           patience_ns = times ? fmin(limit_ns, patience_in_turns_ns(contender)) : limit_ns;
    ilap_error error;
    uint64_t start = ilap_awake_ns();
    bool answered = ilap_worker_await(&contender->instance.worker, arena, doing, patience_ns,
                                      pause_ns, reply, &error);
    contender->longest_wait_ns = fmax(contender->longest_wait_ns, ilap_since_ns(start));
    ilap_add_facts(contender, &reply->facts);
    if (answered && reply->numbers.count != times)
        answered = ILAP_FAIL(&error, "the worker's answer had the wrong size while %s", doing);
    /* The wait allows a heartbeat more than the timeout, so a time can come back over it. */
    ILAP_EACH (time_ns, &reply->numbers)
        if (answered && *time_ns > limit_ns && !reply->was_suspended)
            answered = ILAP_FAIL(&error, "timed out while %s: it took %s, and --timeout is %s",
                                 doing, ilap_format_duration(arena, *time_ns),
                                 ilap_format_duration(arena, limit_ns));
    if (answered) return true;
    contender->lost_ns += ilap_since_ns(start);
    ilap_instance *instance = &contender->instance;
    if (reply->timed_out && patience_ns < limit_ns && !instance->may_fail)
        contender->hung_in_turns = instance->may_fail = true;
    contender->may_blame_company =
        times && instance->takes_turns && (!*error.hint || reply->timed_out);
    if (contender->may_blame_company)
        ilap_error_hint(&error,
                        "%sIt had been stopped for the others' turns. If that can trip its timers, "
                        "use --exclusive.",
                        reply->timed_out ? "If it really takes that long, raise --timeout. " : "");
    return ilap_fail_contender(contender, &error);
}
