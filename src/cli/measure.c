#include "cli/commands.h"
#include "cli/deliver.h"
#include "cli/progress.h"
#include "experiment/experiment.h"
#include "runner/capture.h"

ilap_exit_code ilap_command_measure(ilap_invocation *invocation) {
    ilap_arena *arena = invocation->arena;
    const ilap_assignments *settings = &invocation->arguments.settings;
    ilap_job job = {.command = invocation->command_line, .scratch = invocation->scratch};
    ilap_error error;
    const ilap_experiment *experiment = ilap_find_experiment(arena, invocation->command, &error);
    if (!ilap_check_destinations(arena, &invocation->arguments, &error) ||
        !ilap_prepare_job(arena, experiment, &invocation->arguments, &job, &error) ||
        !ilap_check_capture(arena, &job.plan.settings, &error))
        return ilap_refuse(arena, settings, &error);
    ilap_progress_bar bar;
    ilap_observer observer = ilap_observe(&bar, settings);
    if (job.notice) ilap_show_notice(&bar, job.notice);
    json_t *result = experiment->measure(arena, &job, observer, &error);
    ilap_clear_progress(&bar);
    return ilap_finish(arena, settings, result, &error);
}
