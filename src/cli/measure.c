#include "cli/measure.h"

#include "cli/deliver.h"
#include "cli/progress.h"
#include "runner/capture.h"

#include <unistd.h>

bool ilap_begin_measuring(const ilap_invocation *invocation, ilap_job *job, ilap_error *error) {
    *job = (ilap_job){.command = invocation->command_line, .scratch = invocation->scratch};
    return ilap_check_destinations(invocation->arena, &invocation->arguments, error) &&
           ilap_prepare_job(invocation->arena, &invocation->arguments, job, error) &&
           ilap_check_capture(invocation->arena, &invocation->arguments.settings, error);
}

ilap_exit_code ilap_measure(const ilap_invocation *invocation,
                            json_t *(*experiment)(ilap_arena *, const ilap_job *, ilap_observer,
                                                  ilap_error *)) {
    ilap_job job;
    ilap_error error;
    ilap_progress_bar bar;
    ilap_observer observer = ilap_observe(&bar, &invocation->arguments.settings);
    json_t *result = ilap_begin_measuring(invocation, &job, &error)
                         ? experiment(invocation->arena, &job, observer, &error)
                         : NULL;
    ilap_clear_progress(&bar);
    return ilap_finish(invocation->arena, &invocation->arguments.settings, result, &error);
}
