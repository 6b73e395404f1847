#include "runner/contender.h"

#include "base/text.h"
#include "base/units.h"
#include "platform/signals.h"
#include "platform/suspend.h"
#include "runner/placement.h"
#include "runner/profile.h"
#include "runner/start.h"
#include "stats/summary.h"

#include <math.h>
#include <unistd.h>

/* After a stop, a core takes this long to recover, however many calls that is. */
#define REWARM_NS 2000000U
#define LONGEST_REQUEST_NS (250 * ILAP_MS)

bool ilap_is_loaded(const ilap_contender *contender) { return contender->worker.process.pid != 0; }

bool ilap_is_full(const ilap_contender *contender) {
    return contender->samples > contender->most_samples;
}

ilap_launch_record *ilap_current_launch(const ilap_contender *contender) {
    return &contender->record->launches.items[contender->record->launches.count - 1];
}

static void add_facts(ilap_contender *contender, const ilap_facts *facts) {
    ilap_arena *arena = contender->arena;
    ILAP_EACH (fact, facts)
        if (!contender->inspected ||
            (fact->kind == ILAP_FACT_WARNING &&
             !ilap_find_fact(&contender->record->facts, fact->kind, fact->key)))
            ILAP_PUSH(arena, &contender->record->facts,
                      {fact->kind, ilap_strdup(arena, fact->key), ilap_strdup(arena, fact->value)});
}

void ilap_contender_weigh(ilap_contender *contender) {
    if (!ilap_is_loaded(contender)) return;
    ilap_launch_record *launch = ilap_current_launch(contender);
    launch->peak_rss_bytes =
        fmax(launch->peak_rss_bytes, ilap_peak_rss_bytes(contender->worker.process.pid));
    contender->peak_rss_bytes = fmax(contender->peak_rss_bytes, launch->peak_rss_bytes);
    if (launch->calls && !launch->early_calls) {
        launch->early_calls = launch->calls;
        launch->early_rss_bytes = launch->peak_rss_bytes;
    }
}

static double timeout_ns(const ilap_contender *contender) {
    return ilap_number_of(&contender->feed->variant->settings, ILAP_SET_TIMEOUT, INFINITY);
}

static bool close_worker(ilap_contender *contender, ilap_error *error) {
    double patience_ns =
        contender->hangs_on_close ? 0 : fmin(fmax(timeout_ns(contender), ILAP_S), ILAP_CLOSING_NS);
    /* A profiler writes its report as the worker ends. */
    if (contender->launcher.count) patience_ns = timeout_ns(contender);
    ilap_contender_weigh(contender);
    uint64_t start = ilap_awake_ns();
    if (ilap_worker_close(&contender->worker, patience_ns, error)) return true;
    contender->hangs_on_close = ilap_since_ns(start) >= patience_ns;
    contender->lost_ns += ilap_since_ns(start);
    return false;
}

/* The samples stand, since they came before; but the user's program would meet this too. */
void ilap_contender_close(ilap_contender *contender) {
    ilap_error error;
    if (close_worker(contender, &error) || ilap_interrupted()) return;
    ilap_strings log = ilap_log_lines(contender->arena, &contender->worker.log);
    ILAP_PUSH(contender->arena, &contender->record->facts,
              {ILAP_FACT_WARNING, "unclean_exit",
               ilap_format(contender->arena, "%s, after it was timed.%s%s", error.message,
                           log.count ? " Its last words: " : "",
                           log.count ? log.items[log.count - 1] : "")});
}

/* Records the failure, unless Ctrl-C caused it. Always false. */
static bool fail(ilap_contender *contender, const ilap_error *error) {
    ilap_variant_record *record = contender->record;
    ilap_error ignored;
    close_worker(contender, &ignored);
    if (ilap_interrupted()) return false;
    record->error = ilap_trim(contender->arena, error->message);
    record->hint = ilap_strdup(contender->arena, error->hint);
    record->log = ilap_log_lines(contender->arena, &contender->worker.log);
    return false;
}

/* Waits for the reply to a request that makes `times` timings, around a pause of `pause_ns`. */
static bool await_times(ilap_contender *contender, ilap_arena *arena, const char *doing,
                        size_t times, double pause_ns, ilap_reply *reply) {
    double limit_ns = timeout_ns(contender);
    ilap_error error;
    uint64_t start = ilap_awake_ns();
    bool answered =
        ilap_worker_await(&contender->worker, arena, doing, limit_ns, pause_ns, reply, &error);
    add_facts(contender, &reply->facts);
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
    return fail(contender, &error);
}

