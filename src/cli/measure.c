#include "cli/deliver.h"
#include "cli/invocation.h"
#include "cli/progress.h"
#include "measuring/job/job.h"
#include "measuring/runner/capture.h"

ilap_exit_code ilap_command_measure(ilap_invocation *invocation) {
    ilap_arena *arena = invocation->arena;
    const ilap_assignments *settings = &invocation->arguments.settings;
    ilap_progress_bar bar;
    ilap_job job = {.command = invocation->command_line,
                    .scratch = invocation->scratch,
                    .observer = ilap_observe(&bar, settings)};
    ilap_error error;
    job.experiment = ilap_find_experiment(arena, invocation->command, &error);
    bool is_prepared = ilap_check_destinations(arena, &invocation->arguments, &error) &&
                       ilap_prepare_job(arena, &invocation->arguments, &job, &error);
    ilap_clear_progress(&bar);
    if (!is_prepared || !ilap_check_capture(arena, &job.plan.settings, &error))
        return ilap_refuse(arena, settings, &error);
    ilap_strings files_read = {0};
    ilap_list_files_read(arena, &job, &files_read);
    if (!ilap_check_not_read(arena, settings, &files_read, &error))
        return ilap_refuse(arena, settings, &error);

    if (job.notice) ilap_show_notice(&bar, job.notice);
    ilap_result *result = ilap_run_job(arena, &job, job.observer, &error);
    ilap_clear_progress(&bar);
    return ilap_finish(arena, settings, result, &error);
}
