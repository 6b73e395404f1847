#include "measures/diff.h"
#include "cli/deliver.h"
#include "cli/invocation.h"
#include "result/fields.h"
#include "result/load.h"

static ilap_result *compare_files(const ilap_invocation *invocation, const char *old_path,
                                  const char *new_path, ilap_error *error) {
    ilap_arena *arena = invocation->arena;
    const ilap_assignments *settings = &invocation->arguments.settings;
    const ilap_result *older = ilap_load_result(arena, old_path, error),
                      *newer = older ? ilap_load_result(arena, new_path, error) : NULL;
    if (!newer) return NULL;
    ilap_result *diff = ilap_begin_result(arena, "diff", invocation->command_line, NULL);
    diff->settings = ilap_describe_settings(arena, settings, &(ilap_strings){0}, false);
    diff->old.path = old_path;
    diff->new.path = new_path;
    ilap_asked asked = ilap_read_asked(arena, settings);
    if (!ilap_compare_results(diff, older, newer, &asked, error)) {
        ilap_error_context(error, "cannot compare %s with %s", old_path, new_path);
        return NULL;
    }
    return diff;
}

ilap_exit_code ilap_command_diff(ilap_invocation *invocation) {
    const ilap_arguments *arguments = &invocation->arguments;
    ilap_error error;
    bool ready =
        (arguments->variants.count == 2 ||
         ILAP_FAIL(&error, "'inferlap diff' takes two results: the old one, then the new")) &&
        ilap_check_destinations(invocation->arena, arguments, &error);
    ilap_result *diff = ready ? compare_files(invocation, arguments->variants.items[0].model,
                                              arguments->variants.items[1].model, &error)
                              : NULL;
    return ilap_finish(invocation->arena, &arguments->settings, diff, &error);
}
