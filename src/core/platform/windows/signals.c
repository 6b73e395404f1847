#include "core/platform/signals.h"

#include "core/platform/windows/handles.h"

static HANDLE interruption;
static _Atomic bool interrupted;

/* On a thread of its own. When the window closes, Windows ends the process as this returns, or
 * after five seconds, which is time enough to save the results. */
static BOOL WINAPI note_interruption(DWORD kind) {
    interrupted = true;
    SetEvent(interruption);
    if (kind != CTRL_C_EVENT && kind != CTRL_BREAK_EVENT) Sleep(INFINITE);
    return TRUE;
}

bool ilap_signals_install(ilap_error *error) {
    interruption = CreateEventW(NULL, TRUE, FALSE, NULL);
    SetConsoleCtrlHandler(note_interruption, TRUE);
    /* Children inherit it: a crash or a missing DLL opens no dialog. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    /* A laptop whose lid is open should not go to sleep in a long run. */
    SetThreadExecutionState(ES_CONTINUOUS | ES_SYSTEM_REQUIRED);
    return GetACP() == CP_UTF8 ||
           ILAP_FAIL(error, "inferlap needs version 1903 of Windows 10, or a later one");
}

bool ilap_interrupted(void) { return interrupted; }

void ilap_sleep_ms(int ms) {
    ilap_sleep_unless(interrupted ? NULL : interruption, (unsigned long long)ms * 1000000U);
}
