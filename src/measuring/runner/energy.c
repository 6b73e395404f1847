#include "measuring/runner/energy.h"

#include <math.h>

#include "core/base/text.h"
#include "core/platform/clock.h"
#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "measuring/runner/work.h"
#include "sensors/meters.h"

/* A device's draw, and its counter, trail the end of its work by up to this. */
#define SETTLING_NS (300 * ILAP_MS)
#define IDLE_NS (500 * ILAP_MS)
#define LONGEST_STEP_NS (2 * ILAP_S)
/* A counter that wraps is read this often, which costs some microseconds. */
#define BETWEEN_READINGS_NS (50 * ILAP_MS)

/* A counter's total at the moment when it had just moved. Only then is it up to date. */
typedef struct {
    double joules, at_ns;
} step;

typedef struct {
    ilap_arena arena;
    ilap_meters meters;
    ilap_worker_observer observer; /* the worker's own */
    uint64_t read_at_ns;
    ilap_contender *at_work; /* NULL while it rests */
    const char *fault;
} metering;

static void keep_up(void *context) {
    metering *m = context;
    if (m->observer.tick) m->observer.tick(m->observer.context);
    if (ilap_since_ns(m->read_at_ns) < BETWEEN_READINGS_NS) return;
    m->read_at_ns = ilap_awake_ns();
    /* Under a steady load a GPU may slow down as it does not in short turns. */
    if (m->at_work) ilap_glance_at(m->at_work);
    ILAP_EACH (meter, &m->meters)
        if (!meter->gpu) ilap_read_meter(meter);
}

static void pass_log(void *context, const char *bytes, size_t size) {
    const metering *m = context;
    if (m->observer.log) m->observer.log(m->observer.context, bytes, size);
}

static void rest(metering *m, double rest_ns) {
    for (uint64_t start = ilap_awake_ns(); ilap_since_ns(start) < rest_ns && !ilap_interrupted();) {
        ilap_sleep_ms((int)(BETWEEN_READINGS_NS / ILAP_MS));
        keep_up(m);
    }
}

/* One for each meter. */
static step *await_steps(metering *m) {
    step *steps = ILAP_NEW(&m->arena, step, m->meters.count);
    size_t waiting = m->fault ? 0 : m->meters.count;
    ILAP_EACH (meter, &m->meters) ilap_read_meter(meter);
    for (uint64_t start = ilap_awake_ns(); waiting && !m->fault && !ilap_interrupted();) {
        ilap_sleep_ms(1);
        ILAP_EACH (meter, &m->meters) {
            step *own = &steps[ILAP_INDEX(meter, &m->meters)];
            double before = meter->total_joules;
            if (own->at_ns > 0 && meter->gpu) continue;
            ilap_read_meter(meter);
            if (own->at_ns > 0) continue;
            if (meter->total_joules > before) {
                *own = (step){meter->total_joules, (double)ilap_now_ns()};
                waiting--;
            } else if (isnan(meter->total_joules) || ilap_since_ns(start) > LONGEST_STEP_NS) {
                m->fault = ilap_format(&m->arena, "the counter of %s %s", meter->name,
                                       isnan(meter->total_joules) ? "failed" : "stands still");
            }
        }
    }
    return steps;
}

