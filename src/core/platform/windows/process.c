#include "core/platform/process.h"

#include "core/base/text.h"
#include "core/platform/files.h"
#include "core/platform/windows/command.h"
#include "core/platform/windows/job.h"
#include "core/platform/windows/pipe.h"
#include "native.h"

/* PROC_THREAD_ATTRIBUTE_JOB_LIST, which older headers lack. */
#define JOB_LIST_ATTRIBUTE 0x2000DU

struct ilap_child {
    HANDLE process, abandoned;
    ilap_job_object job;
    ilap_pipe requests, replies, log;
};

/* The handles that a child inherits, and no others. */
enum { REQUESTS, REPLIES, ABANDONED, INPUT_END, OUTPUT_END, ERROR_END, INHERITED };

static HANDLE inheritable_copy(HANDLE handle) {
    HANDLE copy = NULL, self = GetCurrentProcess();
    return handle && DuplicateHandle(self, handle, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS)
               ? copy
               : NULL;
}

static HANDLE open_inheritable(const char *path, DWORD access, DWORD how) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE file =
        CreateFileA(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, how, 0, NULL);
    return file == INVALID_HANDLE_VALUE ? NULL : file;
}

static bool open_ends(const ilap_command *command, struct ilap_child *child, HANDLE *ends) {
    HANDLE log = ilap_open_pipe(&child->log, false);
    if (!log) return false;
    if (command->stdout_path)
        ends[OUTPUT_END] = open_inheritable(command->stdout_path, GENERIC_WRITE, OPEN_ALWAYS);
    if (command->keep_stderr) ends[ERROR_END] = inheritable_copy(GetStdHandle(STD_ERROR_HANDLE));
    for (int end = OUTPUT_END; end <= ERROR_END; end++)
        if (!ends[end]) ends[end] = inheritable_copy(log);
    CloseHandle(log);
    child->abandoned = CreateEventW(NULL, TRUE, FALSE, NULL);
    return ends[OUTPUT_END] && ends[ERROR_END] &&
           (ends[REQUESTS] = ilap_open_pipe(&child->requests, true)) &&
           (ends[REPLIES] = ilap_open_pipe(&child->replies, false)) &&
           (ends[ABANDONED] = inheritable_copy(child->abandoned)) &&
           (ends[INPUT_END] = open_inheritable("NUL", GENERIC_READ, OPEN_EXISTING));
}

/* Suspended, and in its job from the first moment. Its group of its own ignores Ctrl-C. */
static bool create(ilap_arena *arena, const ilap_command *command, struct ilap_child *child,
                   HANDLE *ends, PROCESS_INFORMATION *made) {
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = ends[INPUT_END],
                                            .hStdOutput = ends[OUTPUT_END],
                                            .hStdError = ends[ERROR_END]}};
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, 2, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST list = start.lpAttributeList = ilap_alloc(arena, size, 1);
    if (!InitializeProcThreadAttributeList(list, 2, 0, &size)) return false;
    const char *channel =
        ilap_format(arena, ILAP_CHANNEL_VARIABLE "=%zu %zu %zu", (size_t)ends[REQUESTS],
                    (size_t)ends[REPLIES], (size_t)ends[ABANDONED]);
    wchar_t *program = ilap_native_path(command->arguments.items[0]),
            *folder = command->folder ? ilap_native_path(command->folder) : NULL;
    bool is_made =
        UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, (void *)ends,
                                  INHERITED * sizeof *ends, NULL, NULL) &&
        UpdateProcThreadAttribute(list, 0, JOB_LIST_ATTRIBUTE, (void *)&child->job.handle,
                                  sizeof child->job.handle, NULL, NULL) &&
        CreateProcessW(program, ilap_command_line(arena, &command->arguments), NULL, NULL, TRUE,
                       CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP | CREATE_UNICODE_ENVIRONMENT |
                           EXTENDED_STARTUPINFO_PRESENT,
                       ilap_environment_block(arena, command, channel), folder, &start.StartupInfo,
                       made);
    DWORD cause = GetLastError();
    DeleteProcThreadAttributeList(list);
    free(program);
    free(folder);
    SetLastError(cause);
    return is_made;
}

static bool check_command(ilap_arena *arena, const ilap_command *command, ilap_error *error) {
    const char *program = command->arguments.items[0],
               *name = ilap_lowercase(arena, ilap_path_resolve(arena, program));
    if (ilap_ends_with(name, ".bat") || ilap_ends_with(name, ".cmd")) {
        ilap_error_set(error, "%s is a batch file, and cmd would run parts of its arguments",
                       program);
        return ILAP_HINT(error, "Name the .exe that it starts.");
    }
    return true;
}

