#include "core/platform/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/platform/posix/kernel.h"
#include "core/platform/posix/strays.h"
#include "core/platform/raw_files.h"

struct ilap_child {
    int channel, log; /* neither blocks */
    bool may_stray, has_stopped_strays;
    unsigned stops;
};

/* The tool has one thread, so the child may allocate before it execs. */
static _Noreturn void become(const ilap_command *command, int channel, int log, pid_t parent) {
    ilap_arena arena = {0};
    setpgid(0, 0);
    ilap_die_with_parent();
    ilap_die_first();
    if (getppid() != parent) _exit(127);
    ilap_signals_restore();
    /* Its group is not the terminal's, and a write there must not stop it. */
    signal(SIGTTOU, SIG_IGN);

    int null = open("/dev/null", O_RDONLY | O_CLOEXEC);
    if (null >= 0) dup2(null, STDIN_FILENO);
    int out = command->stdout_path
                  ? open(command->stdout_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666)
                  : -1;
    dup2(out >= 0 ? out : log, STDOUT_FILENO);
    if (!command->keep_stderr) dup2(log, STDERR_FILENO);
    dup2(channel, ILAP_CHANNEL_FD);
    fcntl(ILAP_CHANNEL_FD, F_SETFD, 0);

    ILAP_EACH (name, &command->unset) unsetenv(*name);
    ILAP_EACH (pair, &command->environment)
        setenv(ilap_pair_key(&arena, *pair), ilap_pair_value(*pair), 1);
    if (command->may_stray) putenv((char *)ilap_stray_mark(&arena, parent, getpid()));
    if (command->cpus && !ilap_pin_self(command->cpus)) {
        dprintf(STDERR_FILENO, "cannot pin to those CPUs: %s\n", strerror(errno));
        _exit(127);
    }
    if (command->folder && chdir(command->folder) != 0) {
        dprintf(STDERR_FILENO, "cannot enter %s: %s\n", command->folder, strerror(errno));
        _exit(127);
    }
    char **argv = ILAP_NEW(&arena, char *, command->arguments.count + 1);
    memcpy((void *)argv, (const void *)command->arguments.items,
           command->arguments.count * sizeof *argv);
    execv(argv[0], argv);
    dprintf(STDERR_FILENO, "cannot run %s: %s\n", argv[0], strerror(errno));
    _exit(127);
}

bool ilap_process_start(const ilap_command *command, ilap_process *process, ilap_error *error) {
    enum { CHANNEL, CHILD_CHANNEL, LOG, CHILD_LOG };
    int fds[] = {-1, -1, -1, -1};
    pid_t parent = getpid(), pid = -1;
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, fds + CHANNEL) == 0 && pipe(fds + LOG) == 0) {
        for (size_t i = 0; i < ILAP_COUNT(fds); i++) fcntl(fds[i], F_SETFD, FD_CLOEXEC);
        ilap_widen_channel(fds[CHANNEL]);
        ilap_widen_channel(fds[CHILD_CHANNEL]);
        pid = fork();
    }
    if (pid == 0) become(command, fds[CHILD_CHANNEL], fds[CHILD_LOG], parent);
    if (pid < 0) {
        ilap_error_set(error, "cannot start a process: %s", strerror(errno));
        for (size_t i = 0; i < ILAP_COUNT(fds); i++)
            if (fds[i] >= 0) close(fds[i]);
        return false;
    }
    setpgid(pid, pid);
    ilap_guardian_watch(pid);
    ilap_suspend_along(pid, true);
    close(fds[CHILD_CHANNEL]);
    close(fds[CHILD_LOG]);
    fcntl(fds[CHANNEL], F_SETFL, O_NONBLOCK);
    fcntl(fds[LOG], F_SETFL, O_NONBLOCK);
    *process = (ilap_process){pid, malloc(sizeof *process->child)};
    if (!process->child) ilap_out_of_memory();
    *process->child = (struct ilap_child){fds[CHANNEL], fds[LOG], command->may_stray};
    return true;
}

unsigned ilap_process_wait(const ilap_process *process, unsigned wanted, int most_ms) {
    int events =
        (wanted & ILAP_REPLIES ? POLLIN : 0) | (wanted & ILAP_ROOM_FOR_REQUESTS ? POLLOUT : 0);
    struct pollfd watched[] = {
        {.fd = events ? process->child->channel : -1, .events = (short)events},
        {.fd = wanted & ILAP_LOG ? process->child->log : -1, .events = POLLIN}};
    poll(watched, ILAP_COUNT(watched), most_ms);
    return (watched[0].revents & POLLOUT ? ILAP_ROOM_FOR_REQUESTS : 0U) |
           (watched[0].revents & ~POLLOUT ? ILAP_REPLIES : 0U) |
           (watched[1].revents ? ILAP_LOG : 0U);
}

