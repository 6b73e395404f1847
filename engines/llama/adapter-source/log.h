/* llama.cpp's log, which alone tells why a load failed and where each layer went. */
#pragma once

#include "common.h"

#include <llama.h>

enum { MOST_DEVICES = 64 };

typedef struct layer_count {
    char device[64];
    uint64_t layers;
} layer_count;

typedef struct log_findings {
    char first_error[1024]; /* later ones only repeat that something failed */
    layer_count devices[MOST_DEVICES];
    char weights[512];           /* "CPU_Mapped 28.69 MiB, CUDA0 85.77 MiB" */
    const char *flash_attention; /* "true" or "false"; NULL until the log says */
    bool lock_failed;
} log_findings;

extern log_findings findings;

/* Warnings and errors go on to stderr, and with --verbose all else too. */
void capture_log(void);

/* After loading: from then on, only warnings and errors cost any time. */
void stop_reading_log(void);

/* Fails with the logged cause, and forgets it. */
bool fail_from_log(const char *failure);