static bool await(ilap_contender *contender, const char *doing, size_t times, ilap_reply *reply) {
    return await_times(contender, contender->arena, doing, times, 0, reply);
}

static bool ask(ilap_contender *contender, ilap_message_type type, const char *doing,
                ilap_reply *reply) {
    ilap_begin_message(&contender->worker.request, type);
    ilap_worker_send(&contender->worker);
    return await(contender, doing, 0, reply);
}

/* Some versions of ttnn crash where there is no card. Always false. */
static bool explain_missing_card(const ilap_contender *contender) {
    ilap_variant_record *record = contender->record;
    if (record->error && ilap_starts_with(record->error, "crashed") &&
        ilap_uses_tenstorrent(&contender->feed->variant->settings) &&
        !ilap_list_folder(contender->arena, "/dev/tenstorrent").count) {
        record->error =
            ilap_format(contender->arena, "there is no Tenstorrent card, and it %s", record->error);
        record->hint = "Check that the driver is loaded, and that /dev/tenstorrent lists a card.";
    }
    return false;
}

bool ilap_contender_begin_load(ilap_contender *contender, size_t start_position,
                               const ilap_cpuset *cpus) {
    ilap_arena *arena = contender->arena;
    ILAP_PUSH(
        arena, &contender->record->launches,
        {.start_position = start_position, .cpus = cpus ? ilap_cpuset_format(arena, cpus) : NULL});
    ILAP_PUSH(arena, &contender->record->series, {0});
    ilap_contender_choose(contender, 0);
    contender->has_called = false;
    ilap_command command = ilap_worker_command(contender);
    command.cpus = cpus;
    ilap_error error;
    if (!ilap_worker_start(&contender->worker, &command, contender->observer, &error))
        return fail(contender, &error);
    contender->worker.unwinds = contender->feed->variant->backend.is_python;
    ilap_reply reply;
    if (contender->launcher.count &&
        !ask(contender, ILAP_MSG_ALIVE, "waiting for --launcher to start it", &reply))
        return false;
    ILAP_EACH (input, &contender->feed->inputs) {
        const ilap_tensor *tensor = &input->tensor;
        ilap_begin_message(&contender->worker.request, ILAP_MSG_INPUT);
        ilap_put_tensor_without_data(&contender->worker.request, tensor);
        ilap_worker_send_with(&contender->worker, (ilap_bytes){tensor->data, tensor->size_bytes});
        if (!await(contender, "loading the model", 0, &reply)) return false;
    }
    ilap_begin_open_request(contender);
    ilap_worker_send(&contender->worker);
    return true;
}

bool ilap_contender_finish_load(ilap_contender *contender) {
    ilap_reply reply;
    if (!await(contender, "loading the model", 1, &reply)) return explain_missing_card(contender);
    ilap_current_launch(contender)->load_ns = reply.was_suspended ? 0 : reply.numbers.items[0];
    return ask(contender, ILAP_MSG_BIND, "binding the inputs", &reply);
}

bool ilap_contender_load(ilap_contender *contender, size_t start_position,
                         const ilap_cpuset *cpus) {
    return ilap_contender_begin_load(contender, start_position, cpus) &&
           ilap_contender_finish_load(contender);
}

static bool request_calls(ilap_contender *contender, ilap_arena *arena,
                          const ilap_block_request *request, ilap_reply *reply) {
    uint64_t fields[] = {request->calls,    request->rewarm_calls, request->rewarm_ns,
                         request->pause_ns, request->pause_after,  contender->workload,
                         request->home};
    ilap_begin_message(&contender->worker.request, ILAP_MSG_TIME);
    ilap_put_numbers(&contender->worker.request, fields, ILAP_COUNT(fields));
    ilap_worker_send(&contender->worker);
    return await_times(contender, arena, "running the model", request->calls,
                       (double)request->pause_ns, reply);
}

/* Calls that met a suspension are made again, after re-warming; `was_suspended` then stays set.
 * With `one_will_do`, only one is. */