ssize_t ilap_process_read(const ilap_process *process, unsigned from, void *into, size_t size) {
    ssize_t got = read(from == ILAP_LOG ? process->child->log : process->child->channel, into,
                       ILAP_MIN(size, ILAP_LARGEST_TRANSFER));
    return got >= 0 ? got : errno == EAGAIN || errno == EINTR ? ILAP_NOTHING_YET : 0;
}

size_t ilap_process_write(const ilap_process *process, const void *data, size_t size) {
    ssize_t written = write(process->child->channel, data, ILAP_MIN(size, ILAP_LARGEST_TRANSFER));
    return written >= 0 ? (size_t)written : errno == EAGAIN || errno == EINTR ? 0 : size;
}

void ilap_process_end_requests(const ilap_process *process) {
    shutdown(process->child->channel, SHUT_WR);
}

void ilap_process_interrupt(const ilap_process *process) {
    shutdown(process->child->channel, SHUT_RDWR);
    kill(process->pid, SIGINT);
}

/* Leaves a dead child unreaped, so that its number cannot pass to another process group. */
static bool has_changed(pid_t pid, int events) {
    siginfo_t info = {0};
    /* Some versions of macOS tell of a stop that was not asked for. */
    return waitid(P_PID, (id_t)pid, &info, events | WNOWAIT) == 0 && info.si_pid == pid &&
           (info.si_code != CLD_STOPPED || (events & WSTOPPED));
}

void ilap_process_stop(const ilap_process *process) {
    ilap_suspend_along(process->pid, false);
    kill(-process->pid, SIGSTOP);
    has_changed(process->pid, WSTOPPED | WEXITED);
    /* Looking takes a pass over all processes, so after some stops with none it is done rarely. */
    unsigned stops = process->child->stops++;
    if (process->child->may_stray && (process->child->has_stopped_strays || !(stops & (stops - 1))))
        process->child->has_stopped_strays =
            ilap_signal_strays(getpid(), process->pid, SIGSTOP) > 0;
}

void ilap_process_resume(const ilap_process *process) {
    /* A Ctrl-Z in between would leave the child running, or its trace be cleared with ours. */
    sigset_t ctrl_z, before;
    sigemptyset(&ctrl_z);
    sigaddset(&ctrl_z, SIGTSTP);
    sigprocmask(SIG_BLOCK, &ctrl_z, &before);
    if (process->child->has_stopped_strays) ilap_signal_strays(getpid(), process->pid, SIGCONT);
    kill(-process->pid, SIGCONT);
    ilap_process_was_stopped(process);
    ilap_suspend_along(process->pid, true);
    sigprocmask(SIG_SETMASK, &before, NULL);
}

/* A second stop wipes out the news of a resumption. */
bool ilap_process_was_stopped(const ilap_process *process) {
    siginfo_t info = {0};
    bool is_stopped = has_changed(process->pid, WSTOPPED | WNOHANG);
    bool was_resumed = waitid(P_PID, (id_t)process->pid, &info, WCONTINUED | WNOHANG) == 0 &&
                       info.si_code == CLD_CONTINUED;
    return is_stopped || was_resumed || has_changed(process->pid, WSTOPPED | WNOHANG);
}

bool ilap_process_has_exited(const ilap_process *process) {
    return has_changed(process->pid, WEXITED | WNOHANG);
}

bool ilap_process_includes(const ilap_process *process, pid_t other) {
    return getpgid(other) == process->pid;
}

int ilap_process_end(ilap_process *process) {
    int status = 0;
    if (!process->pid) return status;
    ilap_suspend_along(process->pid, false);
    kill(-process->pid, SIGKILL);
    kill(process->pid, SIGKILL);
    if (process->child->may_stray) ilap_kill_strays(getpid(), process->pid);
    ilap_guardian_forget(process->pid);
    while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR) {}
    close(process->child->channel);
    close(process->child->log);
    free(process->child);
    *process = (ilap_process){0};
    return status;
}

const char *ilap_describe_exit(ilap_arena *arena, int status) {
    static const struct {
        int number;
        const char *name;
    } names[] = {{SIGSEGV, "SIGSEGV"}, {SIGABRT, "SIGABRT"}, {SIGKILL, "SIGKILL"},
                 {SIGBUS, "SIGBUS"},   {SIGILL, "SIGILL"},   {SIGFPE, "SIGFPE"},
                 {SIGTERM, "SIGTERM"}};
    if (!WIFSIGNALED(status))
        return ilap_format(arena, "exited with status %d", WEXITSTATUS(status));
    int number = WTERMSIG(status);
    const char *name = ilap_format(arena, "signal %d", number);
    for (size_t i = 0; i < ILAP_COUNT(names); i++)
        if (names[i].number == number) name = names[i].name;
    return ilap_format(arena, "was killed by %s (%s)", name, strsignal(number));
}

bool ilap_exit_may_be_for_memory(int status) {
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

bool ilap_exit_is_for_instruction(int status) {
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGILL;
}
