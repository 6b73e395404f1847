#include "profile.h"

#include "trace.h"

#include <stdlib.h>

#define NO_PROFILE "OpenVINO gives no profile"

void vino_add_call(vino_profile *profile, double us) {
    profile->calls_us = make_room(profile->calls_us, profile->count, &profile->capacity, sizeof us);
    profile->calls_us[profile->count++] = us;
}

static void free_reading(vino_reading *reading) {
    if (reading->calls) vino.ov_profiling_info_list_free(&reading->nodes);
}

bool vino_take_reading(vino_profile *profile, const ov_infer_request_t *request) {
    vino_reading reading = {.calls = profile->count};
    if (reading.calls < 2 * profile->newer.calls || !reading.calls) return true;
    if (!vino_check(vino.ov_infer_request_get_profiling_info(request, &reading.nodes), NO_PROFILE))
        return false;
    free_reading(&profile->older);
    profile->older = profile->newer;
    profile->newer = reading;
    return true;
}

/* Over the calls since `before`. A mean is rounded down, so half a microsecond is added. */
static double total_us(const vino_reading *before, const vino_reading *now, size_t node) {
    double us = ((double)now->nodes.profiling_infos[node].real_time + 0.5) * (double)now->calls;
    if (before->calls && node < before->nodes.size)
        us -= ((double)before->nodes.profiling_infos[node].real_time + 0.5) * (double)before->calls;
    return us > 0 ? us : 0;
}

bool vino_write_profile(const vino_profile *profile, const ov_infer_request_t *request,
                        const char *device, const char *path) {
    vino_reading now = {.calls = profile->count};
    const vino_reading *before =
        2 * profile->newer.calls <= now.calls ? &profile->newer : &profile->older;
    if (!vino_check(vino.ov_infer_request_get_profiling_info(request, &now.nodes), NO_PROFILE))
        return false;
    double window_us = 0, start_us = 0;
    for (size_t call = before->calls; call < now.calls; call++)
        window_us += profile->calls_us[call];
    FILE *file = open_trace(path, "nodes, by their mean shares of a call");
    for (size_t call = 0; file && call < now.calls; call++) {
        double at_us = start_us;
        for (size_t i = 0; i < now.nodes.size; i++) {
            const vino_node_time *node = &now.nodes.profiling_infos[i];
            if (node->status != VINO_EXECUTED) continue;
            double us = total_us(before, &now, i) / window_us * profile->calls_us[call];
            write_trace_node(
                file, &(trace_node){at_us, at_us + us, node->node_type, node->node_name, device});
            at_us += us;
        }
        write_trace_call(file, start_us, start_us + profile->calls_us[call], call + 1);
        start_us += profile->calls_us[call];
    }
    free_reading(&now);
    return file && close_trace(file);
}

void vino_free_profile(vino_profile *profile) {
    free_reading(&profile->older);
    free_reading(&profile->newer);
    free(profile->calls_us);
}
