/* A C target for Windows that does what its --param values say.
 *
 *   call_us   how long a call keeps the CPU busy
 *   hold_mib  memory to hold
 *   fault     crash, abort, overflow, hang or exit, in the third call
 *   journal   a file that gets a line for each event: "NAME EVENT", where `name` gives the first
 *   spin      0 or 1: a thread counts milliseconds in that place, in memory that two puppets share.
 *             As it closes, it journals how far its own and the other's count moved in its calls
 *   child     starts a process that never ends, as far from itself as it can, with this in its
 *             command line
 *   echo      comes back as a note, as do its affinity and the variable PUPPET */
#include <inferlap/adapter.h>

#include <stdbool.h>
#include <windows.h>

static const ilap_host *host;
static HANDLE journal;
static int calls;
static volatile long *counts;
static long moved[2];

static const char *text(const char *key) {
    const char *pair;
    for (size_t i = 0; (pair = host->setting("param", i)); i++)
        if (strncmp(pair, key, strlen(key)) == 0 && pair[strlen(key)] == '=')
            return pair + strlen(key) + 1;
    return "";
}

static void record(const char *event) {
    char line[256];
    int size = snprintf(line, sizeof line, "%s %s\n", text("name"), event);
    if (journal) WriteFile(journal, line, (DWORD)size, &(DWORD){0}, NULL);
}

static double now_us(void) {
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return 1e6 * (double)ticks.QuadPart / (double)per_second.QuadPart;
}

static int own_place(void) { return *text("spin") == '1'; }

static DWORD WINAPI spin(void *unused) {
    for (int place = own_place();; Sleep(1)) counts[place]++;
    return unused != NULL;
}

static void start_spinning(void) {
    HANDLE shared =
        CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE, 0, sizeof moved, "puppets");
    counts = MapViewOfFile(shared, FILE_MAP_WRITE, 0, 0, 0);
    CreateThread(NULL, 0, spin, NULL, 0, NULL);
}

static bool start_child(void) {
    char line[512];
    PROCESS_INFORMATION made;
    STARTUPINFOA start = {sizeof start};
    snprintf(line, sizeof line, "ping -n 100000 %s", text("child"));
    DWORD apart = DETACHED_PROCESS | CREATE_NEW_PROCESS_GROUP;
    return CreateProcessA(NULL, line, NULL, NULL, FALSE, apart | CREATE_BREAKAWAY_FROM_JOB, NULL,
                          NULL, &start, &made) ||
           CreateProcessA(NULL, line, NULL, NULL, FALSE, apart, NULL, NULL, &start, &made);
}

static int open_model(const ilap_host *given, const char *path, void **state) {
    (void)path;
    host = given;
    if (*text("journal"))
        journal = CreateFileA(text("journal"), FILE_APPEND_DATA, FILE_SHARE_READ | FILE_SHARE_WRITE,
                              NULL, OPEN_ALWAYS, 0, NULL);
    size_t bytes = (size_t)strtol(text("hold_mib"), NULL, 10) << 20;
    if ((*state = malloc(bytes + 1))) memset(*state, 1, bytes);
    if (*text("spin")) start_spinning();
    if (*text("child") && !start_child()) return host->fail("cannot start the child", NULL);
    DWORD_PTR own, all;
    char mask[32];
    GetProcessAffinityMask(GetCurrentProcess(), &own, &all);
    snprintf(mask, sizeof mask, "%zu", (size_t)own);
    host->note("affinity", mask);
    host->note("echo", text("echo"));
    host->note("variable", getenv("PUPPET") ? getenv("PUPPET") : "");
    return 0;
}

static int overflow(const volatile char *above) {
    volatile char here[4096] = {*above};
    return calls ? overflow(here) + here[1] : 0;
}

static int run(void *state) {
    const char *fault = ++calls == 3 ? text("fault") : "";
    if (*fault) record(fault);
    if (*fault) printf("dernières paroles\n");
    if (strcmp(fault, "crash") == 0) RaiseException(EXCEPTION_ACCESS_VIOLATION, 0, 0, NULL);
    if (strcmp(fault, "abort") == 0) abort();
    if (strcmp(fault, "overflow") == 0) return overflow(state);
    if (strcmp(fault, "exit") == 0) ExitProcess(0);
    if (strcmp(fault, "hang") == 0) Sleep(INFINITE);
    for (int place = 0; counts && place < 2; place++) moved[place] -= counts[place];
    double end_us = now_us() + strtod(text("call_us"), NULL);
    while (now_us() < end_us) {}
    for (int place = 0; counts && place < 2; place++) moved[place] += counts[place];
    return 0;
}

static void close_model(void *state) {
    free(state);
    char event[64];
    snprintf(event, sizeof event, "%ld %ld", moved[own_place()], moved[!own_place()]);
    record(event);
}

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {
        .size = sizeof adapter, .open = open_model, .run = run, .close = close_model};
    return &adapter;
}
