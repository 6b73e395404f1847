#include "experiment/run.h"
#include "cli/commands.h"
#include "cli/measure.h"

ilap_exit_code ilap_command_run(ilap_invocation *invocation) {
    return ilap_measure(invocation, ilap_experiment_run);
}
