#include "measuring/runner/resources.h"

#include <math.h>

#include "core/base/text.h"
#include "measuring/runner/lifecycle.h"
#include "plan/command_settings.h"
#include "plan/variant_settings.h"

/* The share of the available memory that the loaded variants may take. */
#define USABLE_MEMORY 0.9
enum { TIMEOUT_HEADROOM = 10, SEQUENTIAL_EVERY = 6, LAUNCHES_TO_SPARE = 3 };

/* The kernel wakes the tool on an idle core where there is one, so this avoids other load, and
 * other runs of inferlap. Where cores differ it may be a slow one, which the model would not get.
 */
int ilap_choose_shared_cpu(const ilap_plan *plan) {
    const ilap_machine *machine = &plan->machine;
    bool useful =
        machine->can_pin && !machine->mixed_cores && ilap_cpuset_count(&machine->allowed) > 1;
    return useful ? ilap_current_cpu() : -1;
}

static bool may_share(const ilap_variant *variant, int shared_cpu) {
    return shared_cpu >= 0 &&
           ilap_equal(ilap_text_of(&variant->settings, &ilap_cpus_setting), "auto");
}

/* Only where one thread is known to be all: a driver's or an adapter's own would be held up. */
static bool is_pinned_to_shared(const ilap_variant *variant, int shared_cpu) {
    return may_share(variant, shared_cpu) && (variant->traits & ILAP_STARTS_NO_THREADS) &&
           ilap_number_of(&variant->settings, &ilap_threads_setting, 0) == 1 &&
           ilap_count_streams(variant) == 1;
}

ilap_launch_options ilap_options_on(const ilap_runner *runner, const ilap_contender *contender,
                                    int shared_cpu, bool has_company) {
    const ilap_variant *variant = contender->feed->variant;
    ilap_launch_options options = ilap_usual_options(contender);
    if (is_pinned_to_shared(variant, shared_cpu)) {
        options.is_pinned = true;
        ilap_cpuset_add(&options.cpus, (size_t)shared_cpu);
    }
    /* A thread tends to stay on one core for life, and cores differ by a few percent from moment to
     * moment. Starting the variants on the same one halves the spread between launches, and pins
     * none. Across memory nodes the move could part a thread from its weights. */
    if (has_company && may_share(variant, shared_cpu) && !runner->plan->machine.several_nodes)
        options.start_cpu = (uint64_t)shared_cpu;
    return options;
}

/* Until it has been loaded once: a runtime may hold a file and its unpacked weights at once, and a
 * model is likely to need what another of its size did. */
static double expected_bytes(const ilap_runner *runner, const ilap_contender *next) {
    if (next->peak_rss_bytes > 0) return next->peak_rss_bytes;
    double file_bytes = next->feed->variant->model->size_bytes, bytes = 2 * file_bytes;
    ILAP_EACH (other, &runner->contenders)
        bytes = fmax(bytes,
                     other->peak_rss_bytes *
                         fmin((file_bytes + 1) / (other->feed->variant->model->size_bytes + 1), 1));
    return bytes;
}

static bool fits_in_memory(const ilap_runner *runner, const ilap_contender *next) {
    const ilap_plan *plan = runner->plan;
    double held_bytes = 0;
    ILAP_EACH (other, &runner->contenders)
        if (ilap_is_loaded(other)) held_bytes += other->peak_rss_bytes;
    double room_bytes = ilap_number_of(&plan->settings, &ilap_memory_setting,
                                       USABLE_MEMORY * plan->machine.available_bytes);
    return held_bytes == 0 || held_bytes + expected_bytes(runner, next) <= room_bytes;
}

/* NULL if nothing does. Until it has been loaded, it is taken to go where the loaded ones went, and
 * to need what the largest needs beside its file. */
static const char *find_gpu_obstacle(const ilap_runner *runner, const ilap_contender *next) {
    const ilap_gpus *gpus = &runner->gpu_watch.gpus;
    bool is_known = next->peak_rss_bytes > 0;
    double needed_bytes = next->peak_gpu_bytes, free_bytes = 0;
    ilap_gpu_set shared = 0;
    ILAP_EACH (other, &runner->contenders) {
        if (!ilap_is_loaded(other) || !other->gpus) continue;
        shared |= other->gpus & (is_known ? next->gpus : other->gpus);
        if (!is_known)
            needed_bytes =
                fmax(needed_bytes, other->peak_gpu_bytes - other->feed->variant->model->size_bytes +
                                       next->feed->variant->model->size_bytes);
    }
    if (!shared || (next->feed->variant->traits & (ILAP_STARTS_NO_THREADS | ILAP_IS_REMOTE)))
        return NULL;
    ILAP_EACH (gpu, gpus) {
        if ((shared & ilap_set_of(gpu, gpus)) && gpu->admits_one_process)
            return ilap_format(runner->arena, "%s admits one process at a time", gpu->name);
        if ((shared | next->gpus) & ilap_set_of(gpu, gpus)) free_bytes += ilap_free_gpu_bytes(gpu);
    }
    return needed_bytes > USABLE_MEMORY * free_bytes
               ? "the variants would not fit in the GPU's memory together"
               : NULL;
}

bool ilap_turn_exclusive_for(ilap_runner *runner, const ilap_contender *next) {
    if (runner->exclusive || ilap_lookup(&runner->plan->settings, &ilap_exclusive_setting))
        return false;
    runner->exclusive_for_memory = !fits_in_memory(runner, next);
    if (!runner->exclusive_for_memory) runner->exclusive_for_gpu = find_gpu_obstacle(runner, next);
    return runner->exclusive = runner->exclusive_for_memory || runner->exclusive_for_gpu;
}

/* Only where the loads share nothing but memory: no device, no compile cache, no core. A load
 * beside another is slower, and must stay clear of --timeout. */
static bool can_load_in_company(const ilap_contender *contender, int shared_cpu) {
    const ilap_variant *variant = contender->feed->variant;
    const ilap_launches *launches = &contender->record->launches;
    double load_ns = launches->count ? launches->items[0].load_ns : 0;
    return (variant->traits & ILAP_LOADS_IN_PARALLEL) && !contender->twin_of &&
           !variant->has_cpus && !is_pinned_to_shared(variant, shared_cpu) &&
           TIMEOUT_HEADROOM * load_ns <
               ilap_number_of(&variant->settings, &ilap_timeout_setting, INFINITY);
}

/* The first two launches, one in each order, show that the variants fit in memory together. They
 * and, time allowing, every sixth load one at a time, to give the load time and the first call. */
bool ilap_wants_load_times(const ilap_runner *runner) {
    return runner->launches < 2 ||
           (runner->launches % SEQUENTIAL_EVERY == 0 &&
            ilap_runner_elapsed_ns(runner) + LAUNCHES_TO_SPARE * runner->sequence_ns <=
                runner->budget.budget_ns);
}

size_t ilap_loads_at_once(const ilap_runner *runner, int shared_cpu) {
    const ilap_machine *machine = &runner->plan->machine;
    bool is_asked = ilap_is_asked(runner->asked, "load") || ilap_is_asked(runner->asked, "first");
    if (is_asked || runner->budget.fixed_launches || runner->exclusive) return 1;
    ILAP_EACH (contender, &runner->contenders)
        if (!contender->record->error && !can_load_in_company(contender, shared_cpu)) return 1;
    double cores = fmin((double)machine->allowed_cores,
                        machine->cpu_quota > 0 ? machine->cpu_quota : INFINITY);
    return (size_t)fmax(cores, 1);
}
