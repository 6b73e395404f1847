#include "history/history.h"
#include "cli/deliver.h"
#include "cli/invocation.h"
#include "result/fields.h"

ilap_exit_code ilap_command_history(ilap_invocation *invocation) {
    ilap_arena *arena = invocation->arena;
    const ilap_arguments *arguments = &invocation->arguments;
    ilap_strings paths = {0}, files_read = {0};
    ilap_error error;
    ILAP_EACH (operand, &arguments->variants) ILAP_PUSH(arena, &paths, operand->model);
    ilap_result *history = ilap_begin_result(arena, "history", invocation->command_line, NULL);
    history->settings =
        ilap_describe_settings(arena, &arguments->settings, &(ilap_strings){0}, false);
    ilap_asked asked = ilap_read_asked(arena, &arguments->settings);
    bool is_made =
        (paths.count ||
         ILAP_FAIL(&error, "'inferlap history' takes saved results, or folders of them")) &&
        ilap_check_destinations(arena, arguments, &error) &&
        ilap_make_history(history, &paths, &asked, &files_read, &error) &&
        ilap_check_not_read(arena, &arguments->settings, &files_read, &error);
    return ilap_finish(arena, &arguments->settings, is_made ? history : NULL, &error);
}
