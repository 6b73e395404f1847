/* The interface between inferlap's worker and the code that it times.
 *
 * An adapter is a shared library that exports ilap_adapter_entry(). Each worker process loads one
 * adapter and opens one model, and makes every call from its main thread
 * (docs/reference/targets.md):
 *
 *     start, open, bind, { reset, synchronize, [ run, synchronize ] }..., close
 *
 * The clock covers `open`, and the part in square brackets. `describe` and `read_outputs` come
 * after a successful run, outside the timing. Only --streams brings calls from other threads.
 *
 * Both tables only grow, at their end. Each carries its own size, so that either side can be older
 * than the other. */
#ifndef INFERLAP_ADAPTER_H
#define INFERLAP_ADAPTER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef _WIN32
#define ILAP_EXPORT __declspec(dllexport)
#else
#define ILAP_EXPORT __attribute__((visibility("default")))
#endif

/* Element types, numbered as ONNX numbers them. */
typedef enum ilap_type {
    ILAP_FLOAT32 = 1,
    ILAP_UINT8 = 2,
    ILAP_INT8 = 3,
    ILAP_UINT16 = 4,
    ILAP_INT16 = 5,
    ILAP_INT32 = 6,
    ILAP_INT64 = 7,
    ILAP_STRING = 8,
    ILAP_BOOL = 9,
    ILAP_FLOAT16 = 10,
    ILAP_FLOAT64 = 11,
    ILAP_UINT32 = 12,
    ILAP_UINT64 = 13,
    ILAP_COMPLEX64 = 14,
    ILAP_COMPLEX128 = 15,
    ILAP_BFLOAT16 = 16
} ilap_type;

#define ILAP_MAX_RANK 16

/* A dense tensor in row-major order and native byte order. The elements of a string tensor stand
 * one after another, each ended by a NUL. A scalar has rank 0. */
typedef struct ilap_tensor {
    const char *name;
    int32_t type; /* an ilap_type */
    uint32_t rank;
    int64_t shape[ILAP_MAX_RANK];
    void *data;
    size_t size_bytes;
} ilap_tensor;

/* For `placement`, when the runtime gives no count and one device has the whole model. */
#define ILAP_ALL_NODES UINT64_MAX

/* For `device_time`. */
#define ILAP_UNKNOWN_NS UINT64_MAX

/* What a worker is for. More may be added. */
typedef enum ilap_mode {
    ILAP_MODE_TIME = 0,      /* its calls are the samples */
    ILAP_MODE_PHASES = 1,    /* the same, and its phases are recorded */
    ILAP_MODE_TRIAL = 2,     /* an untimed first load, which may compile and turn on any logging */
    ILAP_MODE_PROFILE = 3,   /* it runs under the runtime's profiler, and `profile` is called */
    ILAP_MODE_CAPTURE = 4,   /* it is never timed, and `capture` and `timeline` are called */
    ILAP_MODE_THROUGHPUT = 5 /* it serves requests as they arrive, and a failed one is counted */
} ilap_mode;

/* What the worker offers. The table stays valid until `close` returns. The worker copies whatever
 * it is given before it returns. */
typedef struct ilap_host {
    size_t size;

    /* A setting's value, by its name in results ("threads"). A repeated setting such as "param"
     * has one "KEY=VALUE" at each index. NULL past the last value, or when it is not set. */
    const char *(*setting)(const char *name, size_t index);

    /* Gives the cause of a failure, and a next step or NULL. Returns nonzero, to be passed on. */
    int (*fail)(const char *message, const char *hint);

    /* A warning for the user. `code` is a short stable word such as "old_driver". */
    void (*warn)(const char *code, const char *message);

    /* The runtime's name and version. */
    void (*runtime)(const char *name, const char *version);

    /* The value that a setting really took; empty if it has no bearing. */
    void (*effective)(const char *name, const char *value);

    /* `nodes` more of the graph's nodes run on `device`. The CPU is "cpu". */
    void (*placement)(const char *device, uint64_t nodes);

    /* The settings ask for this device. Unless `placement` then names it, the variant is a
     * fallback, and fails without --allow-fallback. */
    void (*asked_for)(const char *device);

    /* One device that the runtime offers; call it from `list_devices`. `description` may be NULL.
     */
    void (*device)(const char *name, const char *description);

    /* Any other fact, to be kept in the result. */
    void (*note)(const char *key, const char *value);

    /* One output of the latest run; call it from `read_outputs`. */
    void (*output)(const ilap_tensor *tensor);

    /* A language model calls this within `run`, on the same thread, each time that the next token's
     * logits are ready. It costs one reading of the clock. */
    void (*token)(void);

    /* A file that `capture` made. `kind` is a word for the tool that opens it, such as "metal". */
    void (*captured)(const char *kind, const char *path);

    /* The inputs that `bind` will get, for a model that needs them to load; and later, those of the
     * current request. NULL past the last. */
    const ilap_tensor *(*input)(size_t index);

    /* A named part of a call, for `inferlap phases`. Any thread may call these three. Phases may
     * nest, overlap and repeat; what lies outside a timed call is left out. In other experiments
     * they return at once. */
    void (*begin_phase)(const char *name);
    void (*end_phase)(const char *name);
    /* A moment `ago_ns` before now, reported from the start of the phase `since`. With NULL, that
     * is the phase which the moment falls in, or else follows. */
    void (*mark)(const char *name, const char *since, int64_t ago_ns);

    /* An ilap_mode. */
    int32_t (*mode)(void);
    /* Where a worker that profiles or captures puts its files; NULL in any other. The settings
     * "profiling" and "capturing" give it too. */
    const char *(*folder)(void);
    /* Whether `describe` will be called, which it is only in a variant's first worker. */
    int (*will_describe)(void);

    /* The tokens that a call read and made, where `token` is not called once for each. The times
     * are then spread over the tokens that were made. Zeros say that the counts are not known. */
    void (*usage)(uint64_t prompt_tokens, uint64_t generated_tokens);

    /* These two are for use within `send` and `receive`. After the first, `token`, `usage` and
     * `answered` are about the call in that slot. The second ends it, with NULL or the cause of its
     * failure. */
    void (*turn_to)(size_t slot);
    void (*answered)(const char *failure);
} ilap_host;

