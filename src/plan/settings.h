/* The one table of settings. Flags, environment variables, help and results are all made from it.
 */
#pragma once

#include "base/arena.h"

#include <stdbool.h>

/* In the order of the help. */
typedef enum ilap_setting_id {
    ILAP_SET_NAME,
    ILAP_SET_RUNTIME,
    ILAP_SET_THREADS,
    ILAP_SET_CPUS,
    ILAP_SET_ENV,
    ILAP_SET_ALLOW_FALLBACK,
    ILAP_SET_DEVICE_PROFILE,
    ILAP_SET_PYTHON,
    ILAP_SET_PARAM,
    ILAP_SET_WRAP,
    ILAP_SET_DIM,
    ILAP_SET_SHAPE,
    ILAP_SET_INPUT,
    ILAP_SET_INPUTS,
    ILAP_SET_IMAGE_SCALE,
    ILAP_SET_SEED,
    ILAP_SET_EXPECT,
    ILAP_SET_RTOL,
    ILAP_SET_ATOL,
    ILAP_SET_MIN_COSINE,
    ILAP_SET_PROVIDER,
    ILAP_SET_PROVIDER_OPTION,
    ILAP_SET_PROVIDER_LIBRARY,
    ILAP_SET_SESSION_OPTION,
    ILAP_SET_OPTIMIZATION,
    ILAP_SET_SPINNING,
    ILAP_SET_FLUSH_DENORMALS,
    ILAP_SET_IO_BINDING,
    ILAP_SET_N_PROMPT,
    ILAP_SET_N_GEN,
    ILAP_SET_PG,
    ILAP_SET_N_DEPTH,
    ILAP_SET_BATCH_SIZE,
    ILAP_SET_UBATCH_SIZE,
    ILAP_SET_CTX_SIZE,
    ILAP_SET_N_GPU_LAYERS,
    ILAP_SET_DEVICE,
    ILAP_SET_FLASH_ATTN,
    ILAP_SET_CACHE_TYPE_K,
    ILAP_SET_CACHE_TYPE_V,
    ILAP_SET_EMBEDDINGS,
    ILAP_SET_SPLIT_MODE,
    ILAP_SET_MAIN_GPU,
    ILAP_SET_TENSOR_SPLIT,
    ILAP_SET_OVERRIDE_TENSOR,
    ILAP_SET_N_CPU_MOE,
    ILAP_SET_NO_KV_OFFLOAD,
    ILAP_SET_NO_OP_OFFLOAD,
    ILAP_SET_MMAP,
    ILAP_SET_MLOCK,
    ILAP_SET_POLL,
    ILAP_SET_NUMA,
    ILAP_SET_DISPATCH,
    ILAP_SET_DISPATCH_FALLBACK,
    ILAP_SET_NUM_COMMAND_QUEUES,
    ILAP_SET_L1_SMALL_SIZE,
    ILAP_SET_TRACE_REGION_SIZE,
    ILAP_SET_WORKER_L1_SIZE,
    ILAP_SET_DEVICE_ID,
    ILAP_SET_GRID,
    ILAP_SET_PAUSE,
    ILAP_SET_OPS,
    ILAP_SET_SIZE,
    ILAP_SET_CAPTURE,
    ILAP_SET_CAPTURE_COUNT,
    ILAP_SET_LAUNCHER,
    ILAP_SET_TIME,
    ILAP_SET_PRECISION,
    ILAP_SET_MARGIN,
    ILAP_SET_TIMEOUT,
    ILAP_SET_EXCLUSIVE,
    ILAP_SET_MEMORY,
    ILAP_SET_LAUNCHES,
    ILAP_SET_WARMUP,
    ILAP_SET_RUNS,
    ILAP_SET_OUT,
    ILAP_SET_DRY_RUN,
    ILAP_SET_ONLY,
    ILAP_SET_REDO,
    ILAP_SET_SHARD,
    ILAP_SET_INDEX,
    ILAP_SET_SLURM,
    ILAP_SET_PARTITION,
    ILAP_SET_CONSTRAINT,
    ILAP_SET_GRES,
    ILAP_SET_PROBE,
    ILAP_SET_FAIL_SLOWER,
    ILAP_SET_JSON,
    ILAP_SET_HTML,
    ILAP_SET_MARKDOWN,
    ILAP_SET_CSV,
    ILAP_SET_TRACE,
    ILAP_SET_COLOR,
    ILAP_SET_PROGRESS,
    ILAP_SET_VERBOSE,
    ILAP_SETTING_COUNT
} ilap_setting_id;

