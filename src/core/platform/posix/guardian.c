/* The guardian is a process, which kills the groups that are still watched when the tool has gone.
 */
#include "core/platform/guardian.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/platform/files.h"
#include "core/platform/posix/kernel.h"
#include "core/platform/posix/strays.h"
#include "core/platform/save.h"

static pid_t guardian;
static int lifeline = -1;

/* Reads group numbers, negated to forget one, until the tool's end closes the pipe. */
static _Noreturn void guard(pid_t tool, int input, const char *scratch) {
    setsid();
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++) close(fd);

    ilap_arena arena = {0};
    ILAP_LIST(pid_t) groups = {0};
    for (pid_t group; read(input, &group, sizeof group) == sizeof group;) {
        if (group > 0) ILAP_PUSH(&arena, &groups, group);
        for (size_t i = groups.count; i-- > 0;)
            if (groups.items[i] == -group) groups.items[i] = groups.items[--groups.count];
    }
    ILAP_EACH (group, &groups) kill(-*group, SIGKILL);
    ILAP_EACH (group, &groups) ilap_kill_strays(tool, *group);
    ilap_remove_tree(scratch);
    _exit(0);
}

const char *ilap_guardian_start(ilap_arena *arena, ilap_error *error) {
    const char *parent = ilap_path_resolve(arena, ilap_temporary_folder());
    char *scratch = ilap_format(arena, "%s/inferlap-XXXXXX", parent);
    if (!mkdtemp(scratch)) {
        ilap_error_set(error, "cannot make a scratch folder in %s: %s", parent, strerror(errno));
        ilap_error_hint(error, "Set TMPDIR to a folder that you can write to.");
        return NULL;
    }
    int ends[2];
    pid_t tool = getpid();
    guardian = pipe(ends) == 0 ? fork() : -1;
    if (guardian < 0) {
        ilap_error_set(error, "cannot start a process: %s", strerror(errno));
        rmdir(scratch);
        return NULL;
    }
    close(ends[guardian ? 0 : 1]);
    if (guardian == 0) guard(tool, ends[0], scratch);
    lifeline = ends[1];
    fcntl(lifeline, F_SETFD, FD_CLOEXEC);
    return scratch;
}

void ilap_guardian_watch(pid_t group) {
    if (lifeline >= 0) ilap_write_all(lifeline, &group, sizeof group);
}

void ilap_guardian_forget(pid_t group) { ilap_guardian_watch(-group); }

void ilap_guardian_finish(void) {
    if (lifeline < 0) return;
    close(lifeline);
    lifeline = -1;
    while (waitpid(guardian, NULL, 0) < 0 && errno == EINTR) {}
}
