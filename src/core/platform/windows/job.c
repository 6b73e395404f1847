#include "core/platform/windows/job.h"

#include <psapi.h>

/* In ntdll since Windows XP, though in no header. The documented way, a snapshot of every thread
 * on the machine, takes milliseconds and misses a thread that starts meanwhile. */
LONG NTAPI NtSuspendProcess(HANDLE process);
LONG NTAPI NtResumeProcess(HANDLE process);

enum { MOST_PROCESSES = 4096, KILLING_MS = 5000 };

typedef struct {
    DWORD assigned, count;
    ULONG_PTR pids[MOST_PROCESSES];
} members;

static void list_members(const ilap_job_object *job, members *list) {
    list->count = 0;
    QueryInformationJobObject(job->handle, JobObjectBasicProcessIdList, list, sizeof *list, NULL);
}

/* NULL too if it has ended, and its number has gone to another process. */
static HANDLE open_member(const ilap_job_object *job, DWORD pid, DWORD access) {
    HANDLE process = OpenProcess(access | PROCESS_QUERY_INFORMATION, FALSE, pid);
    BOOL is_member = FALSE;
    if (!process || (IsProcessInJob(process, job->handle, &is_member) && is_member)) return process;
    CloseHandle(process);
    return NULL;
}

/* Wine has the first process that needs a desktop start the one that all then share. In a worker's
 * job, it would be suspended with that worker, and the others would wait for it. */
static void start_desktop_of_wine(void) {
    HWND (*find)(void) = (void *)GetProcAddress(LoadLibraryW(L"user32.dll"), "GetDesktopWindow");
    /* It would hold our stderr open after we have gone. */
    HANDLE own = GetStdHandle(STD_ERROR_HANDLE);
    SetStdHandle(STD_ERROR_HANDLE, NULL);
    if (find) find();
    SetStdHandle(STD_ERROR_HANDLE, own);
}

bool ilap_open_job(ilap_job_object *job) {
    if (ilap_wine_version()) start_desktop_of_wine();
    /* The second keeps a crash from waiting on a dialog. */
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    job->handle = CreateJobObjectW(NULL, NULL);
    return job->handle && SetInformationJobObject(job->handle, JobObjectExtendedLimitInformation,
                                                  &limits, sizeof limits);
}

void ilap_kill_job(const ilap_job_object *job) {
    members list;
    list_members(job, &list);
    TerminateJobObject(job->handle, 1);
    for (DWORD i = 0; i < list.count; i++) {
        HANDLE process = open_member(job, (DWORD)list.pids[i], SYNCHRONIZE);
        if (!process) continue;
        WaitForSingleObject(process, KILLING_MS);
        CloseHandle(process);
    }
}

void ilap_close_job(ilap_job_object *job) {
    ILAP_EACH (member, &job->suspended) CloseHandle(member->handle);
    if (job->handle) CloseHandle(job->handle);
    ilap_arena_free(&job->arena);
}

static bool is_suspended(const ilap_job_object *job, DWORD pid) {
    ILAP_EACH (member, &job->suspended)
        if (member->pid == pid) return true;
    return false;
}

/* Again and again, since one may start another before its turn. */
void ilap_suspend_job(ilap_job_object *job) {
    members list;
    for (size_t before = SIZE_MAX; before != job->suspended.count;) {
        before = job->suspended.count;
        list_members(job, &list);
        for (DWORD i = 0; i < list.count; i++) {
            DWORD pid = (DWORD)list.pids[i];
            HANDLE process =
                is_suspended(job, pid) ? NULL : open_member(job, pid, PROCESS_SUSPEND_RESUME);
            if (!process) continue;
            NtSuspendProcess(process);
            ILAP_PUSH(&job->arena, &job->suspended, {pid, process});
        }
    }
}

void ilap_resume_job(ilap_job_object *job) {
    ILAP_EACH (member, &job->suspended) {
        NtResumeProcess(member->handle);
        CloseHandle(member->handle);
    }
    job->suspended.count = 0;
}

bool ilap_job_includes(const ilap_job_object *job, DWORD pid) {
    HANDLE process = open_member(job, pid, 0);
    return process && CloseHandle(process);
}

double ilap_job_peak_bytes(const ilap_job_object *job) {
    members list;
    size_t most = 0;
    list_members(job, &list);
    for (DWORD i = 0; i < list.count; i++) {
        HANDLE process = open_member(job, (DWORD)list.pids[i], PROCESS_VM_READ);
        PROCESS_MEMORY_COUNTERS memory;
        if (process && GetProcessMemoryInfo(process, &memory, sizeof memory))
            most = ILAP_MAX(most, memory.PeakWorkingSetSize);
        if (process) CloseHandle(process);
    }
    return (double)most;
}
