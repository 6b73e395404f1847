#include "measuring/worker/device_time.h"

#include "measuring/worker/cuda.h"
#include "measuring/worker/cupti.h"
#include "measuring/worker/host.h"

static bool ask_adapter(const ilap_adapter *adapter, void *state, ilap_device_times *times) {
    *times = (ilap_device_times){ILAP_UNKNOWN_NS, ILAP_UNKNOWN_NS};
    return !adapter->device_time ||
           adapter->device_time(state, &times->work_ns, &times->copy_ns) == 0;
}

bool ilap_open_device_count(const ilap_adapter *adapter, void *state, ilap_device_count *count) {
    ilap_device_times latest;
    if (!ask_adapter(adapter, state, &latest)) return false;
    if (latest.work_ns != ILAP_UNKNOWN_NS)
        count->source = ILAP_FROM_ADAPTER;
    else if (!ilap_uses_cuda())
        ilap_error_set(&count->absence,
                       "its own process does not use CUDA, and it reports no time itself");
    else if (ilap_start_cupti(&count->absence))
        count->source = ILAP_FROM_CUPTI;
    return true;
}

/* What binding and resetting did on the device is no part of the call. */
void ilap_start_device_time_of_call(const ilap_device_count *count) {
    if (count->source == ILAP_FROM_CUPTI) ilap_take_cupti_times();
}

static void add(uint64_t *total_ns, uint64_t ns) {
    if (__builtin_add_overflow(*total_ns, ns, total_ns)) *total_ns = ILAP_UNKNOWN_NS;
}

bool ilap_end_device_time_of_call(const ilap_adapter *adapter, void *state,
                                  ilap_device_count *count) {
    ilap_device_times times = {0};
    if (count->source == ILAP_FROM_CUPTI) times = ilap_take_cupti_times();
    if (count->source == ILAP_FROM_ADAPTER && !ask_adapter(adapter, state, &times)) return false;
    add(&count->total.work_ns, times.work_ns);
    add(&count->total.copy_ns, times.copy_ns);
    return true;
}

void ilap_close_device_count(const ilap_device_count *count) {
    static const char *const sources[] = {
        [ILAP_FROM_ADAPTER] = "what the target reports",
        [ILAP_FROM_CUPTI] = "the time in which any CUDA kernel ran, by the GPU's own clock"};
    if (count->source == ILAP_FROM_CUPTI) ilap_stop_cupti();
    ilap_device_times total =
        count->source ? count->total : (ilap_device_times){ILAP_UNKNOWN_NS, ILAP_UNKNOWN_NS};
    ilap_arena arena = {0};
    ilap_buffer message = {.arena = &arena};
    ilap_begin_message(&message, ILAP_MSG_DEVICE);
    ILAP_PUT_STRUCT(&message, &total);
    ilap_put_string(&message, !count->source ? count->absence.message
                              : total.work_ns == ILAP_UNKNOWN_NS
                                  ? "the times of some calls are missing"
                                  : sources[count->source]);
    ilap_host_send_message(&message);
    ilap_arena_free(&arena);
}
