#include <errno.h>
#include <stdbool.h>
#include <windows.h>

#include <ntsecapi.h>

#include "native.h"

int ilap_fail_as_windows_did(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_NETPATH: errno = ENOENT; break;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS: errno = EEXIST; break;
    case ERROR_ACCESS_DENIED: errno = EACCES; break;
    case ERROR_SHARING_VIOLATION:
    case ERROR_USER_MAPPED_FILE: errno = EBUSY; break;
    case ERROR_WRITE_PROTECT: errno = EROFS; break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL: errno = ENOSPC; break;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED: errno = EPIPE; break;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_COMMITMENT_LIMIT: errno = ENOMEM; break;
    case ERROR_FILENAME_EXCED_RANGE: errno = ENAMETOOLONG; break;
    case ERROR_INVALID_NAME: errno = EINVAL; break;
    default: errno = EIO;
    }
    return -1;
}

void ilap_describe_windows_error(unsigned long code, char *text, size_t capacity) {
    DWORD flags =
        FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK;
    wchar_t words[512];
    DWORD count = FormatMessageW(flags, NULL, code, MAKELANGID(LANG_ENGLISH, SUBLANG_ENGLISH_US),
                                 words, ARRAYSIZE(words), NULL);
    if (!count) count = FormatMessageW(flags, NULL, code, 0, words, ARRAYSIZE(words), NULL);
    while (count && wcschr(L". \r\n", words[count - 1])) words[--count] = L'\0';
    if (!count || !WideCharToMultiByte(CP_UTF8, 0, words, -1, text, (int)capacity, NULL, NULL))
        snprintf(text, capacity, "error %lu", code);
}

FILE *ilap_fopen(const char *path, const char *mode) {
    wchar_t *wide = ilap_native_path(path);
    FILE *file = _wfopen(wide, *mode == 'r' ? L"rbN" : *mode == 'w' ? L"wbN" : L"abN");
    free(wide);
    return file;
}

/* A virus scanner or an indexer opens each new file for a moment, and nothing can move meanwhile.
 */
int ilap_rename(const char *from, const char *to) {
    enum { TRIES = 20, PAUSE_MS = 50 };
    for (int tries = 1;; tries++) {
        if (MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH)) return 0;
        ilap_fail_as_windows_did();
        if (tries == TRIES || (errno != EBUSY && errno != EACCES)) return -1;
        Sleep(PAUSE_MS);
    }
}

int link(const char *from, const char *to) {
    return CreateHardLinkA(to, from, NULL) ? 0 : ilap_fail_as_windows_did();
}

char *mkdtemp(char *pattern) {
    enum { LETTERS = 6 };
    for (char *end = pattern + strlen(pattern) - LETTERS;;) {
        unsigned drawn = 0;
        RtlGenRandom(&drawn, sizeof drawn);
        snprintf(end, LETTERS + 1, "%06x", drawn & 0xFFFFFF);
        if (_mkdir(pattern) == 0) return pattern;
        if (errno != EEXIST) return NULL;
    }
}

ssize_t pread(int fd, void *into, size_t size, off_t offset) {
    enum { MOST = 1 << 30 };
    off_t before = _lseeki64(fd, 0, SEEK_CUR);
    if (_lseeki64(fd, offset, SEEK_SET) < 0) return -1;
    ssize_t got = read(fd, into, (unsigned)(size < MOST ? size : MOST));
    _lseeki64(fd, before, SEEK_SET);
    return got;
}

char *realpath(const char *path, char *resolved) {
    wchar_t *given = ilap_native_path(path), wide[PATH_MAX] = L"", *start = wide;
    HANDLE file = CreateFileW(given, 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    bool exists = file != INVALID_HANDLE_VALUE;
    if (!exists) ilap_fail_as_windows_did();
    /* Some RAM disks and shared folders cannot tell. */
    if (exists && !GetFinalPathNameByHandleW(file, wide, PATH_MAX, 0))
        GetFullPathNameW(given, PATH_MAX, wide, NULL);
    if (exists) CloseHandle(file);
    free(given);
    /* It is \\?\C:\folder or \\?\UNC\server\share. */
    if (wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0)
        *(start += 6) = L'\\';
    else if (wcsncmp(wide, L"\\\\?\\", 4) == 0)
        start += 4;
    if (!*start || !WideCharToMultiByte(CP_UTF8, 0, start, -1, resolved, PATH_MAX, NULL, NULL))
        return NULL;
    for (char *at = resolved; (at = strchr(at, '\\'));) *at = '/';
    return resolved;
}

int setenv(const char *name, const char *value, int replaces) {
    return (!replaces && getenv(name)) || _putenv_s(name, value) == 0 ? 0 : -1;
}

static long long count_of(FILETIME time) {
    return (long long)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

int ilap_clock_gettime(int clock, struct timespec *now) {
    const long long from_1601_to_1970 = 116444736000000000;
    LARGE_INTEGER ticks, per_second = {.QuadPart = 10000000};
    FILETIME times[4];
    if (clock == CLOCK_MONOTONIC) {
        QueryPerformanceFrequency(&per_second);
        QueryPerformanceCounter(&ticks);
    } else if (clock == CLOCK_REALTIME) {
        GetSystemTimePreciseAsFileTime(times);
        ticks.QuadPart = count_of(times[0]) - from_1601_to_1970;
    } else {
        GetProcessTimes(GetCurrentProcess(), &times[0], &times[1], &times[2], &times[3]);
        ticks.QuadPart = count_of(times[2]) + count_of(times[3]);
    }
    now->tv_sec = ticks.QuadPart / per_second.QuadPart;
    now->tv_nsec = (long)(ticks.QuadPart % per_second.QuadPart * 1000000000 / per_second.QuadPart);
    return 0;
}

/* Sleep() ends at a tick of 15.6 ms, and this kind of timer within about half a millisecond. */
int ilap_sleep_unless(void *event, unsigned long long ns) {
    enum { HIGH_RESOLUTION = 2, UNIT_NS = 100 };
    HANDLE waited[] = {CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS),
                       event};
    LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)((ns + UNIT_NS - 1) / UNIT_NS)};
    if (!waited[0] || !SetWaitableTimer(waited[0], &from_now, 0, NULL, NULL, FALSE)) abort();
    DWORD which = WaitForMultipleObjects(event ? 2 : 1, waited, FALSE, INFINITE);
    CloseHandle(waited[0]);
    return which == WAIT_OBJECT_0;
}

int ilap_nanosleep(const struct timespec *span, struct timespec *left) {
    (void)left;
    ilap_sleep_unless(NULL, (unsigned long long)(span->tv_sec * 1000000000LL + span->tv_nsec));
    return 0;
}
