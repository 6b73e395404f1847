/* Calls that are nothing but phases, for bench/phases.py. */
#include <inferlap/adapter.h>

#include <stdlib.h>
#include <string.h>

static const ilap_host *host;
static long phases;

static int open_model(const ilap_host *given, const char *path, void **state) {
    (void)path, (void)state;
    host = given;
    phases = strtol(host->setting("param", 0) + strlen("phases="), NULL, 10);
    return 0;
}

static int run(void *state) {
    (void)state;
    for (long i = 0; i < phases; i++) {
        host->begin_phase("read back");
        host->end_phase("read back");
    }
    return 0;
}

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {.size = sizeof adapter, .open = open_model, .run = run};
    return &adapter;
}