/* Functions that return int give 0 for success. Only `open` and `run` are required. */
typedef struct ilap_adapter {
    size_t size; /* sizeof(ilap_adapter) */

    /* Loads the model. `*state` is passed to the functions below. */
    int (*open)(const ilap_host *host, const char *model_path, void **state);

    /* One call of the model. A failed call is never a sample, and fails the variant. */
    int (*run)(void *state);

    /* Follows every successful `open`, unless the worker has to be killed. */
    void (*close)(void *state);

    /* Loads the runtime itself, so that the load time is the model's alone. */
    int (*start)(const ilap_host *host);

    /* The inputs of every run. They stay valid until `close` returns. After one launch's `check`
     * their values change in place for a few more runs, which show whether answers are cached.
     *
     * With --requests or --rotate it is called again for each request, before `reset` and outside
     * the timing. Those inputs have the same names, order and types, and stay valid until the next
     * `bind` returns. */
    int (*bind)(void *state, const ilap_tensor *inputs, size_t count);

    /* Waits until the device has finished all the work given to it. */
    int (*synchronize)(void *state);

    /* Undoes what a run changed, so that each run does the same work. */
    int (*reset)(void *state);

    /* Reports placement and effective settings to the host. */
    int (*describe)(void *state);

    /* Passes each output of the latest run to the host: after the first run, and after some later
     * ones. For an output that it cannot pass, it warns with the code "unchecked_output". */
    int (*read_outputs)(void *state);

    /* For `inferlap devices`, which calls it after `start` and opens no model. */
    int (*list_devices)(void);

    /* Before each block of runs: chooses which of the sizes listed in the setting "workload" they
     * have. It is 0 where there is no such list. */
    int (*choose)(void *state, size_t workload);

    /* After each launch's timing: fails if what was computed is wrong. */
    int (*check)(void *state);

    /* These two serve --capture, in ILAP_MODE_CAPTURE. The first makes one whole call and has the
     * device record it, in files whose paths start with `stem`. The second writes each node's time
     * in `calls` calls, in the Chrome trace format. */
    int (*capture)(void *state, const char *stem);
    int (*timeline)(void *state, const char *path, size_t calls);

    /* Called with 1 before the worker waits, for a request or through a pause, and with 0 after.
     * An interpreter lets its other threads run in between. */
    void (*waiting)(int is_waiting);

    /* For `inferlap profile`, in ILAP_MODE_PROFILE. Writes each node's time in every run so far, as
     * `timeline` does, one event a line. */
    int (*profile)(void *state, const char *path);

    /* For a language model with a tokenizer of its own. It is called after `start`, in a worker
     * that opens no model. docs/reference/targets.md describes the two files. */
    int (*tokenize)(const char *model_path, const char *texts_path, const char *ids_path);

    /* For --streams: makes a further state, which may share the model with the first. It is called
     * on a thread of its own, which then calls `choose`, `bind`, `reset`, `run` and `synchronize`
     * with it, while other threads use theirs, and at last `close_stream`, before `close`. Without
     * these two, `open` and `close` are called again in their place. */
    int (*open_stream)(void *first_state, void **state);
    void (*close_stream)(void *state);

    /* An adapter with these three has many calls in flight from one thread, as a server's client
     * does, and --streams is how many. `send` starts a call on the inputs that were bound last, in
     * a free slot below that number. `receive` waits for news for at most `wait_ns`, and tells the
     * host. `abandon` gives up a call that has not been answered. */
    int (*send)(void *state, size_t slot);
    int (*receive)(void *state, uint64_t wait_ns);
    void (*abandon)(void *state, size_t slot);

    /* For --measure device_time: how long the device worked in the latest run, by its own clock,
     * and how long it copied from and to the host. It is called after `synchronize`, outside the
     * timing. Both start as ILAP_UNKNOWN_NS, and may stay so. Work on CUDA is timed without it. */
    int (*device_time)(void *state, uint64_t *work_ns, uint64_t *copy_ns);
} ilap_adapter;

ILAP_EXPORT const ilap_adapter *ilap_adapter_entry(void);

#ifdef __cplusplus
}
#endif

#endif
