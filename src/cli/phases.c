#include "experiment/phases.h"
#include "cli/commands.h"
#include "cli/measure.h"
#include "report/phases.h"

ilap_exit_code ilap_command_phases(ilap_invocation *invocation) {
    return ilap_measure(invocation, ilap_experiment_phases, ilap_report_phases);
}
