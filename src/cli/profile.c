#include "experiment/profile.h"
#include "cli/commands.h"
#include "cli/measure.h"

ilap_exit_code ilap_command_profile(ilap_invocation *invocation) {
    return ilap_measure(invocation, ilap_experiment_profile);
}
