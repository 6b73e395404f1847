#include "cli/commands.h"

#include "cli/deliver.h"
#include "cli/progress.h"
#include "experiment/run.h"
#include "report/table.h"

#include <unistd.h>

static ilap_exit_code exit_code_of(const json_t *result, bool delivered) {
    if (ilap_is(result, "sampling.stopped_by", "interrupt")) return ILAP_EXIT_INTERRUPTED;
    if (!delivered) return ILAP_EXIT_USAGE;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        if (!ilap_variant_is_ok(variant)) return ILAP_EXIT_FAILED;
    return ILAP_EXIT_OK;
}

ilap_exit_code ilap_command_run(const ilap_invocation *invocation) {
    ilap_arena *arena = invocation->arena;
    const ilap_assignments *settings = &invocation->arguments.settings;
    ilap_job job = {.command = invocation->command_line, .scratch = invocation->scratch};
    ilap_error error;
    if (!ilap_check_destinations(arena, settings, &error) ||
        !ilap_prepare_job(arena, &invocation->arguments, &job, &error))
        return ilap_refuse(arena, settings, &error);

    ilap_progress_bar bar;
    json_t *result = ilap_experiment_run(arena, &job, ilap_observe(&bar, settings), &error);
    ilap_clear_progress(&bar);
    if (!result) return ilap_refuse(arena, settings, &error);

    ilap_page table = ilap_page_for(arena, STDOUT_FILENO, settings);
    ilap_report_table(&table, result, ilap_is_on(settings, ILAP_SET_VERBOSE));
    ilap_exit_code code = exit_code_of(result, ilap_deliver(arena, settings, result, &table));
    json_decref(result);
    return code;
}
