#include "measuring/runner/sensing.h"

#include <math.h>

#include "core/base/text.h"
#include "core/platform/signals.h"
#include "measures/samples.h"
#include "measuring/runner/calls.h"
#include "measuring/runner/energy.h"
#include "measuring/runner/work.h"
#include "sensors/cupti_places.h"

/* A budget that the user did not set grows by the windows of this many launches. */
enum { LAUNCHES_BUDGETED = 6 };
/* A window that met Ctrl-Z is made again. */
enum { MOST_TRIES = 3 };
/* For a launch that only has to rank its variants. */
#define BRIEF_SHARE 0.5

#define IS_REMOTE "the model is in a server"

typedef struct {
    const char *name, *doing;
    double calls_ns, overhead_ns;
    bool (*read)(const ilap_runner *runner, ilap_contender *contender, double calls_ns,
                 ilap_sensor_window *window, ilap_sensor_record *sensor);
} window_sensor;

static bool read_device_time(const ilap_runner *runner, ilap_contender *contender, double calls_ns,
                             ilap_sensor_window *window, ilap_sensor_record *sensor) {
    ilap_work work;
    ilap_reply reply;
    (void)runner;
    /* The first call after a stop may be slow. */
    if ((contender->call_ns < ILAP_SLOW_CALL_NS &&
         !ilap_time_calls(contender, contender->arena, 1, &reply)) ||
        !ilap_work_for(contender, calls_ns, true, window, &work) || work.was_suspended)
        return false;
    window->device_ns = work.work_ns > 0 ? work.work_ns : NAN;
    window->copy_ns = work.copy_ns;
    if (work.work_ns > 0)
        sensor->covers = work.device_remark;
    else
        sensor->absence = isnan(work.work_ns) ? work.device_remark : "its calls ran nothing there";
    return work.work_ns > 0;
}

/* Energy comes first, since tracing a device may leave its calls slower. */
enum { ENERGY, DEVICE_TIME };
static const window_sensor window_sensors[] = {
    [ENERGY] = {ILAP_ENERGY_SENSOR, "metering", 2 * ILAP_S, ILAP_ENERGY_OVERHEAD_NS,
                ilap_read_energy},
    [DEVICE_TIME] = {ILAP_DEVICE_SENSOR, "tracing", 200 * ILAP_MS, 200 * ILAP_MS,
                     read_device_time}};

static bool is_wanted(const ilap_budget *budget, size_t sensor) {
    return budget->window_sensors & 1U << sensor;
}

static double calls_ns_of(const ilap_budget *budget, size_t sensor) {
    return window_sensors[sensor].calls_ns * (ilap_is_brief(budget) ? BRIEF_SHARE : 1);
}

double ilap_sensing_ns(const ilap_budget *budget) {
    double total_ns = 0;
    for (size_t i = 0; i < ILAP_COUNT(window_sensors); i++)
        if (is_wanted(budget, i))
            total_ns += calls_ns_of(budget, i) + window_sensors[i].overhead_ns;
    return total_ns;
}

void ilap_budget_for_sensors(const ilap_asked *asked, ilap_budget *budget) {
    ILAP_EACH (measure, &asked->measures)
        for (size_t i = 0; i < ILAP_COUNT(window_sensors); i++)
            if (ilap_equal(measure->sensor, window_sensors[i].name))
                budget->window_sensors |= 1U << i;
    if (budget->limit_ns == budget->budget_ns) return;
    double more_ns = LAUNCHES_BUDGETED * (double)budget->variants * ilap_sensing_ns(budget);
    budget->budget_ns += more_ns;
    budget->limit_ns += more_ns;
}

void ilap_prepare_sensors(ilap_runner *runner) {
    if (!runner->budget.window_sensors) return;
    runner->window_position = ilap_random_below(&runner->random, UINT32_MAX);
    if (!is_wanted(&runner->budget, DEVICE_TIME)) return;
    ILAP_EACH (contender, &runner->contenders)
        contender->cupti_files =
            ilap_find_cupti(runner->arena, contender->feed->variant->backend.library.path);
}

static ilap_sensor_record *record_of(ilap_contender *contender, const char *name) {
    ilap_sensor_records *all = &contender->record->sensors;
    if (!ilap_find_sensor(all, name)) ILAP_PUSH(contender->arena, all, {name});
    return ilap_find_sensor(all, name);
}

bool ilap_may_be_sensed(const ilap_contender *contender) {
    return !contender->twin_of && !ilap_is_remote(contender);
}

