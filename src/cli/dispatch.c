#include "experiment/dispatch.h"
#include "cli/deliver.h"
#include "cli/measure.h"
#include "cli/progress.h"

ilap_exit_code ilap_command_dispatch(ilap_invocation *invocation) {
    ilap_job job;
    ilap_dispatch_plan dispatch;
    ilap_error error;
    ilap_progress_bar bar;
    ilap_observer observer = ilap_observe(&bar, &invocation->arguments.settings);
    bool ready = ilap_plan_dispatch(invocation->arena, &invocation->arguments, invocation->scratch,
                                    &dispatch, &error) &&
                 ilap_begin_measuring(invocation, &job, &error);
    json_t *result =
        ready ? ilap_experiment_dispatch(invocation->arena, &job, &dispatch, observer, &error)
              : NULL;
    ilap_clear_progress(&bar);
    return ilap_finish(invocation->arena, &invocation->arguments.settings, result, &error);
}
