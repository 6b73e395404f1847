#include "experiment/idle.h"
#include "base/text.h"
#include "cli/deliver.h"
#include "cli/measure.h"
#include "cli/progress.h"

#include <math.h>
#include <unistd.h>

static void announce(const ilap_invocation *invocation, const ilap_idle_plan *idle) {
    ilap_page page =
        ilap_page_for(invocation->arena, STDERR_FILENO, &invocation->arguments.settings);
    size_t count = idle->pauses_ns.count;
    double seconds = ceil(idle->budget_ns / ILAP_S);
    ilap_say(&page, ILAP_DIM,
             "Timing calls after %zu pause%s of up to %s. This takes at most %.0f %s, or one load "
             "and one trial of each model if that is longer.",
             count, ilap_plural(count),
             ilap_format_duration(invocation->arena, idle->pauses_ns.items[count - 1]),
             seconds < 300 ? seconds : ceil(seconds / 60), seconds < 300 ? "s" : "min");
    ilap_end_line(&page);
    ilap_print_to_stderr(&page);
}

ilap_exit_code ilap_command_idle(ilap_invocation *invocation) {
    ilap_arena *arena = invocation->arena;
    ilap_assignments *settings = &invocation->arguments.settings;
    ilap_job job;
    ilap_idle_plan idle;
    ilap_error error;
    json_t *result = NULL;
    if (ilap_apply_idle_defaults(arena, settings, &error) &&
        ilap_begin_measuring(invocation, &job, &error) &&
        ilap_plan_idle(arena, &job.plan, &idle, &error)) {
        ilap_progress_bar bar;
        announce(invocation, &idle);
        result = ilap_experiment_idle(arena, &job, &idle, ilap_observe(&bar, settings), &error);
        ilap_clear_progress(&bar);
    }
    return ilap_finish(arena, settings, result, &error);
}