static bool time_calls(ilap_contender *contender, ilap_arena *arena, ilap_block_request request,
                       bool one_will_do, ilap_reply *reply) {
    enum { MOST_TRIES = 20 };
    int tries = 0;
    /* The first call is left where the load was, as in the user's program. */
    if (contender->has_called) request.home = contender->home;
    contender->has_called = true;
    for (;;) {
        if (++tries > MOST_TRIES) {
            ilap_error error;
            ilap_error_set(&error,
                           "its worker kept being stopped and resumed, so no call could be timed");
            ilap_error_hint(&error, "Run it without cpulimit, or whatever else sends it SIGSTOP.");
            return fail(contender, &error);
        }
        if (!request_calls(contender, arena, &request, reply)) return false;
        if (!reply->was_suspended) break;
        if (one_will_do) {
            request.calls = 1;
        } else {
            request.rewarm_calls = ILAP_MAX(request.rewarm_calls, 1);
            request.rewarm_ns = ILAP_MAX(request.rewarm_ns, REWARM_NS);
        }
    }
    reply->was_suspended = tries > 1;
    contender->call_ns = ilap_median(reply->numbers.items,
                                     request.pause_after ? request.pause_after : request.calls);
    return true;
}

bool ilap_contender_call(ilap_contender *contender, ilap_arena *arena, size_t calls,
                         ilap_numbers *times_ns) {
    ilap_reply reply;
    if (!time_calls(contender, arena, (ilap_block_request){.calls = calls}, true, &reply))
        return false;
    *times_ns = reply.numbers;
    return true;
}

size_t ilap_calls_at_once(const ilap_contender *contender, size_t calls) {
    return (size_t)fmin(fmax(LONGEST_REQUEST_NS / contender->call_ns, 1), (double)calls);
}

static bool inspect(ilap_contender *contender) {
    ilap_reply reply;
    ilap_error error;
    if (!ask(contender, ILAP_MSG_DESCRIBE, "describing the model", &reply)) return false;
    contender->inspected = true;
    return ilap_settle_placement(contender->arena, contender->feed->variant, contender->record,
                                 &error) ||
           fail(contender, &error);
}

bool ilap_contender_first_call(ilap_contender *contender) {
    ilap_reply reply;
    if (!time_calls(contender, contender->arena, (ilap_block_request){.calls = 1}, true, &reply))
        return false;
    ilap_current_launch(contender)->first_call_ns = reply.was_suspended ? 0 : contender->call_ns;
    if (contender->original) return true;
    if (!contender->inspected && !inspect(contender)) return false;
    /* Outputs come from a worker that is timed, so that a stale compile cache shows in them. */
    if (contender->has_outputs || contender->on_trial) return true;
    if (!ask(contender, ILAP_MSG_OUTPUTS, "reading the outputs", &reply)) return false;
    contender->record->outputs = reply.tensors;
    contender->has_outputs = true;
    return true;
}

/* Adds the first `count` of a reply's calls to the block. */
static void keep(ilap_contender *contender, ilap_block *block, const ilap_reply *reply,
                 size_t count) {
    ilap_arena *arena = contender->arena;
    ilap_current_launch(contender)->calls = reply->calls_made;
    /* The reply comes as the last call ends. */
    if (!block->samples_ns.count) {
        block->start_ns = ilap_since_ns(contender->origin_ns) - block->pause_ns;
        block->calls_before = reply->calls_made - reply->numbers.count;
        ILAP_EACH (call_ns, &reply->numbers) block->start_ns = fmax(block->start_ns - *call_ns, 0);
    }
    for (size_t i = 0; i < count && !ilap_is_full(contender); i++) {
        ILAP_PUSH(arena, &block->samples_ns, reply->numbers.items[i]);
        if (i < reply->submits_ns.count && contender->workloads.count)
            ILAP_PUSH(arena, &block->submits_ns, reply->submits_ns.items[i]);
        if (i < reply->token_ns.count) {
            ilap_numbers tokens = {0};
            ILAP_EACH (token_ns, &reply->token_ns.items[i]) ILAP_PUSH(arena, &tokens, *token_ns);
            ILAP_PUSH(arena, &block->token_ns, tokens);
        }
        ilap_fact stray = {ILAP_FACT_WARNING, "stray_mark",
                           "a mark was dated outside its call, and is left out. It takes a "
                           "time.perf_counter() reading from within the call."};
        if (i < reply->events.count &&
            !ilap_add_parts(arena, block, &reply->events.items[i], &reply->event_names))
            add_facts(contender, &(ilap_facts){&stray, 1, 0});
        contender->samples += 1 + 2 * block->parts.count +
                              (i < reply->token_ns.count ? reply->token_ns.items[i].count : 0);
    }
}