static void free_child(struct ilap_child *child) {
    ilap_close_pipe(&child->requests);
    ilap_close_pipe(&child->replies);
    ilap_close_pipe(&child->log);
    ilap_close_job(&child->job);
    if (child->process) CloseHandle(child->process);
    if (child->abandoned) CloseHandle(child->abandoned);
    free(child);
}

static bool start(ilap_arena *arena, const ilap_command *command, ilap_process *process,
                  HANDLE *ends, ilap_error *error) {
    struct ilap_child *child = process->child;
    PROCESS_INFORMATION made;
    if (!ilap_open_job(&child->job) || !open_ends(command, child, ends))
        return ILAP_FAIL(error, "cannot start a process: %s", ilap_windows_error(arena));
    if (!create(arena, command, child, ends, &made))
        return ILAP_FAIL(error, "cannot run %s: %s", command->arguments.items[0],
                         ilap_windows_error(arena));
    child->process = made.hProcess;
    process->pid = made.dwProcessId;
    bool is_placed = !command->cpus ||
                     SetProcessAffinityMask(child->process, command->cpus->bits[0]) ||
                     ILAP_FAIL(error, "cannot pin to those CPUs: %s", ilap_windows_error(arena));
    if (is_placed) ResumeThread(made.hThread);
    CloseHandle(made.hThread);
    return is_placed;
}

bool ilap_process_start(const ilap_command *command, ilap_process *process, ilap_error *error) {
    ilap_arena arena = {0};
    HANDLE ends[INHERITED] = {0};
    ilap_process fresh = {.child = calloc(1, sizeof *fresh.child)};
    if (!fresh.child) ilap_out_of_memory();
    bool has_started =
        check_command(&arena, command, error) && start(&arena, command, &fresh, ends, error);
    for (size_t i = 0; i < INHERITED; i++)
        if (ends[i]) CloseHandle(ends[i]);
    ilap_arena_free(&arena);
    if (has_started)
        *process = fresh;
    else
        free_child(fresh.child);
    return has_started;
}

static ilap_pipe *pipe_for(const ilap_process *process, unsigned which) {
    struct ilap_child *child = process->child;
    return which == ILAP_LOG       ? &child->log
           : which == ILAP_REPLIES ? &child->replies
                                   : &child->requests;
}

unsigned ilap_process_wait(const ilap_process *process, unsigned wanted, int most_ms) {
    for (bool has_waited = false;; has_waited = true) {
        HANDLE events[3];
        DWORD count = 0;
        unsigned ready = 0;
        for (unsigned which = ILAP_LOG; which <= ILAP_ROOM_FOR_REQUESTS; which *= 2) {
            if (!(wanted & which)) continue;
            if (ilap_pipe_is_ready(pipe_for(process, which)))
                ready |= which;
            else
                events[count++] = pipe_for(process, which)->wait.hEvent;
        }
        if (ready || has_waited) return ready;
        WaitForMultipleObjects(count, events, FALSE, (DWORD)most_ms);
    }
}

ssize_t ilap_process_read(const ilap_process *process, unsigned from, void *into, size_t size) {
    return ilap_read_pipe(pipe_for(process, from), into, size);
}

size_t ilap_process_write(const ilap_process *process, const void *data, size_t size) {
    return ilap_write_pipe(&process->child->requests, data, size);
}

void ilap_process_end_requests(const ilap_process *process) {
    ilap_close_pipe(&process->child->requests);
}

void ilap_process_interrupt(const ilap_process *process) {
    SetEvent(process->child->abandoned);
    ilap_close_pipe(&process->child->requests);
    ilap_close_pipe(&process->child->replies);
}

void ilap_process_stop(const ilap_process *process) { ilap_suspend_job(&process->child->job); }

void ilap_process_resume(const ilap_process *process) { ilap_resume_job(&process->child->job); }

/* There is no Ctrl-Z. */
bool ilap_process_was_stopped(const ilap_process *process) {
    (void)process;
    return false;
}

bool ilap_process_has_exited(const ilap_process *process) {
    return WaitForSingleObject(process->child->process, 0) == WAIT_OBJECT_0;
}

bool ilap_process_includes(const ilap_process *process, pid_t other) {
    return ilap_job_includes(&process->child->job, (DWORD)other);
}

double ilap_peak_rss_bytes(const ilap_process *process) {
    return process->pid ? ilap_job_peak_bytes(&process->child->job) : 0;
}

int ilap_process_end(ilap_process *process) {
    struct ilap_child *child = process->child;
    DWORD status = 0;
    if (!process->pid) return 0;
    ilap_kill_job(&child->job);
    GetExitCodeProcess(child->process, &status);
    ilap_add_child_cpu(ilap_cpu_ns_of(child->process, child->job.handle));
    free_child(child);
    *process = (ilap_process){0};
    return (int)status;
}
