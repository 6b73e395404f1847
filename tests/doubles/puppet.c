/* An adapter that does what its --param values say, to inject faults and known times.
 *
 *   call_us, load_ms     how long a call and the load take
 *   slow_calls, slow_us  the first calls of each process take this long instead
 *   growth               each call takes this much longer than the last, as a fraction
 *   cliff_ms, cliff_us   a call that follows this long a rest takes this long instead
 *   resumed_us           the first call after SIGCONT takes this long instead
 *   freeze_ms, every_ms  a call that falls in the first so many of each period waits for their end
 *   fail_every           each call with a multiple of this number fails
 *   instant              a call moves only the replaced clock, and does not sleep
 *   memory_mib           memory to hold
 *   leak_kib             memory that each call gains
 *   fault                crash, kill, stop, ctrl-z (to the tool), exit, hang, fail, garbage (on the
 *                        channel), huge (an output of 5 GiB), noise or flood (4 MiB or 3 GiB on
 *                        stdout)
 *   at                   a call's number, or another of the table's functions; open is "load"
 *   journal              a file that gets a line for each event: "PID NAME EVENT"
 *   lock                 a file that only one process at a time can hold, as with some devices
 *   spin                 keeps a thread busy, and journals "spin" each millisecond
 *   wander               is never on the CPU that it should be, and journals "cpus=N" for each
 *                        change of its affinity
 *   child                starts a process that never ends, and journals "child=PID"
 *
 * Preloaded into the worker as well, it replaces the worker's clock with one that moves only by
 * those times, and its sleep with one that only moves that clock. Samples are then exact however
 * busy the machine is, and no waits are counted. */
#include <inferlap/adapter.h>

#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static const ilap_host *host;
static int journal = -1;
static long calls;
static volatile sig_atomic_t was_resumed;
static double virtual_ns, last_call_ns;

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved */
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *now) {
    if (clock < 0) return -1; /* a thread's */
    if (clock != CLOCK_MONOTONIC_RAW) return (int)syscall(SYS_clock_gettime, clock, now);
    /* Under load, the worker watches the clock through the last of each wait. */
    if (host && host->mode() == ILAP_MODE_THROUGHPUT) virtual_ns += 100;
    *now = (struct timespec){(long)virtual_ns / 1000000000, (long)virtual_ns % 1000000000};
    return 0;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) int nanosleep(const struct timespec *span,
                                                     struct timespec *left) {
    (void)left;
    virtual_ns += 1e9 * (double)span->tv_sec + (double)span->tv_nsec;
    return 0;
}

