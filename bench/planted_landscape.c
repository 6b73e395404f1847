/* A C target whose time is read from a table, by its parameters a, b and c.
 *
 *   table   a file with a line "A B C MICROSECONDS KIND" for each; KIND is ok, crash or wrong
 *
 * Like a real model, it takes time to load, each process has its own luck, and the machine's speed
 * wanders. It mostly sleeps, so that several runs can share a machine. */
#include <inferlap/adapter.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define LOAD_NS 20e6
#define LAUNCH_NOISE 0.03
#define CALL_NOISE 0.02
#define WANDER 0.1
#define WANDER_PERIOD_NS 7e9
#define WAKING_NS 250e3

static const ilap_host *host;
static double call_ns;
static char kind[16];

static double now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

static double draw_normal(void) { return sqrt(-2 * log1p(-drand48())) * cos(2 * M_PI * drand48()); }

static void take(double ns) {
    double end_ns = now_ns() + ns;
    nanosleep(&(struct timespec){0, (long)fmax(ns - WAKING_NS, 0)}, NULL);
    while (now_ns() < end_ns) {}
}

static const char *param(const char *key) {
    size_t length = strlen(key);
    const char *pair;
    for (size_t i = 0; (pair = host->setting("param", i)); i++)
        if (strncmp(pair, key, length) == 0 && pair[length] == '=') return pair + length + 1;
    return "0";
}

static int open_model(const ilap_host *given, const char *path, void **state) {
    (void)path, (void)state;
    host = given;
    char wanted[64], line[128], *end;
    int length = snprintf(wanted, sizeof wanted, "%s %s %s ", param("a"), param("b"), param("c"));
    FILE *table = fopen(param("table"), "r");
    if (!table) return host->fail("cannot open the table", NULL);
    srand48((long)now_ns() ^ getpid());
    while (fgets(line, sizeof line, table)) {
        if (strncmp(line, wanted, (size_t)length) != 0) continue;
        call_ns = 1e3 * strtod(line + length, &end) * exp(LAUNCH_NOISE * draw_normal());
        snprintf(kind, sizeof kind, "%s", end + 1);
        break;
    }
    fclose(table);
    take(LOAD_NS);
    return call_ns > 0 ? 0 : host->fail("the table lacks this candidate", NULL);
}

static int run(void *state) {
    (void)state;
    if (strcmp(kind, "crash\n") == 0) abort();
    take(call_ns *
         exp(CALL_NOISE * draw_normal() + WANDER * sin(2 * M_PI * now_ns() / WANDER_PERIOD_NS)));
    return 0;
}

static int read_outputs(void *state) {
    (void)state;
    float values[] = {1, 2, 3, strcmp(kind, "wrong\n") == 0 ? -40 : 4};
    host->output(&(ilap_tensor){"y", ILAP_FLOAT32, 1, {4}, values, sizeof values});
    return 0;
}

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {
        .size = sizeof adapter, .open = open_model, .run = run, .read_outputs = read_outputs};
    return &adapter;
}
