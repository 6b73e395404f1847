/* A job object holds a child and all that it starts. None can leave it, and Windows kills them all
 * when the tool ends. */
#pragma once

#include "core/platform/windows/handles.h"

typedef struct ilap_job_member {
    DWORD pid;
    HANDLE handle;
} ilap_job_member;

typedef struct ilap_job_object {
    HANDLE handle;
    ilap_arena arena;
    ILAP_LIST(ilap_job_member) suspended;
} ilap_job_object;

bool ilap_open_job(ilap_job_object *job);
/* Kills its processes, and waits for them to let go of their files. */
void ilap_kill_job(const ilap_job_object *job);
void ilap_close_job(ilap_job_object *job);

void ilap_suspend_job(ilap_job_object *job);
void ilap_resume_job(ilap_job_object *job);

bool ilap_job_includes(const ilap_job_object *job, DWORD pid);
/* That of its largest live process. A virtual environment's python.exe only starts the real one. */
double ilap_job_peak_bytes(const ilap_job_object *job);
