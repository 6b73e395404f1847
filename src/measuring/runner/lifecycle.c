#include "measuring/runner/lifecycle.h"

#include <unistd.h>

#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "inputs/audio.h"
#include "inputs/guesses.h"
#include "measuring/runner/calls.h"
#include "measuring/runner/drift.h"
#include "measuring/runner/new_inputs.h"
#include "measuring/runner/placement.h"
#include "measuring/runner/start.h"
#include "measuring/runner/warmup.h"

static ilap_buffer *begin_request(ilap_contender *contender, ilap_message_type type) {
    ilap_begin_message(&contender->instance.worker.request, type);
    return &contender->instance.worker.request;
}

static bool await(ilap_contender *contender, const char *doing, size_t times, ilap_reply *reply) {
    return ilap_await_times(contender, contender->arena, doing, times, 0, reply);
}

static bool send_request(ilap_contender *contender, const char *doing, ilap_reply *reply) {
    ilap_worker_send(&contender->instance.worker);
    return await(contender, doing, 0, reply);
}

static bool ask(ilap_contender *contender, ilap_message_type type, const char *doing,
                ilap_reply *reply) {
    begin_request(contender, type);
    return send_request(contender, doing, reply);
}

static bool send_input(ilap_contender *contender, const ilap_input *input) {
    ilap_arena arena = {0};
    ilap_reply reply;
    ilap_tensor tensor = ilap_tensor_to_send(&arena, input);
    ilap_put_tensor_without_data(begin_request(contender, ILAP_MSG_INPUT), &tensor);
    ilap_worker_send_with(&contender->instance.worker,
                          (ilap_bytes){tensor.data, tensor.size_bytes});
    bool is_taken = await(contender, "loading the model", 0, &reply);
    ilap_arena_free(&arena);
    return is_taken;
}

ilap_launch_options ilap_usual_options(const ilap_contender *contender) {
    const ilap_variant *variant = contender->feed->variant;
    return (ilap_launch_options){contender->mode, .is_pinned = variant->has_cpus,
                                 .cpus = variant->cpus, .start_cpu = ILAP_ANY_CPU};
}

bool ilap_begin_load(ilap_contender *contender, const ilap_launch_options *options) {
    ilap_arena *arena = contender->arena;
    ilap_worker *worker = &contender->instance.worker;
    ilap_launch *launch = ILAP_ADD(arena, &contender->record->launches, &ilap_launch_form);
    launch->start_position = (double)options->start_position;
    launch->cpus = options->is_pinned ? ilap_cpuset_format(arena, &options->cpus) : NULL;
    launch->warmup_calls = 0;
    ILAP_PUSH(arena, &contender->record->series, {0});
    ilap_choose_workload(contender, 0);
    contender->instance = (ilap_instance){*options};
    ilap_begin_gpu_use(contender->gpu_watch, &contender->instance.gpu);

    ilap_strings settings = {0};
    ilap_command command = ilap_worker_command(contender, &settings);
    ilap_error error;
    ilap_reply reply;
    if (*contender->refuser) {
        ilap_error_set(&error, "the run was given up");
        return ilap_fail_contender(contender, &error);
    }
    if (!ilap_worker_start(worker, &command, contender->observer, &error))
        return ilap_fail_contender(contender, &error);
    worker->unwinds = contender->feed->variant->traits & ILAP_UNWINDS;
    if (options->launcher.count &&
        !ask(contender, ILAP_MSG_ALIVE, "waiting for --launcher to start it", &reply))
        return false;
    ILAP_EACH (input, &contender->feed->inputs)
        if (!send_input(contender, input)) return false;
    ilap_begin_open_request(contender, &settings);
    ilap_worker_send(worker);
    return true;
}

bool ilap_finish_load(ilap_contender *contender) {
    const ilap_device *device = contender->feed->variant->device;
    ilap_variant_record *record = contender->record;
    ilap_reply reply;
    if (!await(contender, "loading the model", 1, &reply)) {
        if (record->error && device && device->explain_failure)
            device->explain_failure(contender->arena, &record->error, &record->hint);
        return false;
    }
    ilap_current_launch(contender)->load_ns =
        reply.was_suspended || ilap_is_remote(contender) ? 0 : reply.numbers.items[0];
    return ask(contender, ILAP_MSG_BIND, "binding the inputs", &reply);
}

static bool describe(ilap_contender *contender) {
    ilap_reply reply;
    ilap_error error;
    if (!ask(contender, ILAP_MSG_DESCRIBE, "describing the model", &reply)) return false;
    contender->is_described = true;
    return ilap_settle_placement(contender->arena, contender->feed->variant, contender->record,
                                 &error) ||
           ilap_fail_contender(contender, &error);
}

/* After a first call failed. Gives up the run if other inputs are still to be tried, and otherwise
 * adds to the failure what trying them showed. */