/* The CPU's are used for every variant, so that one on a GPU is charged for its host's work too. */
static void find_meters(const ilap_contender *contender, metering *m, ilap_sensor_record *found) {
    const ilap_gpus *gpus = &contender->gpu_watch->gpus;
    ilap_arena *arena = contender->arena;
    ILAP_EACH (gpu, gpus)
        if (!m->fault && (contender->instance.gpu.gpus & ilap_set_of(gpu, gpus)))
            m->fault = ilap_add_gpu_meter(&m->arena, gpu, &m->meters);
    bool has_gpu = m->meters.count;
    if (!m->fault && !has_gpu && ilap_is_on_cuda(contender))
        m->fault = gpus->absence ? gpus->absence : ILAP_UNSEEN_ON_GPU;
    const char *no_cpu = ilap_add_cpu_meters(&m->arena, &m->meters);
    if (!m->fault && !m->meters.count)
        m->fault = ilap_format(&m->arena, "%s, and %s", no_cpu,
                               gpus->absence ? gpus->absence : "it is on no NVIDIA GPU");
    ilap_strings names = {0};
    ILAP_EACH (meter, &m->meters) ilap_push_unique(&m->arena, &names, meter->name);
    found->covers = ilap_join(arena, &names, " and ");
    if (no_cpu) found->leaves_out = ilap_format(arena, "the CPU (%s)", no_cpu);
    ILAP_EACH (placed, &contender->record->placement)
        if (!has_gpu && !ilap_equal(placed->device, "cpu")) found->may_miss = placed->device;
}

/* The steps before and after the calls enclose some idle time too, whose draw is taken off. */
static void settle_account(const metering *m, const step *rested, const step *began,
                           const step *ended, ilap_sensor_window *window) {
    window->joules = window->idle_watts = 0;
    for (size_t i = 0; i < m->meters.count; i++) {
        double idle_watts =
            (began[i].joules - rested[i].joules) / (began[i].at_ns - rested[i].at_ns) * ILAP_S;
        double idle_ns = ended[i].at_ns - began[i].at_ns - window->calls_ns;
        window->joules += ended[i].joules - began[i].joules - idle_watts * idle_ns / ILAP_S;
        window->idle_watts += idle_watts;
    }
}

/* So that its threads cannot spin on. A target that is alone is never stopped, and may mind it. */
static void quieten(const ilap_runner *runner, ilap_contender *contender) {
    bool is_alone = runner->exclusive || runner->contenders.count == 1;
    if (!is_alone || !(contender->feed->variant->traits & ILAP_RUNS_USER_CODE))
        ilap_worker_stop(&contender->instance.worker);
}

static bool measure(const ilap_runner *runner, ilap_contender *contender, metering *m,
                    double calls_ns, ilap_sensor_window *window) {
    uint64_t lost_ns = ilap_now_ns() - ilap_awake_ns();
    quieten(runner, contender);
    rest(m, SETTLING_NS);
    const step *rested = await_steps(m);
    rest(m, IDLE_NS);
    const step *began = await_steps(m);
    ilap_work work;
    m->at_work = contender;
    m->read_at_ns = ilap_awake_ns();
    if (m->fault || !ilap_work_for(contender, calls_ns, false, window, &work)) return false;
    m->at_work = NULL;
    quieten(runner, contender);
    rest(m, SETTLING_NS);
    const step *ended = await_steps(m);
    double suspended_ns = (double)(ilap_now_ns() - ilap_awake_ns()) - (double)lost_ns;
    if (m->fault || ilap_interrupted() || work.was_suspended || suspended_ns > SETTLING_NS)
        return false;
    settle_account(m, rested, began, ended, window);
    if (!(window->joules > 0)) m->fault = "other work drew more than its calls did";
    return !m->fault;
}

bool ilap_read_energy(const ilap_runner *runner, ilap_contender *contender, double calls_ns,
                      ilap_sensor_window *window, ilap_sensor_record *sensor) {
    ilap_worker_observer *observer = &contender->instance.worker.observer;
    metering m = {.observer = *observer};
    ilap_sensor_record found = {sensor->name};
    find_meters(contender, &m, &found);
    *observer = (ilap_worker_observer){&m, keep_up, pass_log};
    bool is_read = !m.fault && measure(runner, contender, &m, calls_ns, window);
    *observer = m.observer;
    if (is_read) *sensor = found;
    if (m.fault) sensor->absence = ilap_strdup(contender->arena, m.fault);
    ilap_arena_free(&m.arena);
    return is_read;
}
