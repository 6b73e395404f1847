/* Stands in for the CUDA driver and for CUPTI, which need hardware that we lack. A target loads it
 * under the driver's name, and gives it work with `launch`. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/platform/clock.h"
#include "measuring/worker/cuda_api.h"

#define EXPORTED __attribute__((visibility("default")))
#define DECLARE(name, parameters) EXPORTED unsigned name parameters;
ILAP_CUDA_FUNCTIONS(DECLARE)
ILAP_CUPTI_FUNCTIONS(DECLARE)
EXPORTED void launch(unsigned kind, unsigned copy_kind, uint64_t delay_us, uint64_t length_us);

enum { MOST_RECORDS = 64, NO_MORE = 12 };

static ilap_cupti_record records[MOST_RECORDS];
static size_t record_count, dropped;
static uint64_t idle_from_ns, traced_kinds;
static ilap_cupti_request *request_buffer;
static ilap_cupti_return *return_buffer;

/* The work starts that long after the device last became idle, so that two can overlap. */
void launch(unsigned kind, unsigned copy_kind, uint64_t delay_us, uint64_t length_us) {
    static uint64_t origin_ns;
    if (!idle_from_ns) origin_ns = ilap_read_clock_ns(CLOCK_MONOTONIC);
    uint64_t start_ns = origin_ns + 1000 * delay_us, end_ns = start_ns + 1000 * length_us;
    if (end_ns > idle_from_ns) idle_from_ns = end_ns;
    if (!(traced_kinds >> kind & 1)) return;
    if (record_count == MOST_RECORDS)
        dropped++;
    else
        records[record_count++] =
            (ilap_cupti_record){kind, (uint8_t)copy_kind, .start_ns = start_ns, .end_ns = end_ns};
}

unsigned cuCtxSynchronize(void) {
    struct timespec until = {(time_t)(idle_from_ns / 1000000000),
                             (long)(idle_from_ns % 1000000000)};
    while (idle_from_ns && clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL)) continue;
    idle_from_ns = 0;
    return 0;
}

unsigned cuDeviceGetCount(int *count) {
    *count = 1;
    return 0;
}

unsigned cuDevicePrimaryCtxGetState(int device, unsigned *flags, int *is_active) {
    *flags = 0;
    *is_active = device == 0;
    return 0;
}

unsigned cuDevicePrimaryCtxRetain(ilap_cuda_context *context, int device) {
    *context = (ilap_cuda_context)records;
    return (unsigned)device;
}

unsigned cuDevicePrimaryCtxRelease_v2(int device) { return (unsigned)device; }

/* As on a thread that has not used the device itself. */
unsigned cuCtxGetCurrent(ilap_cuda_context *context) {
    *context = NULL;
    return 0;
}

unsigned cuCtxPushCurrent_v2(ilap_cuda_context context) { return !context; }
unsigned cuCtxPopCurrent_v2(ilap_cuda_context *context) { return cuCtxGetCurrent(context); }

unsigned cuDriverGetVersion(int *version) {
    *version = 99010; /* so that no real CUPTI comes before this one */
    return 0;
}

unsigned cuptiActivityRegisterCallbacks(ilap_cupti_request *request, ilap_cupti_return *give_back) {
    request_buffer = request;
    return_buffer = give_back;
    return 0;
}

unsigned cuptiActivityEnable(unsigned kind) {
    traced_kinds |= (uint64_t)1 << kind;
    return 0;
}

unsigned cuptiActivityDisable(unsigned kind) {
    traced_kinds &= ~((uint64_t)1 << kind);
    return 0;
}

unsigned cuptiActivityFlushAll(uint32_t flags) {
    uint8_t *buffer;
    size_t size, most, used = record_count * sizeof *records;
    request_buffer(&buffer, &size, &most);
    memcpy(buffer, records, used);
    record_count = 0;
    return_buffer(NULL, 0, buffer, size, used);
    return !flags;
}

unsigned cuptiActivityGetNumDroppedRecords(ilap_cuda_context context, uint32_t stream,
                                           size_t *count) {
    (void)context, (void)stream;
    *count = dropped;
    dropped = 0;
    return 0;
}

unsigned cuptiActivityGetNextRecord(uint8_t *buffer, size_t used, CUpti_Activity **record) {
    *record = *record ? *record + 1 : (CUpti_Activity *)buffer;
    return (uint8_t *)*record < buffer + used ? 0 : NO_MORE;
}

unsigned cuptiGetResultString(unsigned status, const char **text) {
    *text = status ? "CUPTI_ERROR_UNKNOWN" : "CUPTI_SUCCESS";
    return 0;
}
