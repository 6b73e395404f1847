#include "experiment/devices.h"
#include "cli/commands.h"
#include "cli/deliver.h"
#include "cli/progress.h"

#include <unistd.h>

static bool check_usage(const ilap_arguments *arguments, ilap_error *error) {
    if (!arguments->variants.count) return true;
    ilap_error_set(error, "'inferlap devices' takes no model");
    return ILAP_HINT(error, "To look at one build, name it with --runtime.");
}

ilap_exit_code ilap_command_devices(ilap_invocation *invocation) {
    ilap_arena *arena = invocation->arena;
    const ilap_assignments *settings = &invocation->arguments.settings;
    ilap_error error;
    if (!check_usage(&invocation->arguments, &error) ||
        !ilap_check_destinations(arena, &invocation->arguments, &error))
        return ilap_refuse(arena, settings, &error);

    ilap_progress_bar bar;
    ilap_observer observer = ilap_observe(&bar, settings);
    json_t *result = ilap_experiment_devices(
        arena, invocation->command_line, invocation->scratch, settings,
        (ilap_worker_observer){.context = observer.context, .log = observer.log}, &error);
    return ilap_finish(arena, settings, result, &error);
}
