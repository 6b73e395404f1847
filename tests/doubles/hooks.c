/* An adapter that has every hook, and adds a line to the file $HOOKS for each that is called. The
 * one that $FAIL_AT names fails. A call has $TOKENS tokens.
 *
 * It is built against the released header, so it also stands for the targets that users have. */
#include <inferlap/adapter.h>

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const ilap_host *host;
static long calls;

static int called(const char *hook) {
    const char *path = getenv("HOOKS"), *failing = getenv("FAIL_AT");
    int file = path ? open(path, O_WRONLY | O_CREAT | O_APPEND, 0600) : -1;
    if (file >= 0) {
        dprintf(file, "%d %s\n", (int)getpid(), hook);
        close(file);
    }
    return failing && strcmp(failing, hook) == 0 ? host->fail("the planted failure", NULL) : 0;
}

static int start(const ilap_host *given) {
    host = given;
    return called("start");
}

/* The header's way to tell one worker from another is these settings. */
static int open_model(const ilap_host *given, const char *path, void **state) {
    static const char *const modes[] = {"inspect", "with_phases", "profiling", "capturing"};
    (void)given, (void)path, (void)state;
    for (size_t i = 0; i < sizeof modes / sizeof *modes; i++)
        if (host->setting(modes[i], 0)) called(modes[i]);
    return called("open");
}

static int run(void *state) {
    const char *tokens = getenv("TOKENS");
    (void)state;
    calls++;
    for (long left = tokens ? strtol(tokens, NULL, 10) : 0; left > 0; left--) host->token();
    return called("run");
}

static int write_calls(const char *hook, const char *path) {
    FILE *file = fopen(path, "we");
    if (!file) return 1;
    for (long i = 0; i < calls; i++)
        fputs(
            "{\"ts\": 0, \"dur\": 1, \"cat\": \"node\", \"name\": \"Add\", \"args\": {\"tensor\": "
            "\"y\", \"device\": \"cpu\"}},\n{\"ts\": 0, \"dur\": 2, \"cat\": \"call\"},\n",
            file);
    return fclose(file) || called(hook);
}

static int profile(void *state, const char *path) {
    return (void)state, write_calls("profile", path);
}
static int timeline(void *state, const char *path, size_t count) {
    return (void)state, (void)count, write_calls("timeline", path);
}
static int capture(void *state, const char *stem) {
    return (void)state, (void)stem, called("capture");
}
static int choose(void *state, size_t workload) {
    return (void)state, (void)workload, called("choose");
}
static int bind_inputs(void *state, const ilap_tensor *inputs, size_t count) {
    return (void)state, (void)inputs, (void)count, called("bind");
}
static int synchronize(void *state) { return (void)state, called("synchronize"); }
static int reset(void *state) { return (void)state, called("reset"); }
static int describe(void *state) { return (void)state, called("describe"); }
static int read_outputs(void *state) { return (void)state, called("read_outputs"); }
static int check(void *state) { return (void)state, called("check"); }
static int list_devices(void) { return host->device("CPU", ""), called("list_devices"); }
static void close_model(void *state) { (void)state, called("close"); }
static void waiting(int is_waiting) { (void)is_waiting, called("waiting"); }

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {
        sizeof adapter, open_model, run,      close_model,  start,        bind_inputs,
        synchronize,    reset,      describe, read_outputs, list_devices, choose,
        check,          capture,    timeline, waiting,      profile};
    return &adapter;
}
