#include "cli/deliver.h"
#include "cli/invocation.h"
#include "measures/revisit.h"
#include "plan/command_settings.h"
#include "render/text/view.h"
#include "result/load.h"
#include "suite/folder.h"
#include "suite/settings.h"

static bool check_content(const ilap_result *result, const char *path, ilap_error *error) {
    ILAP_EACH (job, &result->jobs)
        if (job->result && !check_content(job->result, path, error)) return false;
    if (!ilap_view_of(result)) {
        ilap_error_set(error, "%s is a result of '%s', which this inferlap does not have", path,
                       result->experiment);
        return ILAP_HINT(error, "Open it with a newer inferlap.");
    }
    return true;
}

static bool check_flags(const ilap_result *result, const ilap_assignments *settings,
                        ilap_error *error) {
    for (const ilap_setting *const *setting = ilap_asked_settings.list; *setting; setting++)
        if (ilap_lookup(settings, *setting) && !result->variants.items &&
            (!result->comparisons.count || *setting != &ilap_fail_slower_setting))
            return ILAP_FAIL(error, "%s: %s", ilap_lookup(settings, *setting)->origin,
                             result->jobs.items ? "each job of a suite has its own gate and "
                                                  "measures; its result is in the jobs folder"
                                                : "this result holds no calls");
    if (ilap_lookup(settings, &ilap_bmf_setting) && !result->variants.items &&
        !result->jobs.items && !result->series.items)
        return ILAP_FAIL(error, "--bmf: a result of '%s' has no figures to follow",
                         result->experiment);
    if (ilap_lookup(settings, &ilap_save_profile_setting) && !result->tune.profile.count)
        return ILAP_FAIL(error, "--save-profile: this result holds no settings that tune chose");
    return !ilap_lookup(settings, &ilap_trace_setting) || result->variants.items ||
           ILAP_FAIL(error, "--trace: this result holds no calls");
}

static ilap_result *read_result(const ilap_invocation *invocation, ilap_error *error) {
    const ilap_arguments *arguments = &invocation->arguments;
    ilap_strings folders = {0};
    ILAP_EACH (argument, &arguments->variants)
        if (ilap_is_folder(argument->model))
            ILAP_PUSH(invocation->arena, &folders, argument->model);
    const ilap_assignment *out = ilap_lookup(&arguments->settings, &ilap_out_setting);
    if (folders.count && folders.count == arguments->variants.count)
        return ilap_merge_folders(invocation->arena, &folders, out ? out->text : NULL, error);
    if (arguments->variants.count != 1 || (out && out->source == ILAP_FROM_FLAG)) {
        ilap_error_set(
            error, "'inferlap report' takes one result, or else suites' folders and perhaps --out");
        ilap_error_hint(
            error,
            "Try 'inferlap report result.json --html result.html'; 'inferlap diff' compares two.");
        return NULL;
    }
    const char *path = arguments->variants.items[0].model;
    ilap_result *result = ilap_load_result(invocation->arena, path, error);
    return result && check_content(result, path, error) ? result : NULL;
}

/* Showing a result is a success whatever it holds, unless a gate is asked for. Merging
 * shares is the last step of a suite, so a suite's result has its exit code. */
ilap_exit_code ilap_command_report(ilap_invocation *invocation) {
    const ilap_assignments *settings = &invocation->arguments.settings;
    ilap_error error;
    ilap_result *result = ilap_check_destinations(invocation->arena, &invocation->arguments, &error)
                              ? read_result(invocation, &error)
                              : NULL;
    ilap_asked asked = ilap_read_asked(invocation->arena, settings);
    if (result && !check_flags(result, settings, &error)) result = NULL;
    if (result) ilap_revisit(result, &asked);
    if (!result || ilap_has_gate(&asked) || result->jobs.items)
        return ilap_finish(invocation->arena, settings, result, &error);
    return ilap_deliver(invocation->arena, settings, result) ? ILAP_EXIT_OK : ILAP_EXIT_USAGE;
}
