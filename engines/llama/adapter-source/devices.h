/* Which devices a model goes on. */
#pragma once

#include "backends.h"
#include "log.h"

typedef struct device_choice {
    bool is_automatic;                            /* llama.cpp takes every GPU */
    ggml_backend_dev_t devices[MOST_DEVICES + 1]; /* otherwise these, ended by NULL */
} device_choice;

/* Follows -dev and -ngl. A GPU that is asked for and absent fails, without --allow-fallback. */
bool choose_devices(device_choice *choice);

/* After loading. */
void report_placement(const device_choice *choice, const struct llama_model *model);

/* For -ot. NULL, with the host told why, if there is none of this name. */
ggml_backend_buffer_type_t find_buffer_type(const char *name);
