/* Chains of tiny operations on one ggml device. The setting "workload" lists their lengths. */
#include "backends.h"
#include "chain.h"
#include "metal.h"
#include "timeline.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    ggml_backend_dev_t device;
    ggml_backend_t backend;
    ggml_threadpool_t threads;
    operands from;
    chain *chains, *chosen;
    bool *has_run; /* for each chain */
    size_t count;
} bench;

static void log_line(enum ggml_log_level level, const char *text, void *unused) {
    (void)unused;
    if (level == GGML_LOG_LEVEL_WARN || level == GGML_LOG_LEVEL_ERROR ||
        setting_is("verbose", "true"))
        fputs(text, stderr);
}

static int start(const ilap_host *given) {
    host = given;
    host->runtime("ggml", setting("runtime_version"));
    ggml_log_set(log_line, NULL);
    return !load_backends();
}

/* Empty if the device can run the graph. */
static void find_obstacle(ggml_backend_dev_t device, char *reason, size_t capacity) {
    long side = setting_number("size");
    const char *operation = unsupported_operation(device, side);
    *reason = '\0';
    if (operation)
        snprintf(reason, capacity, "%s cannot run the graph: it has no %s for %ldx%ld f32",
                 ggml_backend_dev_name(device), operation, side, side);
}

static int list(void) {
    list_devices();
    for (size_t i = 0; i < ggml_backend_dev_count(); i++) {
        char reason[256];
        find_obstacle(ggml_backend_dev_get(i), reason, sizeof reason);
        if (*reason) host->note(ggml_backend_dev_name(ggml_backend_dev_get(i)), reason);
    }
    return 0;
}

static bool find_device(bench *b) {
    char text[512] = "";
    b->device = ggml_backend_dev_by_name(setting("device"));
    if (b->device) {
        find_obstacle(b->device, text, sizeof text);
        return !*text || fail(NULL, "%s", text);
    }
    for (size_t i = 0; i < ggml_backend_dev_count(); i++)
        list_add(text, sizeof text, ", ", ggml_backend_dev_name(ggml_backend_dev_get(i)));
    return fail("Name a build that has it with --runtime.",
                "this ggml has no device named %s (it has: %s)", setting("device"), text);
}

static bool start_backend(bench *b) {
    b->backend = ggml_backend_dev_init(b->device, NULL);
    if (!b->backend) return fail(NULL, "the device %s does not start", setting("device"));
    if (b->device != cpu_device()) return true;
    ggml_backend_set_n_threads_t set_count;
    void (*set_pool)(ggml_backend_t, ggml_threadpool_t);
    *(void **)&set_count = cpu_function("ggml_backend_set_n_threads");
    *(void **)&set_pool = cpu_function("ggml_backend_cpu_set_threadpool");
    b->threads = set_count && set_pool ? start_threads() : NULL;
    if (!b->threads) return fail(NULL, "ggml cannot start its threads");
    set_count(b->backend, (int)setting_number("threads"));
    set_pool(b->backend, b->threads);
    return true;
}

static void close_bench(void *state) {
    bench *b = state;
    for (size_t i = 0; i < b->count; i++) free_chain(&b->chains[i]);
    free_operands(&b->from);
    if (b->backend) ggml_backend_free(b->backend);
    end_threads(b->threads);
    free(b->chains);
    free(b->has_run);
    free(b);
}

static int open_bench(const ilap_host *given, const char *path, void **state) {
    (void)given, (void)path;
    bench *b = *state = allocate(1, sizeof *b);
    size_t wanted = 0;
    while (host->setting("workload", wanted)) wanted++;
    b->from = make_operands(setting_number("size"));
    b->chosen = b->chains = allocate(wanted, sizeof *b->chains);
    b->has_run = allocate(wanted, sizeof *b->has_run);
    bool opened = find_device(b) && start_backend(b) && allocate_operands(&b->from, b->backend);
    for (; opened && b->count < wanted; b->count++) {
        b->chains[b->count] =
            make_chain(&b->from, strtoul(host->setting("workload", b->count), NULL, 10));
        opened = allocate_chain(&b->chains[b->count], b->backend);
    }
    if (!opened) close_bench(b);
    return !opened;
}

static int choose(void *state, size_t workload) {
    bench *b = state;
    if (workload >= b->count) return 1;
    b->chosen = &b->chains[workload];
    b->has_run[workload] = true;
    return 0;
}

static bool submit(const bench *b, struct ggml_cgraph *graph) {
    enum ggml_status status = ggml_backend_graph_compute_async(b->backend, graph);
    return status == GGML_STATUS_SUCCESS ||
           fail(NULL, "the compute failed: %s", ggml_status_to_string(status));
}

static int run(void *state) { return !submit(state, ((bench *)state)->chosen->graph); }

static int synchronize(void *state) {
    ggml_backend_synchronize(((bench *)state)->backend);
    return 0;
}

static int describe(void *state) {
    const bench *b = state;
    const char *name = ggml_backend_dev_name(b->device);
    bool on_cpu = b->device == cpu_device();
    host->placement(on_cpu ? "cpu" : name, (uint64_t)ggml_graph_n_nodes(b->chains->graph));
    if (!on_cpu) report_gpu(name);
    if (!on_cpu) host->note("copies", "none");
    /* The count has no bearing on another device. */
    if (!on_cpu) host->effective("threads", "");
    return !check_chain(b->chains, true);
}

static int check(void *state) {
    const bench *b = state;
    for (size_t i = 0; i < b->count; i++)
        if (b->has_run[i] && !check_chain(&b->chains[i], false)) return 1;
    return 0;
}

static int capture(void *state, const char *stem) {
    metal_capture metal;
    bool armed = arm_metal_capture(((bench *)state)->backend, &metal);
    return run(state) || synchronize(state) || (armed && !collect_metal_capture(&metal, stem));
}

/* Each node is a graph of its own here, so its time includes one submit and one wait. */
static int write_timeline(void *state, const char *path, size_t calls) {
    const bench *b = state;
    timeline line;
    if (!open_timeline(&line, path)) return 1;
    chain single = make_chain(&b->from, 1);
    bool sound = true;
    for (size_t call = 1; sound && call <= calls; call++) {
        start_call(&line);
        for (int i = 0; sound && i < ggml_graph_n_nodes(b->chosen->graph); i++) {
            ggml_graph_clear(single.graph);
            ggml_graph_add_node(single.graph, ggml_graph_node(b->chosen->graph, i));
            start_node(&line);
            sound = submit(b, single.graph) && !synchronize(state);
            end_node(&line, ggml_graph_node(single.graph, 0));
        }
        end_call(&line);
    }
    free_chain(&single);
    return !(close_timeline(&line) && sound && check_chain(b->chosen, false));
}

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {.size = sizeof adapter,
                                         .start = start,
                                         .open = open_bench,
                                         .choose = choose,
                                         .run = run,
                                         .synchronize = synchronize,
                                         .describe = describe,
                                         .check = check,
                                         .capture = capture,
                                         .timeline = write_timeline,
                                         .list_devices = list,
                                         .close = close_bench};
    return &adapter;
}
