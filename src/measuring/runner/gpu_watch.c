#include "measuring/runner/gpu_watch.h"

#include <math.h>

#include "core/platform/suspend.h"
#include "core/platform/system.h"

void ilap_begin_gpu_use(ilap_gpu_watch *watch, ilap_gpu_use *use) {
    *use = (ilap_gpu_use){ilap_list_gpu_processes(watch->arena, &watch->gpus)};
}

static bool is_own(const ilap_gpu_watch *watch, unsigned pid) {
    ILAP_EACH (own, &watch->own_pids)
        if (*own == pid) return true;
    return false;
}

static bool is_listed(const ilap_gpu_processes *processes, unsigned pid) {
    ILAP_EACH (process, processes)
        if (process->pid == pid) return true;
    return false;
}

static bool belongs_to(const ilap_process *worker, const ilap_gpu_use *use, unsigned pid) {
    return pid && (pid == use->outer_pid || ilap_process_includes(worker, (pid_t)pid));
}

/* In a container NVML may give the host's numbers. A worker that has loaded CUDA is then the one
 * process that has come since it started. 0 if that cannot be told. */
static unsigned find_outer_pid(const ilap_gpu_watch *watch, const ilap_gpu_use *use,
                               const ilap_process *worker, const ilap_gpu_processes *now) {
    unsigned newcomer = 0;
    ILAP_EACH (process, now) {
        if (belongs_to(worker, use, process->pid)) return 0;
        if (is_listed(&use->before, process->pid) || is_own(watch, process->pid)) continue;
        if (newcomer && newcomer != process->pid) return 0;
        newcomer = process->pid;
    }
    return newcomer && ilap_has_loaded(worker->pid, "/libcuda.so") ? newcomer : 0;
}

void ilap_note_gpu_use(ilap_gpu_watch *watch, ilap_gpu_use *use, const ilap_process *worker,
                       ilap_launch *launch) {
    ilap_arena arena = {0};
    ilap_gpu_processes now = ilap_list_gpu_processes(&arena, &watch->gpus);
    if (!use->gpus && !launch->blocks.count)
        use->outer_pid = find_outer_pid(watch, use, worker, &now);
    double bytes = 0, others = 0;
    ILAP_EACH (process, &now) {
        if (!belongs_to(worker, use, process->pid)) continue;
        if (!is_own(watch, process->pid)) ILAP_PUSH(watch->arena, &watch->own_pids, process->pid);
        use->gpus |= process->gpu;
        bytes += process->memory_bytes;
    }
    ILAP_EACH (process, &now)
        others +=
            (process->gpu & use->gpus) && !process->only_draws && !is_own(watch, process->pid);
    launch->gpu_memory_bytes = fmax(launch->gpu_memory_bytes, bytes);
    launch->other_gpu_processes = fmax(launch->other_gpu_processes, others);
    ilap_arena_free(&arena);
}

void ilap_add_gpu_states(ilap_arena *arena, const ilap_gpu_watch *watch, ilap_gpu_use *use,
                         double pause_ns, ilap_launch *launch) {
    ILAP_EACH (gpu, &watch->gpus) {
        if (!(use->gpus & ilap_set_of(gpu, &watch->gpus))) continue;
        ilap_gpu_condition now = ilap_read_gpu_condition(gpu);
        ILAP_PUSH(arena, &launch->gpu_states,
                  {gpu->name, pause_ns, now.clock_mhz, now.temperature_c, now.slowdown_c,
                   now.throttled_by});
    }
    use->read_at_ns = ilap_awake_ns();
}