/* The worker's clock, which is the real one unless this library is preloaded. */
static double now_ns(void) {
    struct timespec now;
    int (*read_clock)(clockid_t, struct timespec *);
    *(void **)&read_clock = dlsym(RTLD_DEFAULT, "clock_gettime");
    read_clock(CLOCK_MONOTONIC_RAW, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static const char *text(const char *key) {
    size_t length = strlen(key);
    const char *pair;
    for (size_t i = 0; (pair = host->setting("param", i)); i++)
        if (strncmp(pair, key, length) == 0 && pair[length] == '=') return pair + length + 1;
    return "";
}

static double number(const char *key) { return strtod(text(key), NULL); }

/* In one write. With dprintf, `exit` on another thread can flush half a line. */
static void record(const char *event) {
    const char *name = host->setting("name", 0);
    char line[256];
    snprintf(line, sizeof line, "%d %s %s\n", (int)getpid(), name ? name : "puppet", event);
    if (journal >= 0 && write(journal, line, strlen(line)) < 0) abort();
}

__attribute__((visibility("default"))) int sched_getcpu(void) {
    unsigned cpu = 0;
    syscall(SYS_getcpu, &cpu, NULL, NULL);
    return host && *text("wander") ? -1 : (int)cpu;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) int sched_setaffinity(pid_t pid, size_t size,
                                                             const cpu_set_t *cpus) {
    char event[32];
    snprintf(event, sizeof event, "cpus=%d", CPU_COUNT_S(size, cpus));
    if (host && *text("wander")) record(event);
    return (int)syscall(SYS_sched_setaffinity, pid, size, cpus);
}

static void hold(size_t bytes) {
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED) memset(memory, 1, bytes);
}

static void print_bytes(size_t mib) {
    static unsigned char bytes[1 << 20];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (unsigned char)(i * 2654435761U >> 13);
    while (mib--) fwrite(bytes, 1, sizeof bytes, stdout);
    fflush(stdout);
}

/* Returns once the tool has stopped this process and resumed it. */
static void press_ctrl_z(void) {
    sigset_t resumption;
    sigemptyset(&resumption);
    sigaddset(&resumption, SIGCONT);
    sigprocmask(SIG_BLOCK, &resumption, NULL);
    kill(getppid(), SIGTSTP);
    sigwait(&resumption, &(int){0});
}

static void give_huge_output(void) {
    size_t bytes = (size_t)5 << 30;
    void *zeros = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    host->output(&(ilap_tensor){"y", ILAP_UINT8, 1, {(int64_t)bytes}, zeros, bytes});
}

static void sleep_ns(double ns) {
    if (ns > 0)
        clock_nanosleep(CLOCK_MONOTONIC, 0,
                        &(struct timespec){(long)ns / 1000000000, (long)ns % 1000000000}, NULL);
}

static void take(double ns) {
    if (!*text("instant")) sleep_ns(ns);
    virtual_ns += (double)(long)ns;
}

static int misbehave(const char *stage) {
    const char *fault = text("fault");
    if (strcmp(text("at"), stage) != 0) return 0;
    record(fault);
    for (int line = 1; line <= 30; line++) printf("\033[31mlog line %d\033[0m\n", line);
    if (strcmp(fault, "crash") == 0) {
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    if (strcmp(fault, "kill") == 0) raise(SIGKILL);
    if (strcmp(fault, "stop") == 0) raise(SIGSTOP);
    if (strcmp(fault, "ctrl-z") == 0) press_ctrl_z();
    if (strcmp(fault, "noise") == 0) print_bytes(4);
    if (strcmp(fault, "flood") == 0) print_bytes(3 << 10);
    if (strcmp(fault, "huge") == 0) give_huge_output();
    if (strcmp(fault, "exit") == 0) _exit(0);
    if (strcmp(fault, "garbage") == 0) dprintf(3, "this is not a message of the protocol");
    while (strcmp(fault, "hang") == 0) pause();
    return strcmp(fault, "fail") == 0 ? host->fail("the planted failure", "The planted hint.") : 0;
}

static void *spin(void *unused) {
    for (;;) {
        record("spin");
        sleep_ns(1e6);
    }
    return unused;
}

static void start_child(void) {
    pid_t child = fork();
    if (child == 0)
        for (;;) pause();
    char event[32];
    snprintf(event, sizeof event, "child=%d", (int)child);
    record(event);
}

static void note_resumption(int number) { was_resumed = number; }

static int open_model(const ilap_host *given, const char *path, void **state) {
    (void)path, (void)state;
    host = given;
    host->runtime("puppet", "1");
    if (*text("journal")) journal = open(text("journal"), O_WRONLY | O_CREAT | O_APPEND, 0600);
    record("open");
    if (*text("lock")) {
        int lock = open(text("lock"), O_WRONLY | O_CREAT, 0600);
        if (lock < 0 || flock(lock, LOCK_EX | LOCK_NB) != 0)
            return host->fail("the device is busy", NULL);
    }
    hold((size_t)number("memory_mib") << 20);
    pthread_t thread;
    if (*text("spin")) pthread_create(&thread, NULL, spin, NULL);
    if (*text("child")) start_child();
    if (*text("resumed_us")) signal(SIGCONT, note_resumption);
    take(1e6 * number("load_ms"));
    return misbehave("load");
}

static int run(void *state) {
    (void)state;
    char stage[24];
    snprintf(stage, sizeof stage, "%ld", ++calls);
    record("call");
    if (*text("leak_kib")) hold((size_t)number("leak_kib") << 10);
    double us = (double)calls <= number("slow_calls") ? number("slow_us") : number("call_us");
    if (*text("cliff_ms") && calls > 1 && now_ns() - last_call_ns >= 1e6 * number("cliff_ms"))
        us = number("cliff_us");
    if (was_resumed) us = number("resumed_us");
    was_resumed = 0;
    if (*text("freeze_ms")) {
        double frozen_ns =
            1e6 * number("freeze_ms") - (double)((long)now_ns() % (long)(1e6 * number("every_ms")));
        if (frozen_ns > 0) take(frozen_ns);
    }
    take(1e3 * us * (1 + number("growth") * (double)calls));
    last_call_ns = now_ns();
    if (*text("fail_every") && calls % (long)number("fail_every") == 0)
        return host->fail("the planted failure\nits second line", NULL);
    return misbehave(stage);
}

static void close_model(void *state) {
    (void)state;
    record("close");
    misbehave("close");
}

static int start(const ilap_host *given) {
    host = given;
    return misbehave("start");
}

static int bind_inputs(void *state, const ilap_tensor *inputs, size_t count) {
    (void)state, (void)inputs, (void)count;
    return misbehave("bind");
}

#define STAGE(name)                                                                                \
    static int name(void *state) {                                                                 \
        (void)state;                                                                               \
        return misbehave(#name);                                                                   \
    }
STAGE(reset)
STAGE(describe)
STAGE(read_outputs)
STAGE(check)

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {.size = sizeof adapter,
                                         .open = open_model,
                                         .run = run,
                                         .close = close_model,
                                         .start = start,
                                         .bind = bind_inputs,
                                         .reset = reset,
                                         .describe = describe,
                                         .read_outputs = read_outputs,
                                         .check = check};
    return &adapter;
}
