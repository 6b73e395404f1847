#include "experiment/run.h"
#include "cli/measure.h"
#include "cli/progress.h"
#include "report/table.h"

ilap_exit_code ilap_command_run(ilap_invocation *invocation) {
    ilap_job job;
    ilap_error error;
    ilap_progress_bar bar;
    ilap_observer observer = ilap_observe(&bar, &invocation->arguments.settings);
    json_t *result = ilap_begin_measuring(invocation, &job, &error)
                         ? ilap_experiment_run(invocation->arena, &job, observer, &error)
                         : NULL;
    ilap_clear_progress(&bar);
    return ilap_end_measuring(invocation, result, ilap_report_table, &error);
}
