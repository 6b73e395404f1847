/* A CUDA target whose kernels last a known time, by the GPU's own clock. Its --param values:
 *
 *     kernel_us   how long each kernel lasts
 *     kernels     how many a call launches
 *     gap_us      how long the host waits between them, with the device idle
 *     heavy       1 fills every multiprocessor with arithmetic; otherwise one thread waits
 *     copy_mib    sent to the device in each call, before the kernels
 *     hold_mib    of the device's memory, for the worker's life
 *     no_wait     1 has `synchronize` return at once
 *     events      1 times each call with CUDA's events, and reports that as its device time */
#include <cuda_runtime.h>
#include <inferlap/adapter.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MIB = 1 << 20, HEAVY_THREADS = 1024 };

static const ilap_host *host;
static size_t kernel_us, kernels, gap_us, copy_bytes;
static bool forgets_to_wait;
static int blocks = 1, threads = 1;
static void *held, *source, *destination;
static float *sink;
static cudaEvent_t began, copied, ended;

__device__ static unsigned long long now_ns() {
    unsigned long long ns;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns));
    return ns;
}

__global__ static void work(unsigned long long length_ns, float *result) {
    float a = (float)threadIdx.x, b = a + 1, c = a + 2, d = a + 3;
    for (unsigned long long end_ns = now_ns() + length_ns; now_ns() < end_ns;)
        for (int i = 0; i < 64; i++) {
            a = a * 0.999F + b;
            b = b * -0.998F + c;
            c = c * 0.997F - d;
            d = d * -0.996F + 1;
        }
    *result = a + b + c + d;
}

static int failed(cudaError_t status) {
    return status != cudaSuccess && host->fail(cudaGetErrorString(status), NULL);
}

static size_t param(const char *key, size_t otherwise) {
    const char *pair;
    for (size_t i = 0; (pair = host->setting("param", i)) != NULL; i++)
        if (strncmp(pair, key, strlen(key)) == 0 && pair[strlen(key)] == '=')
            return strtoull(pair + strlen(key) + 1, NULL, 10);
    return otherwise;
}

static int open_target(const ilap_host *given, const char *, void **) {
    host = given;
    kernel_us = param("kernel_us", 2000);
    kernels = param("kernels", 1);
    gap_us = param("gap_us", 0);
    copy_bytes = param("copy_mib", 0) * MIB;
    forgets_to_wait = param("no_wait", 0);
    if (param("heavy", 0)) threads = HEAVY_THREADS;
    return (threads > 1 &&
            failed(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0))) ||
           failed(cudaMalloc(&sink, sizeof *sink)) ||
           failed(cudaMalloc(&held, param("hold_mib", 0) * MIB)) ||
           failed(cudaMalloc(&destination, copy_bytes)) ||
           failed(cudaMallocHost(&source, copy_bytes)) ||
           (param("events", 0) &&
            (failed(cudaEventCreate(&began)) || failed(cudaEventCreate(&copied)) ||
             failed(cudaEventCreate(&ended))));
}

static int mark(cudaEvent_t event) { return event && failed(cudaEventRecord(event)); }

/* It returns while the last kernel still runs. */
static int run(void *) {
    if (mark(began) ||
        (copy_bytes &&
         failed(cudaMemcpyAsync(destination, source, copy_bytes, cudaMemcpyHostToDevice))) ||
        mark(copied))
        return 1;
    for (size_t i = 0; i < kernels; i++) {
        if (i && gap_us && (failed(cudaDeviceSynchronize()) || usleep((useconds_t)gap_us)))
            return 1;
        work<<<blocks, threads>>>(kernel_us * 1000, sink);
    }
    return failed(cudaGetLastError()) || mark(ended);
}

static int synchronize(void *) { return !forgets_to_wait && failed(cudaDeviceSynchronize()); }

static int device_time(void *, uint64_t *work_ns, uint64_t *copy_ns) {
    float work_ms, copy_ms;
    if (!began) return 0;
    if (failed(cudaEventElapsedTime(&copy_ms, began, copied)) ||
        failed(cudaEventElapsedTime(&work_ms, copied, ended)))
        return 1;
    *work_ns = (uint64_t)(1e6 * work_ms);
    *copy_ns = (uint64_t)(1e6 * copy_ms);
    return 0;
}

static int describe(void *) {
    host->placement("cuda", ILAP_ALL_NODES);
    host->note("copies", copy_bytes ? "inputs" : "none");
    return 0;
}

const ilap_adapter *ilap_adapter_entry(void) {
    static ilap_adapter adapter = {sizeof adapter, open_target, run};
    adapter.synchronize = synchronize;
    adapter.describe = describe;
    adapter.device_time = device_time;
    return &adapter;
}
