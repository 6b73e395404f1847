/* llama.cpp's log, which alone tells why a load failed and where each layer went. */
#pragma once

#include "common.h"

#include <llama.h>

enum { MOST_DEVICES = 64 };

typedef struct layer_count {
    char device[64];
    uint64_t layers;
} layer_count;

typedef struct weight_buffer {
    char name[64];
    long hundredths_of_mib;
} weight_buffer;

typedef struct log_findings {
    char first_error[1024]; /* later ones only repeat that something failed */
    layer_count devices[MOST_DEVICES];
    weight_buffer weights[MOST_DEVICES];
    const char *flash_attention; /* "true" or "false"; NULL until the log says */
    char backend_error[1024];    /* why a backend did not start, such as an old driver */
    char overridden_keys[8192];  /* each in single quotes */
    char mistyped_key[256];      /* "'KEY', expected int but got str" */
    long gpus_offered;           /* the devices that it may give layers to */
    long graph_parts;            /* a part ends wherever the work moves to another device */
    bool is_unmapped, lock_failed, direct_read_failed, reads_lazily;
} log_findings;

extern log_findings findings;

/* Warnings and errors go on to stderr, and with --verbose all else too. */
void capture_log(void);

/* After the backends have started. One that does not suit this machine is no cause of a later
 * failure, and only explains a missing GPU. */
void set_backend_error_aside(void);

/* After loading: from then on, only warnings and errors cost any time. */
void stop_reading_log(void);

/* "CPU_Mapped 28.69 MiB, CUDA0 85.77 MiB" */
void list_weights(char *list, size_t capacity);

/* Fails with the logged cause, and forgets it. */
bool fail_from_log(const char *failure);

/* Fails, since this build has no such flag. */
bool lacks(const char *flag);
