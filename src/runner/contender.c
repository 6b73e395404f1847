#include "runner/contender.h"

#include "base/text.h"
#include "base/units.h"
#include "platform/signals.h"
#include "runner/placement.h"
#include "runner/request.h"
#include "stats/summary.h"

#include <math.h>

/* After a stop, caches and clocks recover within a call, or within this for a short one. */
#define REWARM_NS 2000000U

bool ilap_is_loaded(const ilap_contender *contender) { return contender->worker.process.pid != 0; }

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
}

/* The samples stand, since they came before; but the user's program would meet this too. */
void ilap_contender_close(ilap_contender *contender) {
    ilap_error error;
    ilap_contender_weigh(contender);
    if (!ilap_worker_close(&contender->worker, &error) && !ilap_interrupted())
        ILAP_PUSH(contender->arena, &contender->record->facts,
                  {ILAP_FACT_WARNING, "unclean_exit",
                   ilap_format(contender->arena, "%s, after it was timed.", error.message)});
}

bool ilap_contender_fail(ilap_contender *contender, const ilap_error *error) {
    ilap_variant_record *record = contender->record;
    ilap_error ignored;
    ilap_contender_weigh(contender);
    ilap_worker_close(&contender->worker, &ignored);
    if (ilap_interrupted()) return false;
    record->error = ilap_trim(contender->arena, error->message);
    record->hint = ilap_strdup(contender->arena, error->hint);
    record->log = ilap_log_lines(contender->arena, &contender->worker.log);
    return false;
}

/* Waits for a reply that should hold `count` numbers. */
static bool await(ilap_contender *contender, ilap_arena *arena, const char *doing, size_t count,
                  ilap_reply *reply) {
    double timeout_ns =
        ilap_number_of(&contender->feed->variant->settings, ILAP_SET_TIMEOUT, INFINITY);
    ilap_error error;
    bool answered = ilap_worker_await(&contender->worker, arena, doing, timeout_ns, reply, &error);
    add_facts(contender, &reply->facts);
    if (answered && reply->numbers.count != count)
        answered = ILAP_FAIL(&error, "the worker's answer had the wrong size while %s", doing);
    /* The wait allows a heartbeat more than the timeout, so a time can come back over it. */
    ILAP_EACH (time_ns, &reply->numbers)
        if (answered && *time_ns > timeout_ns)
            answered = ILAP_FAIL(&error, "timed out while %s: it took %s, and --timeout is %s",
                                 doing, ilap_format_duration(arena, *time_ns),
                                 ilap_format_duration(arena, timeout_ns));
    return answered || ilap_contender_fail(contender, &error);
}

static void send_open(ilap_contender *contender) {
    const ilap_variant *variant = contender->feed->variant;
    ilap_arena *arena = &contender->worker.arena;
    ilap_strings overrides = {0};
    ILAP_PUSH(arena, &overrides, ilap_format(arena, "scratch=%s", contender->scratch));
    if (variant->runtime.path)
        ILAP_PUSH(arena, &overrides, ilap_format(arena, "runtime=%s", variant->runtime.path));
    if (contender->on_trial) ILAP_PUSH(arena, &overrides, "trial=true");
    /* Later workers are held to what the first one did, so that one label is true of them all. */
    ILAP_PUSH(arena, &overrides, contender->inspected ? "allow_fallback=false" : "inspect=true");
    const char *provider =
        ilap_find_fact(&contender->record->facts, ILAP_FACT_EFFECTIVE, "provider");
    if (provider) ILAP_PUSH(arena, &overrides, ilap_format(arena, "provider=%s", provider));
    ilap_begin_load_request(&contender->worker.request, ILAP_MSG_OPEN, variant->adapter,
                            variant->model->file.path, &variant->settings, &overrides);
    ilap_worker_send(&contender->worker);
}

bool ilap_contender_load(ilap_contender *contender, size_t start_position,
                         const ilap_cpuset *cpus) {
    ilap_arena *arena = contender->arena;
    ILAP_PUSH(
        arena, &contender->record->launches,
        {.start_position = start_position, .cpus = cpus ? ilap_cpuset_format(arena, cpus) : NULL});
    ILAP_PUSH(arena, &contender->record->series, {0});
    ilap_command command = {
        .arguments = {&contender->program, 1, 0},
        .environment = ilap_values_of(arena, &contender->feed->variant->settings, ILAP_SET_ENV),
        .cpus = cpus};
    ilap_error error;
    if (!ilap_worker_start(&contender->worker, &command, contender->observer, &error))
        return ilap_contender_fail(contender, &error);
    send_open(contender);
    ilap_reply reply;
    if (!await(contender, contender->arena, "loading the model", 1, &reply)) return false;
    ilap_current_launch(contender)->load_ns = reply.numbers.items[0];
    ilap_begin_message(&contender->worker.request, ILAP_MSG_BIND);
    ILAP_EACH (input, &contender->feed->inputs)
        ilap_put_tensor(&contender->worker.request, &input->tensor);
    ilap_worker_send(&contender->worker);
    return await(contender, contender->arena, "binding the inputs", 0, &reply);
}

static bool ask(ilap_contender *contender, ilap_message_type type, const char *doing,
                ilap_reply *reply) {
    ilap_begin_message(&contender->worker.request, type);
    ilap_worker_send(&contender->worker);
    return await(contender, contender->arena, doing, 0, reply);
}

bool ilap_contender_call(ilap_contender *contender, ilap_arena *arena, size_t calls, bool rewarm,
                         ilap_numbers *times_ns) {
    uint64_t fields[] = {calls, rewarm, rewarm ? REWARM_NS : 0};
    ilap_reply reply;
    ilap_begin_message(&contender->worker.request, ILAP_MSG_TIME);
    ilap_put_numbers(&contender->worker.request, fields, ILAP_COUNT(fields));
    ilap_worker_send(&contender->worker);
    if (!await(contender, arena, "running the model", calls, &reply)) return false;
    *times_ns = reply.numbers;
    contender->call_ns = ilap_median(times_ns->items, times_ns->count);
    return true;
}

static bool inspect(ilap_contender *contender) {
    ilap_reply reply;
    ilap_error error;
    if (!ask(contender, ILAP_MSG_DESCRIBE, "describing the model", &reply)) return false;
    contender->inspected = true;
    return ilap_settle_placement(contender->arena, contender->feed->variant, contender->record,
                                 &error) ||
           ilap_contender_fail(contender, &error);
}

bool ilap_contender_first_call(ilap_contender *contender) {
    ilap_numbers times_ns;
    ilap_reply reply;
    if (!ilap_contender_call(contender, contender->arena, 1, false, &times_ns)) return false;
    ilap_current_launch(contender)->first_call_ns = contender->call_ns;
    if (!contender->inspected && !inspect(contender)) return false;
    /* Outputs come from a worker that is timed, so that a stale compile cache shows in them. */
    if (contender->has_outputs || contender->on_trial) return true;
    if (!ask(contender, ILAP_MSG_OUTPUTS, "reading the outputs", &reply)) return false;
    contender->record->outputs = reply.tensors;
    contender->has_outputs = true;
    return true;
}

bool ilap_contender_block(ilap_contender *contender, size_t calls, bool rewarm) {
    ilap_series *series = &contender->record->series;
    ilap_numbers times_ns;
    if (!ilap_contender_call(contender, contender->arena, calls, rewarm, &times_ns)) return false;
    ILAP_PUSH(contender->arena, &ilap_current_launch(contender)->blocks, times_ns);
    ILAP_PUSH(contender->arena, &series->items[series->count - 1], contender->call_ns);
    return true;
}