static void note_refusal(ilap_contender *contender) {
    const ilap_feed *feed = contender->feed;
    ilap_variant_record *record = contender->record;
    if (!record->error || contender->is_described || feed->traffic ||
        ilap_find_fact(&record->facts, ILAP_FACT_NOTE, "inputs_are_blameless") ||
        !feed->variant->model->signature.is_declared)
        return;
    ilap_arena scratch = {0};
    if (!feed->has_tried_others && ilap_list_guesses(&scratch, feed).count && !*contender->refuser)
        *contender->refuser = contender;
    ilap_arena_free(&scratch);
    if (!feed->fault) ilap_explain_refusal(contender->arena, feed, &record->error, &record->hint);
    if (!feed->fault) return;
    record->error = ilap_format(contender->arena, "%s: %s", feed->fault, record->error);
    record->hint = feed->remedy;
}

static bool find_audio(ilap_contender *contender) {
    const ilap_tensors *outputs = &contender->record->outputs;
    const ilap_tensor *audio;
    ilap_error error;
    if (!ilap_find_audio_output(contender->arena, contender->feed, outputs, &audio, &error))
        return ilap_fail_contender(contender, &error);
    contender->audio_output = audio ? ILAP_INDEX(audio, outputs) + 1 : 0;
    contender->record->audio_output = audio ? audio->name : NULL;
    return true;
}

static bool make_first_call(ilap_contender *contender) {
    ilap_reply reply;
    if (!ilap_time_calls(contender, contender->arena, 1, &reply)) {
        if (!reply.timed_out) note_refusal(contender);
        return false;
    }
    ilap_current_launch(contender)->first_call_ns =
        reply.was_suspended || ilap_is_remote(contender) ? 0 : contender->call_ns;
    if (contender->twin_of) return true;
    if (!contender->is_described && !describe(contender)) return false;
    /* Outputs come from a worker that is timed, so that a stale compile cache shows in them. */
    if (contender->has_outputs || contender->instance.options.mode == ILAP_MODE_TRIAL) return true;
    /* A language model makes its logits afresh, in memory that no call needs. Other runs have
     * further launches to outvote this one. */
    if (contender->held_to && (contender->feed->variant->traits & ILAP_TAKES_PROMPTS)) {
        ilap_note_memory(contender);
        contender->instance.memory_is_final = true;
    }
    uint64_t start = ilap_awake_ns();
    if (!ilap_read_outputs(contender, contender->arena, &reply)) return false;
    contender->first_reading_ns = ilap_since_ns(start);
    contender->record->outputs = reply.tensors;
    contender->record->has_unread_outputs =
        ilap_find_fact(&reply.facts, ILAP_FACT_WARNING, "unchecked_output") != NULL;
    contender->has_outputs = true;
    return find_audio(contender);
}

bool ilap_make_ready(ilap_contender *contender, const ilap_budget *budget) {
    if (!make_first_call(contender) || (budget && !ilap_warm_up(contender, budget))) return false;
    ilap_note_memory(contender);
    return true;
}

bool ilap_begin_launch(ilap_contender *contender, const ilap_launch_options *options,
                       const ilap_budget *budget) {
    return ilap_begin_load(contender, options) && ilap_finish_load(contender) &&
           ilap_make_ready(contender, budget);
}

bool ilap_capture_in_worker(ilap_contender *contender, size_t calls, ilap_captures *captures) {
    ilap_buffer *request = begin_request(contender, ILAP_MSG_CAPTURE);
    ilap_reply reply;
    ilap_put_string(request, contender->instance.options.capture_folder);
    ilap_put_number(request, calls);
    bool sound = send_request(contender, "capturing", &reply);
    ILAP_EACH (fact, &reply.facts)
        if (fact->kind == ILAP_FACT_CAPTURE)
            ILAP_PUSH(contender->arena, captures, {fact->key, *fact->value ? fact->value : NULL});
    return sound;
}

static void read_timeline(ilap_contender *twin) {
    const char *path = ilap_path_join(twin->arena, twin->scratch, "profile.json");
    ilap_reply reply;
    ilap_error error;
    ilap_put_string(begin_request(twin, ILAP_MSG_PROFILE), path);
    if (send_request(twin, "writing the profile", &reply) &&
        !twin->read_timeline(twin, path, &error))
        ilap_fail_contender(twin, &error);
    unlink(path);
}

static void check(ilap_contender *contender) {
    ilap_reply reply;
    ilap_note_memory(contender);
    contender->instance.memory_is_final = true;
    ilap_watch_outputs(contender, true);
    if (ilap_is_loaded(contender) && ask(contender, ILAP_MSG_CHECK, "checking the result", &reply))
        ilap_try_new_inputs(contender);
}

static void check_if_timed(ilap_contender *contender) {
    bool was_timed = ilap_is_loaded(contender) && !ilap_interrupted() &&
                     ilap_current_launch(contender)->blocks.count;
    if (was_timed) (contender->twin_of ? read_timeline : check)(contender);
}

void ilap_end_launch(ilap_contender *contender) {
    check_if_timed(contender);
    ilap_close_contender(contender);
}

void ilap_end_launches(const ilap_group *group) {
    bool together = true;
    ILAP_EACH (member, group)
        together &= ((*member)->feed->variant->traits & ILAP_LOADS_IN_PARALLEL) != 0;
    ILAP_EACH (member, group) {
        check_if_timed(*member);
        if (together)
            ilap_worker_ask_to_exit(&(*member)->instance.worker);
        else
            ilap_close_contender(*member);
    }
    ILAP_EACH (member, group) ilap_close_contender(*member);
}
