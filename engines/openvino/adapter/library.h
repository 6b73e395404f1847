/* The user's OpenVINO, and its errors. */
#pragma once

#include "api.h"
#include "symbols.h"

typedef struct vino_library {
    VINO_FUNCTIONS(DECLARE_SYMBOL)
    VINO_OPTIONAL_FUNCTIONS(DECLARE_SYMBOL)
    ov_core_t *core;
    char last_failure[2048];
} vino_library;

extern vino_library vino;

bool vino_load(void);
/* True for success. Otherwise it tells the host `failure`, with OpenVINO's cause. */
bool vino_check(int status, const char *failure);

/* A property's value; empty if it cannot be read. */
typedef struct vino_text {
    char text[256];
} vino_text;
vino_text vino_device_property(const char *device, const char *key);
vino_text vino_model_property(const ov_compiled_model_t *model, const char *key);
