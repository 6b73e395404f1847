#include "cli/measure.h"

#include "cli/deliver.h"
#include "cli/progress.h"
#include "report/captures.h"
#include "runner/capture.h"

#include <unistd.h>

bool ilap_begin_measuring(const ilap_invocation *invocation, ilap_job *job, ilap_error *error) {
    *job = (ilap_job){.command = invocation->command_line, .scratch = invocation->scratch};
    return ilap_check_destinations(invocation->arena, &invocation->arguments.settings, error) &&
           ilap_prepare_job(invocation->arena, &invocation->arguments, job, error) &&
           ilap_check_capture(invocation->arena, &invocation->arguments.settings, error);
}

static ilap_exit_code exit_code_of(const json_t *result, bool delivered) {
    if (ilap_is(result, "sampling.stopped_by", "interrupt")) return ILAP_EXIT_INTERRUPTED;
    if (!delivered) return ILAP_EXIT_USAGE;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        if (!ilap_variant_is_ok(variant) || ilap_get(variant, "capture_error"))
            return ILAP_EXIT_FAILED;
    return ILAP_EXIT_OK;
}

ilap_exit_code ilap_end_measuring(const ilap_invocation *invocation, json_t *result,
                                  ilap_terminal_report *report, const ilap_error *error) {
    const ilap_assignments *settings = &invocation->arguments.settings;
    if (!result) return ilap_refuse(invocation->arena, settings, error);
    ilap_page page = ilap_page_for(invocation->arena, STDOUT_FILENO, settings);
    report(&page, result, ilap_is_on(settings, ILAP_SET_VERBOSE));
    ilap_say_captures(&page, result);
    ilap_exit_code code =
        exit_code_of(result, ilap_deliver(invocation->arena, settings, result, &page));
    json_decref(result);
    return code;
}

ilap_exit_code ilap_measure(const ilap_invocation *invocation,
                            json_t *(*experiment)(ilap_arena *, const ilap_job *, ilap_observer,
                                                  ilap_error *),
                            ilap_terminal_report *report) {
    ilap_job job;
    ilap_error error;
    ilap_progress_bar bar;
    ilap_observer observer = ilap_observe(&bar, &invocation->arguments.settings);
    json_t *result = ilap_begin_measuring(invocation, &job, &error)
                         ? experiment(invocation->arena, &job, observer, &error)
                         : NULL;
    ilap_clear_progress(&bar);
    return ilap_end_measuring(invocation, result, report, &error);
}
