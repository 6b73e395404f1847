#include "analysis/gate.h"
#include "cli/commands.h"
#include "cli/deliver.h"
#include "report/view.h"
#include "result/json.h"
#include "saved/load.h"

#include <math.h>

static bool check_content(const json_t *result, const char *path, const ilap_assignments *settings,
                          ilap_error *error) {
    if (!ilap_view_of(result)) {
        ilap_error_set(error, "%s is a result of '%s', which this inferlap does not have", path,
                       ilap_get_text(result, "experiment"));
        return ILAP_HINT(error, "Open it with a newer inferlap.");
    }
    return !ilap_lookup(settings, ILAP_SET_TRACE) || ilap_get(result, "variants") ||
           ILAP_FAIL(error, "--trace: %s holds no calls", path);
}

static json_t *read_result(const ilap_invocation *invocation, ilap_error *error) {
    const ilap_arguments *arguments = &invocation->arguments;
    if (arguments->variants.count != 1) {
        ilap_error_set(error, "'inferlap report' takes one result");
        ilap_error_hint(
            error,
            "Try 'inferlap report result.json --html result.html'; 'inferlap diff' compares two.");
        return NULL;
    }
    const char *path = arguments->variants.items[0].model;
    json_t *result = ilap_load_result(path, error);
    if (!result || check_content(result, path, &arguments->settings, error)) return result;
    json_decref(result);
    return NULL;
}

/* Showing a result is a success whatever it holds, unless a gate is asked for. */
ilap_exit_code ilap_command_report(ilap_invocation *invocation) {
    const ilap_assignments *settings = &invocation->arguments.settings;
    ilap_error error;
    json_t *result = ilap_check_destinations(invocation->arena, &invocation->arguments, &error)
                         ? read_result(invocation, &error)
                         : NULL;
    double limit = ilap_number_of(settings, ILAP_SET_FAIL_SLOWER, NAN);
    if (result) ilap_add_gate(result, limit);
    if (!result || !isnan(limit)) return ilap_finish(invocation->arena, settings, result, &error);
    bool delivered = ilap_deliver(invocation->arena, settings, result);
    json_decref(result);
    return delivered ? ILAP_EXIT_OK : ILAP_EXIT_USAGE;
}
