/* What sensors add to a result. docs/reference/results.md explains each field. */
#pragma once

#include "result/form.h"

/* Each has the name of the main measure that it gives. */
#define ILAP_CPU_SENSOR "cpu_time"
#define ILAP_DEVICE_SENSOR "device_time"
#define ILAP_ENERGY_SENSOR "energy"
#define ILAP_GPU_SENSOR "gpu_memory"

/* What a sensor could tell of one variant. It has one of the first two texts. */
typedef struct ilap_sensor_record {
    const char *name;
    const char *covers, *absence;
    const char *leaves_out; /* a part that draws energy too, with the reason; or NULL */
    const char *may_miss; /* a device that counts only if it is part of what is covered; or NULL */
} ilap_sensor_record;
typedef ILAP_LIST(ilap_sensor_record) ilap_sensor_records;

/* Calls that were made for one sensor. Each number is of them all. */
typedef struct ilap_sensor_window {
    double calls;
    double items, tokens;     /* 0 where every call holds the same */
    double calls_ns, span_ns; /* the second has what lies between them too */
    double joules, idle_watts;
    double device_ns, copy_ns;
} ilap_sensor_window;
typedef ILAP_LIST(ilap_sensor_window) ilap_sensor_windows;

typedef struct ilap_gpu_state {
    const char *gpu;
    double pause_ns; /* for which it had rested; NaN right after a block */
    double clock_mhz, temperature_c, slowdown_c;
    const char *throttled_by;
} ilap_gpu_state;
typedef ILAP_LIST(ilap_gpu_state) ilap_gpu_states;

extern const ilap_form ilap_sensors_form, ilap_sensor_window_form, ilap_gpu_state_form;

/* NULL if it was not read. */
ilap_sensor_record *ilap_find_sensor(const ilap_sensor_records *sensors, const char *name);