static bool read_window(ilap_runner *runner, ilap_contender *contender, size_t index) {
    const window_sensor *kind = &window_sensors[index];
    if (!ilap_is_loaded(contender) || contender->twin_of || contender->instance.sits_out ||
        !ilap_current_launch(contender)->blocks.count || ilap_interrupted())
        return false;
    ilap_sensor_record *sensor = record_of(contender, kind->name);
    if (ilap_is_remote(contender)) sensor->absence = IS_REMOTE;
    if (sensor->absence && !sensor->covers) return false;
    ilap_runner_announce(runner, kind->doing, contender);
    ilap_choose_workload(contender, 0);
    /* A window's memory is the sensor's, and not the model's. */
    ilap_note_memory(contender);
    contender->instance.memory_is_final = true;
    ilap_sensor_window window;
    ilap_clear(&ilap_sensor_window_form, &window);
    if (!kind->read(runner, contender, calls_ns_of(&runner->budget, index), &window, sensor))
        return false;
    ILAP_PUSH(contender->arena, &ilap_current_launch(contender)->sensor_windows, window);
    return true;
}

/* All start at one place in their requests, past the furthest that any has come in a window. The
 * timed calls keep a place of their own. */
static void read_window_of_each(ilap_runner *runner, const ilap_group *members, size_t sensor) {
    ilap_arena arena = {0};
    size_t *order = ILAP_NEW(&arena, size_t, members->count), start = runner->window_position;
    ilap_random_order(&runner->random, order, members->count);
    for (size_t i = 0; i < members->count; i++) {
        ilap_contender *member = members->items[order[i]];
        size_t timed_position = member->requests.position;
        member->requests.position = start;
        for (int tries = 0; tries < MOST_TRIES && !read_window(runner, member, sensor);) tries++;
        runner->window_position = ILAP_MAX(runner->window_position, member->requests.position);
        member->requests.position = timed_position;
        if (members->count > 1) ilap_worker_stop(&member->instance.worker);
    }
    ilap_arena_free(&arena);
}

void ilap_read_windows(ilap_runner *runner, const ilap_group *members, size_t count) {
    for (size_t sensor = 0; sensor < ILAP_COUNT(window_sensors); sensor++)
        for (size_t i = 0; i < count && is_wanted(&runner->budget, sensor); i++)
            read_window_of_each(runner, members, sensor);
}

static void describe_cpu_time(ilap_contender *contender) {
    bool is_counted = false;
    ILAP_EACH_BLOCK (block, contender->record) is_counted |= block->cpu_ns > 0;
    ilap_sensor_record *sensor = record_of(contender, ILAP_CPU_SENSOR);
    if (is_counted)
        sensor->covers = "all the worker's threads and child processes, spinning included";
    else
        sensor->absence = ilap_is_remote(contender)
                              ? IS_REMOTE
                              : "it has child processes, and this system does not say which";
}

static void describe_gpu_memory(ilap_contender *contender) {
    const ilap_gpus *gpus = &contender->gpu_watch->gpus;
    ilap_arena *arena = contender->arena;
    ilap_sensor_record *sensor = record_of(contender, ILAP_GPU_SENSOR);
    ilap_strings names = {0};
    ILAP_EACH (gpu, gpus)
        if (contender->gpus & ilap_set_of(gpu, gpus)) ILAP_PUSH(arena, &names, gpu->name);
    const char *used = ilap_join(arena, &names, " and ");
    if (contender->peak_gpu_bytes > 0)
        sensor->covers = ilap_format(arena, "what it holds of %s, its context included", used);
    else
        sensor->absence = ilap_is_remote(contender) ? IS_REMOTE
                          : gpus->absence           ? gpus->absence
                          : names.count ? "NVIDIA's driver does not count it for each process here"
                          : ilap_is_on_cuda(contender) ? ILAP_UNSEEN_ON_GPU
                                                       : "NVML shows it on no NVIDIA GPU";
}

void ilap_describe_sensors(ilap_contender *contender) {
    const ilap_launches *launches = &contender->record->launches;
    if (!launches->count || !launches->items->blocks.count) return;
    if (isnan(launches->items->blocks.items->pause_ns)) describe_cpu_time(contender);
    describe_gpu_memory(contender);
    /* One that failed only now and then has a figure. */
    ILAP_EACH (sensor, &contender->record->sensors)
        if (sensor->covers) sensor->absence = NULL;
}
