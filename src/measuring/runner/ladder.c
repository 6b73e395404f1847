#include "measuring/runner/ladder.h"

#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "inputs/guesses.h"
#include "inputs/prepare.h"
#include "measuring/runner/calls.h"
#include "measuring/runner/lifecycle.h"
#include "plan/command_settings.h"

/* No more guesses are started after this long, or after this many crashes. */
#define LONGEST_NS (60 * ILAP_S)
enum { MOST_LOADS = 4 };

static bool load(ilap_contender *contender) {
    ilap_launch_options options = ilap_usual_options(contender);
    options.mode = ILAP_MODE_TRIAL;
    return ilap_begin_load(contender, &options) && ilap_finish_load(contender);
}

/* A worker whose call failed stays open for the next. */
static bool runs_with(ilap_contender *contender, ilap_arena *arena, const ilap_feed *feed) {
    ilap_worker *worker = &contender->instance.worker;
    ilap_tensors inputs = {0};
    ilap_reply reply;
    ilap_error ignored;
    ILAP_EACH (input, &feed->inputs) ILAP_PUSH(arena, &inputs, input->tensor);
    ilap_begin_time_request(contender,
                            &(ilap_block_request){.calls = 1, .start_cpu = ILAP_ANY_CPU});
    ilap_put_tensors(&worker->request, &inputs);
    ilap_worker_send(worker);
    double timeout_ns =
        ILAP_MIN(ilap_number_of(&feed->variant->settings, &ilap_timeout_setting, 0), LONGEST_NS);
    bool ran =
        ilap_worker_await(worker, arena, "trying other inputs", timeout_ns, 0, &reply, &ignored);
    if (!worker->is_idle) ilap_worker_close(worker, 0, &ignored);
    return ran;
}

ilap_presets ilap_climb_ladder(ilap_runner *runner, ilap_feed *feed) {
    ilap_contender *contender =
        &runner->contenders.items[ILAP_INDEX(runner->refuser, &runner->contenders)];
    ilap_guesses guesses = ilap_list_guesses(runner->arena, feed);
    const ilap_guess *found = NULL;
    uint64_t start = ilap_awake_ns();
    size_t loads = 0;
    runner->refuser = NULL;
    feed->has_tried_others = true;
    ilap_runner_announce(runner, "finding inputs for", contender);
    ILAP_EACH (guess, &guesses) {
        if (found || ilap_interrupted() || ilap_since_ns(start) > LONGEST_NS ||
            (!ilap_is_loaded(contender) && (loads++ == MOST_LOADS || !load(contender))))
            break;
        ilap_arena scratch = {0};
        ilap_error ignored;
        ilap_feed trial = ilap_blank_feed(&scratch, feed);
        ILAP_EACH (preset, &guess->presets) ILAP_PUSH(&scratch, &trial.presets, *preset);
        if (ilap_fill_feeds(&scratch, &trial, 1, &ignored) &&
            runs_with(contender, &scratch, &trial))
            found = guess;
        if (found && guess->suspect) ilap_blame_input(runner->arena, feed, &trial, guess->suspect);
        ilap_arena_free(&scratch);
    }
    ilap_end_launch(contender);
    return found && !found->suspect ? found->presets : (ilap_presets){0};
}
