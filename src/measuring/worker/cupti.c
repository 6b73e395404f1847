#include "measuring/worker/cupti.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "measuring/worker/cuda.h"
#include "measuring/worker/cuda_api.h"
#include "measuring/worker/host.h"
#include "native.h"

#define DECLARE_CONSTANT(ours, theirs, value) ours = (value),
enum { ILAP_CUPTI_CONSTANTS(DECLARE_CONSTANT) };
enum { BUFFER_BYTES = 1 << 20, OLDEST_VERSION = 12 };

static const unsigned kinds[] = {ILAP_CUPTI_KERNEL, ILAP_CUPTI_COPY, ILAP_CUPTI_FILL,
                                 ILAP_CUPTI_PEER_COPY};

static struct {
    ILAP_CUPTI_FUNCTIONS(ILAP_DECLARE_CUDA_FUNCTION)
} cupti;

typedef struct {
    uint64_t start_ns, end_ns;
} span;
typedef ILAP_LIST(span) spans;

/* CUPTI may hand a buffer back on a thread of its own. */
static struct {
    pthread_mutex_t lock;
    ilap_arena arena;
    spans work, copies;
    bool is_incomplete;
} seen = {PTHREAD_MUTEX_INITIALIZER};

static void lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
    *buffer = malloc(BUFFER_BYTES);
    if (!*buffer) ilap_out_of_memory();
    *size = BUFFER_BYTES;
    *most_records = 0;
}

/* A copy within or between devices, or a fill, is part of the model's own work. */
static bool is_host_copy(const ilap_cupti_record *record) {
    return record->kind == ILAP_CUPTI_COPY && record->copy_kind >= ILAP_CUPTI_FROM_HOST &&
           record->copy_kind <= ILAP_CUPTI_ARRAY_TO_HOST;
}

static void keep(const ilap_cupti_record *record) {
    bool is_ours = false;
    for (size_t i = 0; i < ILAP_COUNT(kinds); i++) is_ours |= record->kind == kinds[i];
    if (!is_ours) return;
    if (!record->start_ns || record->end_ns < record->start_ns)
        seen.is_incomplete = true;
    else
        ILAP_PUSH(&seen.arena, is_host_copy(record) ? &seen.copies : &seen.work,
                  {record->start_ns, record->end_ns});
}

static void read_buffer(ilap_cuda_context context, uint32_t stream, uint8_t *buffer, size_t size,
                        size_t used) {
    size_t dropped = 0;
    (void)size;
    cupti.cuptiActivityGetNumDroppedRecords(context, stream, &dropped);
    pthread_mutex_lock(&seen.lock);
    seen.is_incomplete |= dropped > 0;
    for (ilap_cupti_record *record = NULL;
         cupti.cuptiActivityGetNextRecord(buffer, used, &record) == 0;)
        keep(record);
    pthread_mutex_unlock(&seen.lock);
    free(buffer);
}

static bool start_library(void *library, ilap_error *error) {
    bool found = true;
#define FIND(name, parameters) found &= (*(void **)&cupti.name = dlsym(library, #name)) != NULL;
    ILAP_CUPTI_FUNCTIONS(FIND)
    if (!found) return ILAP_FAIL(error, "this libcupti lacks a function that inferlap needs");
    unsigned status = cupti.cuptiActivityRegisterCallbacks(lend_buffer, read_buffer);
    for (size_t i = 0; !status && i < ILAP_COUNT(kinds); i++)
        status = cupti.cuptiActivityEnable(kinds[i]);
    const char *cause = "an unknown error";
    if (status) cupti.cuptiGetResultString(status, &cause);
    return !status || ILAP_FAIL(error, "CUPTI, which times CUDA's kernels, gave %s", cause);
}

static void *open_version(int version, int flags) {
    char name[32];
    const char *path;
    snprintf(name, sizeof name, ILAP_CUPTI_LIBRARY, version);
    void *library = dlopen(name, RTLD_NOW | flags);
    for (size_t i = 0; !library && (path = ilap_worker_host.setting("cupti", i)); i++)
        if (ilap_ends_with(path, name)) library = dlopen(path, RTLD_NOW | flags);
    return library;
}

/* One that is newer than the driver cannot work. */
static void *open_newest(int flags) {
    void *library = NULL;
    for (int version = ilap_cuda_major_version(); !library && version >= OLDEST_VERSION; version--)
        library = open_version(version, flags);
    /* On Windows, most are named by their year. */
    const char *path;
    for (size_t i = 0; !library && (path = ilap_worker_host.setting("cupti", i)); i++)
        if (strstr(path, "/cupti64_20")) library = dlopen(path, RTLD_NOW | flags);
    return library;
}

bool ilap_start_cupti(ilap_error *error) {
    /* Two copies in one process would clash, so one that is loaded already comes first. */
    void *library = open_newest(RTLD_NOLOAD);
    if (!library) library = open_newest(0);
    if (library) return start_library(library, error);
    return ILAP_FAIL(error,
                     "no libcupti for CUDA %d was found, to time its kernels. It comes with the "
                     "CUDA toolkit, and with 'pip install nvidia-cuda-cupti%s'",
                     ilap_cuda_major_version(),
                     ilap_cuda_major_version() > OLDEST_VERSION ? "" : "-cu12");
}

void ilap_stop_cupti(void) {
    for (size_t i = 0; i < ILAP_COUNT(kinds); i++) cupti.cuptiActivityDisable(kinds[i]);
    ilap_take_cupti_times();
}

static int by_start(const void *left, const void *right) {
    const span *a = left, *b = right;
    return (a->start_ns > b->start_ns) - (a->start_ns < b->start_ns);
}

/* Spans that overlap count once. */
static uint64_t covered_ns(spans *all) {
    uint64_t total_ns = 0, reached_ns = 0;
    if (all->count) qsort(all->items, all->count, sizeof *all->items, by_start);
    ILAP_EACH (one, all) {
        if (one->end_ns <= reached_ns) continue;
        total_ns += one->end_ns - ILAP_MAX(one->start_ns, reached_ns);
        reached_ns = one->end_ns;
    }
    return total_ns;
}

ilap_device_times ilap_take_cupti_times(void) {
    bool is_flushed =
        ilap_wait_for_cuda() && cupti.cuptiActivityFlushAll(ILAP_CUPTI_FLUSH_ALL) == 0;
    ilap_device_times times = {ILAP_UNKNOWN_NS, ILAP_UNKNOWN_NS};
    pthread_mutex_lock(&seen.lock);
    if (is_flushed && !seen.is_incomplete)
        times = (ilap_device_times){covered_ns(&seen.work), covered_ns(&seen.copies)};
    seen.work.count = seen.copies.count = 0;
    seen.is_incomplete = false;
    pthread_mutex_unlock(&seen.lock);
    return times;
}