static void record_block(ilap_contender *contender, const ilap_block *block) {
    ilap_series *series = &contender->record->series;
    if (!block->samples_ns.count) return;
    if (contender->workload) {
        ILAP_PUSH(contender->arena, &ilap_current_launch(contender)->other_blocks, *block);
        return;
    }
    ILAP_PUSH(contender->arena, &ilap_current_launch(contender)->blocks, *block);
    ILAP_PUSH(contender->arena, &series->items[series->count - 1],
              ilap_median(block->samples_ns.items, block->samples_ns.count));
}

bool ilap_contender_block(ilap_contender *contender, size_t calls, size_t rewarm_calls,
                          double allowed_ns) {
    ilap_block block = {.workload = contender->workloads.count
                                        ? contender->workloads.items[contender->workload].size
                                        : 0};
    ilap_block_request request = {.rewarm_calls = rewarm_calls,
                                  .rewarm_ns = rewarm_calls ? REWARM_NS : 0};
    uint64_t start = ilap_awake_ns();
    bool sound;
    do {
        ilap_arena arena = {0};
        ilap_reply reply;
        request.calls = ilap_calls_at_once(contender, calls - block.samples_ns.count);
        sound = time_calls(contender, &arena, request, false, &reply);
        if (sound) keep(contender, &block, &reply, request.calls);
        ilap_arena_free(&arena);
        request = (ilap_block_request){0};
    } while (sound && block.samples_ns.count < calls && !ilap_is_full(contender) &&
             ilap_since_ns(start) < allowed_ns);
    record_block(contender, &block);
    return sound;
}

bool ilap_contender_idle_trial(ilap_contender *contender, const ilap_idle_trial *trial) {
    ilap_block_request request = {.calls = trial->warm_calls + 1 + trial->later_calls,
                                  .rewarm_ns = (uint64_t)trial->rewarm_ns,
                                  .pause_ns = (uint64_t)trial->pause_ns,
                                  .pause_after = trial->warm_calls};
    ilap_reply reply;
    if (!time_calls(contender, contender->arena, request, false, &reply)) return false;
    ilap_block block = {
        .pause_ns = trial->pause_ns,
        .idle_cpu_ns = reply.idle_cpu_ns,
        .bisects = trial->bisects,
        .after_ns = {reply.numbers.items + trial->warm_calls, 1 + trial->later_calls, 0}};
    keep(contender, &block, &reply, trial->warm_calls);
    record_block(contender, &block);
    return true;
}

void ilap_contender_choose(ilap_contender *contender, size_t workload) {
    if (!contender->workloads.count) return;
    ilap_workload *all = contender->workloads.items, *old = &all[contender->workload];
    old->call_ns = contender->call_ns;
    contender->call_ns = all[workload].call_ns > 0 ? all[workload].call_ns
                                                   : old->call_ns * all[workload].size / old->size;
    contender->workload = workload;
}

bool ilap_contender_check(ilap_contender *contender) {
    ilap_reply reply;
    if (!contender->original) return ask(contender, ILAP_MSG_CHECK, "checking the result", &reply);
    const char *path = ilap_path_join(contender->arena, contender->scratch, "profile.json");
    ilap_error error;
    ilap_begin_message(&contender->worker.request, ILAP_MSG_PROFILE);
    ilap_put_string(&contender->worker.request, path);
    ilap_worker_send(&contender->worker);
    if (!await(contender, "writing the profile", 0, &reply)) return false;
    bool sound = ilap_read_profile(contender->arena, path, ilap_current_launch(contender),
                                   &contender->profile, &error);
    unlink(path);
    return sound || fail(contender, &error);
}

bool ilap_contender_capture(ilap_contender *contender, size_t calls, ilap_facts *captures) {
    ilap_reply reply;
    ilap_begin_message(&contender->worker.request, ILAP_MSG_CAPTURE);
    ilap_put_string(&contender->worker.request, contender->capture_folder);
    ilap_put_number(&contender->worker.request, calls);
    ilap_worker_send(&contender->worker);
    bool sound = await(contender, "capturing", 0, &reply);
    ILAP_EACH (fact, &reply.facts)
        if (fact->kind == ILAP_FACT_CAPTURE) ILAP_PUSH(contender->arena, captures, *fact);
    return sound;
}
