#include "analysis/diff.h"
#include "analysis/gate.h"
#include "cli/commands.h"
#include "cli/deliver.h"
#include "result/build.h"
#include "result/json.h"
#include "result/settings.h"
#include "saved/load.h"

static json_t *compare_files(const ilap_invocation *invocation, const char *old_path,
                             const char *new_path, ilap_error *error) {
    const ilap_assignments *settings = &invocation->arguments.settings;
    json_t *older = ilap_load_result(old_path, error),
           *newer = older ? ilap_load_result(new_path, error) : NULL;
    json_t *diff = newer ? ilap_begin_result("diff", invocation->command_line, NULL) : NULL;
    if (diff) {
        ilap_set(diff, "settings", ilap_describe_settings(settings, &(ilap_facts){0}, false));
        ilap_set_text(ilap_set(diff, "old", json_object()), "path", old_path);
        ilap_set_text(ilap_set(diff, "new", json_object()), "path", new_path);
        if (ilap_compare_results(diff, older, newer, ilap_number_of(settings, ILAP_SET_MARGIN, 0),
                                 error)) {
            ilap_add_gate(diff, ilap_number_of(settings, ILAP_SET_FAIL_SLOWER, NAN));
        } else {
            ilap_error_context(error, "cannot compare %s with %s", old_path, new_path);
            json_decref(diff);
            diff = NULL;
        }
    }
    json_decref(older);
    json_decref(newer);
    return diff;
}

ilap_exit_code ilap_command_diff(ilap_invocation *invocation) {
    const ilap_arguments *arguments = &invocation->arguments;
    ilap_error error;
    bool ready =
        (arguments->variants.count == 2 ||
         ILAP_FAIL(&error, "'inferlap diff' takes two results: the old one, then the new")) &&
        ilap_check_destinations(invocation->arena, arguments, &error);
    json_t *diff = ready ? compare_files(invocation, arguments->variants.items[0].model,
                                         arguments->variants.items[1].model, &error)
                         : NULL;
    return ilap_finish(invocation->arena, &arguments->settings, diff, &error);
}
