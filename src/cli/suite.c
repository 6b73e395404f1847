#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/deliver.h"
#include "cli/invocation.h"
#include "cli/progress.h"
#include "core/base/text.h"
#include "plan/command_settings.h"
#include "suite/folder.h"
#include "suite/settings.h"
#include "suite/slurm.h"
#include "suite/slurm_check.h"

static bool run(ilap_session *session, ilap_error *error) {
    const ilap_assignments *settings = session->settings;
    bool on_slurm =
             ilap_is_on(settings, &ilap_slurm_setting) && session->to_do.count && !session->task,
         has_index = session->has_index;
    if (on_slurm && !ilap_check_slurm(session, error)) return false;
    if (ilap_is_on(settings, &ilap_dry_run_setting)) return true;
    if ((has_index && session->to_do.count && !ilap_check_queue(session, on_slurm, error)) ||
        !ilap_make_suite_folder(session->arena, session->folder, error) ||
        (has_index && !ilap_claim_suite_folder(session->folder, error)) ||
        (has_index && !ilap_save_index(session->folder, session->result, error)))
        return false;
    if (session->task) session->shared_node = ilap_why_node_is_shared(session->arena);
    size_t finished = 0;
    ILAP_EACH (entry, &session->result->jobs) finished += ilap_is_finished(entry->status);
    if (finished)
        session->notice(session->observer.context,
                        ilap_format(session->arena,
                                    "keeping %zu finished job%s; --redo measures again", finished,
                                    ilap_plural(finished)));
    if (!(on_slurm ? ilap_run_on_slurm : ilap_run_here)(session, error)) return false;
    if (has_index)
        session->notice(
            session->observer.context,
            ilap_format(session->arena, "the results are in %s/index.html", session->folder));
    return true;
}

/* The reports' paths are from where the command was typed, and the session has left there. */
static bool check_reports(const ilap_session *session, const char *start, ilap_error *error) {
    ilap_assignments reports = {0};
    ILAP_EACH (given, session->settings) {
        ilap_assignment moved = *given;
        if (!ilap_path_is_absolute(moved.text))
            moved.text = ilap_path_join(session->arena, start, moved.text);
        ILAP_PUSH(session->arena, &reports, moved);
    }
    return ilap_check_not_read(session->arena, &reports, &session->files_read, error);
}

ilap_exit_code ilap_command_suite(ilap_invocation *invocation) {
    const ilap_arguments *arguments = &invocation->arguments;
    const char *start = ilap_path_resolve(invocation->arena, ".");
    ilap_progress_bar bar;
    ilap_session session = {.arena = invocation->arena,
                            .scratch = invocation->scratch,
                            .settings = &arguments->settings,
                            .observer = ilap_observe(&bar, &arguments->settings),
                            .notice = ilap_show_notice};
    ilap_error error;
    bool ran = (arguments->variants.count == 1 ||
                ILAP_FAIL(&error, "'inferlap suite' takes one YAML file")) &&
               ilap_check_destinations(session.arena, arguments, &error) &&
               ilap_open_session(&session, arguments->variants.items[0].model,
                                 invocation->command_line, &error) &&
               check_reports(&session, start, &error) && run(&session, &error);
    /* The reports' paths are from where the command was typed. */
    if (chdir(start) != 0 && ran)
        ran = ILAP_FAIL(&error, "cannot go back to %s: %s", start, strerror(errno));

    return ilap_finish(session.arena, session.settings, ran ? session.result : NULL, &error);
}
