/* A device that a target can ask for with --device, and that needs more from inferlap than to have
 * its name passed on. Each has a folder in engines/. */
#pragma once

#include "plan/values.h"

typedef struct ilap_device {
    const char *name;
    const ilap_setting_group *settings;
    unsigned traits; /* of an engine */
    /* A setting whose value a worker may fail to get, and report another in its place. */
    const ilap_setting *may_fall_back;
    /* May put a better message and hint in place of those of a failed load. */
    void (*explain_failure)(ilap_arena *arena, const char **message, const char **hint);
} ilap_device;

extern const ilap_setting ilap_device_setting;

/* Adds its settings too. */
void ilap_add_device(const ilap_device *device);
/* The one that --device names, or sweeps over; NULL for any other device. */
const ilap_device *ilap_device_of(const ilap_assignments *settings);
/* Whether `given` is for any device, or for this one. The error says what it needs. */
bool ilap_suits_device(const ilap_assignment *given, const ilap_device *device, ilap_error *error);
