#include "experiments/idle/rest.h"

#include <math.h>

#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "measuring/runner/work.h"

#define WARMING_NS (100 * ILAP_MS)
#define TICK_NS (100 * ILAP_MS)

bool ilap_watch_gpu_rest(ilap_runner *runner, ilap_contender *contender,
                         const ilap_numbers *pauses_ns) {
    ilap_gpu_use *use = &contender->instance.gpu;
    if (!use->gpus) return true;
    ilap_launch *launch = ilap_current_launch(contender);
    if (!ilap_work_for(contender, WARMING_NS, false, &(ilap_sensor_window){0}, &(ilap_work){0}))
        return false;
    uint64_t start = ilap_awake_ns();
    ilap_add_gpu_states(contender->arena, contender->gpu_watch, use, NAN, launch);
    ILAP_EACH (pause_ns, pauses_ns) {
        for (double left_ns; (left_ns = *pause_ns - ilap_since_ns(start)) > 0;) {
            if (ilap_interrupted()) return false;
            ilap_runner_announce(runner, "watching the GPU rest:", contender);
            ilap_sleep_ms((int)ceil(fmin(left_ns, TICK_NS) / ILAP_MS));
        }
        ilap_add_gpu_states(contender->arena, contender->gpu_watch, use, *pause_ns, launch);
    }
    return true;
}
