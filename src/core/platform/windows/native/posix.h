/* The POSIX functions that inferlap uses, where MinGW lacks them or has them differ. The build puts
 * this before every source file. Paths are UTF-8, as the programs' manifest arranges. */
#pragma once

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): MinGW reads these */
/* C's own formats and rounding, so that a report has the same bytes as on any other system. */
#define __USE_MINGW_ANSI_STDIO 1
#define _POSIX_THREAD_SAFE_FUNCTIONS 1

#undef _WIN32_WINNT
#define _WIN32_WINNT 0x0A00
#define WIN32_LEAN_AND_MEAN

#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* GCC would check our formats against Microsoft's. */
#define __printf__ __MINGW_PRINTF_FORMAT
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* MinGW's own are slow, and draw warnings. */
#undef isfinite
#undef isinf
#undef isnan
#undef signbit
#define isfinite(number) __builtin_isfinite(number)
#define isinf(number) __builtin_isinf(number)
#define isnan(number) __builtin_isnan(number)
#define signbit(number) __builtin_signbit(number)

#undef PATH_MAX
#define PATH_MAX 4096

/* Asking for it ends the process. */
#undef X_OK
#define X_OK 0

/* Not every MinGW has winpthreads, which declares these. */
#ifndef CLOCK_REALTIME
typedef int clockid_t;
enum { CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID };
#endif

#define mkdir(path, mode) ((void)(mode), _mkdir(path))
#define fopen(path, mode) ilap_fopen(path, mode)
#define rename(from, to) ilap_rename(from, to)
#define nanosleep(span, left) ilap_nanosleep(span, left)
#define clock_gettime(clock, now) ilap_clock_gettime(clock, now)
#define getline(line, capacity, file) ilap_getdelim(line, capacity, '\n', file)
#define getdelim ilap_getdelim
#define link ilap_link
#define memmem ilap_memmem
#define mkdtemp ilap_mkdtemp
#define pread ilap_pread
#define realpath ilap_realpath
#define setenv ilap_setenv
#define strcasestr ilap_strcasestr
#define strndup ilap_strndup_on_heap

/* Always binary. */
FILE *ilap_fopen(const char *path, const char *mode);
int ilap_rename(const char *from, const char *to);
int ilap_nanosleep(const struct timespec *span, struct timespec *left);
int ilap_clock_gettime(int clock, struct timespec *now);
ssize_t getdelim(char **line, size_t *capacity, int delimiter, FILE *file);
int link(const char *from, const char *to);
void *memmem(const void *bytes, size_t size, const void *wanted, size_t wanted_size);
char *mkdtemp(char *pattern);
ssize_t pread(int fd, void *into, size_t size, off_t offset);
/* With forward slashes. `resolved` may not be NULL. */
char *realpath(const char *path, char *resolved);
int setenv(const char *name, const char *value, int replaces);
char *strcasestr(const char *text, const char *wanted);
char *strndup(const char *text, size_t most);

/* Sets errno from GetLastError(), and returns -1. */
int ilap_fail_as_windows_did(void);
/* Windows' words for an error, in English where it has them, with no full stop. */
void ilap_describe_windows_error(unsigned long code, char *text, size_t capacity);
/* Returns early, with 0, if the event is set first. It may be NULL. */
int ilap_sleep_unless(void *event, unsigned long long ns);