typedef enum ilap_value_type {
    ILAP_VALUE_TEXT,
    ILAP_VALUE_BOOL,
    ILAP_VALUE_INTEGER,
    ILAP_VALUE_REAL,
    ILAP_VALUE_DURATION, /* held in nanoseconds */
    ILAP_VALUE_PERCENT,
    ILAP_VALUE_SIZE, /* held in bytes */
    ILAP_VALUE_CHOICE,
    ILAP_VALUE_GRID, /* "12x10" */
} ilap_value_type;

enum {
    ILAP_PER_VARIANT = 1,   /* may stand inside a quoted variant */
    ILAP_SWEEPS = 2,        /* commas, or giving it again, make one variant for each value */
    ILAP_KEYED = 4,         /* KEY=VALUE, once for each key; the type is the value's */
    ILAP_JOINS = 8,         /* a key that is given again adds to its value, after a comma */
    ILAP_UNRECORDED = 16,   /* has no bearing on what is measured, or is recorded elsewhere */
    ILAP_REPEATS = 32,      /* giving it again adds a value; commas are part of one */
    ILAP_IS_PATH = 64,      /* in a file, it is relative to that file */
    ILAP_MAY_BE_PATH = 128, /* likewise, if a file of that name is there */
    ILAP_TENSTORRENT = 256, /* applies only where the device is "tenstorrent" */
};

/* The commands, as bits. */
enum {
    ILAP_IN_RUN = 1,
    ILAP_IN_IDLE = 2,
    ILAP_IN_PHASES = 4,
    ILAP_IN_PROFILE = 8,
    ILAP_IN_DISPATCH = 16,
    ILAP_IN_DEVICES = 32,
    ILAP_IN_SUITE = 64,
    ILAP_IN_REPORT = 128,
    ILAP_IN_DIFF = 256,
    ILAP_IN_STEADY = ILAP_IN_RUN | ILAP_IN_PHASES | ILAP_IN_PROFILE | ILAP_IN_DISPATCH,
    ILAP_IN_MEASURING = ILAP_IN_STEADY | ILAP_IN_IDLE,
    ILAP_IN_ALL = 511,
};

#define ILAP_DEFAULT_PAUSES "0,10ms,50ms,200ms,500ms,1s,2s,4s"

typedef struct ilap_setting {
    const char *name;     /* with underscores */
    const char *alias;    /* a short flag, without its dash */
    const char *group;    /* starts a section of the help */
    const char *variable; /* one more name in the environment; "_X" goes after the prefix */
    const char *placeholder, *help;
    const char *fallback; /* the default, as it would be typed */
    const char *choices;  /* "a|b|c"; for a boolean, one more word that it takes */
    double least, most;   /* for numbers */
    ilap_value_type type;
    unsigned traits;
    unsigned commands; /* those that take it; 0 for those that measure, and `devices` if it is a
                          variant's */
    unsigned kinds;    /* the kinds of model that it applies to; 0 for all */
} ilap_setting;

extern const ilap_setting ilap_setting_table[ILAP_SETTING_COUNT];

/* "--provider-option" */
const char *ilap_flag_of(ilap_arena *arena, ilap_setting_id id);
bool ilap_command_takes(unsigned command, ilap_setting_id id);

bool ilap_setting_applies(ilap_setting_id id, unsigned model_kind);
