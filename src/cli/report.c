#include "analysis/gate.h"
#include "cli/commands.h"
#include "cli/deliver.h"
#include "platform/files.h"
#include "report/view.h"
#include "result/json.h"
#include "saved/load.h"
#include "suite/folder.h"

#include <math.h>

static bool check_content(const json_t *result, const char *path, ilap_error *error) {
    ILAP_EACH_JSON (job, ilap_get(result, "jobs"))
        if (ilap_get(job, "result") && !check_content(ilap_get(job, "result"), path, error))
            return false;
    if (!ilap_view_of(result)) {
        ilap_error_set(error, "%s is a result of '%s', which this inferlap does not have", path,
                       ilap_get_text(result, "experiment"));
        return ILAP_HINT(error, "Open it with a newer inferlap.");
    }
    return true;
}

static bool check_flags(const json_t *result, const ilap_assignments *settings, ilap_error *error) {
    if (ilap_lookup(settings, ILAP_SET_FAIL_SLOWER) && ilap_get(result, "jobs"))
        return ILAP_FAIL(error, "--fail-slower: each job of a suite has its own gate");
    return !ilap_lookup(settings, ILAP_SET_TRACE) || ilap_get(result, "variants") ||
           ILAP_FAIL(error, "--trace: this result holds no calls");
}

static json_t *read_result(const ilap_invocation *invocation, ilap_error *error) {
    const ilap_arguments *arguments = &invocation->arguments;
    ilap_strings folders = {0};
    ILAP_EACH (argument, &arguments->variants)
        if (ilap_is_folder(argument->model))
            ILAP_PUSH(invocation->arena, &folders, argument->model);
    const ilap_assignment *out = ilap_lookup(&arguments->settings, ILAP_SET_OUT);
    if (folders.count && folders.count == arguments->variants.count)
        return ilap_merge_folders(&folders, out ? out->text : NULL, error);
    if (arguments->variants.count != 1 || (out && out->source == ILAP_FROM_FLAG)) {
        ilap_error_set(
            error, "'inferlap report' takes one result, or else suites' folders and perhaps --out");
        ilap_error_hint(
            error,
            "Try 'inferlap report result.json --html result.html'; 'inferlap diff' compares two.");
        return NULL;
    }
    const char *path = arguments->variants.items[0].model;
    json_t *result = ilap_load_result(path, error);
    if (!result || check_content(result, path, error)) return result;
    json_decref(result);
    return NULL;
}

/* Showing a result is a success whatever it holds, unless a gate is asked for. Merging
 * shares is the last step of a suite, so a suite's result has its exit code. */
ilap_exit_code ilap_command_report(ilap_invocation *invocation) {
    const ilap_assignments *settings = &invocation->arguments.settings;
    ilap_error error;
    json_t *result = ilap_check_destinations(invocation->arena, &invocation->arguments, &error)
                         ? read_result(invocation, &error)
                         : NULL;
    double limit = ilap_number_of(settings, ILAP_SET_FAIL_SLOWER, NAN);
    if (result && !check_flags(result, settings, &error)) {
        json_decref(result);
        result = NULL;
    }
    if (result) ilap_add_gate(result, limit);
    if (!result || !isnan(limit) || ilap_get(result, "jobs"))
        return ilap_finish(invocation->arena, settings, result, &error);
    bool delivered = ilap_deliver(invocation->arena, settings, result);
    json_decref(result);
    return delivered ? ILAP_EXIT_OK : ILAP_EXIT_USAGE;
}
