#include <unistd.h>

#include "catalog/catalog.h"
#include "cli/deliver.h"
#include "cli/invocation.h"
#include "cli/progress.h"
#include "measuring/job/devices.h"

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
    ilap_prober prober = {arena,
                          settings,
                          invocation->scratch,
                          {.context = observer.context, .log = observer.log},
                          ilap_how_to_get_a_runtime};
    ilap_result *result = ilap_list_devices(&prober, invocation->command_line, &error);
    return ilap_finish(arena, settings, result, &error);
}
