/* The user's LiteRT, and its errors. */
#pragma once

#include "api.h"
#include "symbols.h"

typedef struct lrt_library {
    LRT_FUNCTIONS(DECLARE_SYMBOL)
    LRT_LISTING_FUNCTIONS(DECLARE_SYMBOL)
    LRT_DELEGATION_FUNCTIONS(DECLARE_SYMBOL)
    bool is_before_2_1_6;
    LiteRtEnvironment environment;
    char last_failure[2048];
} lrt_library;

extern lrt_library lrt;

bool lrt_load(void);
/* Loads the accelerators of this set of LRT_CPU, LRT_GPU and LRT_NPU. */
bool lrt_start(int accelerators);
bool lrt_read_model(const char *path, LiteRtModel *model);

/* True for success. Otherwise it tells the host `failure`, with the cause if the log shows one. */
bool lrt_check(unsigned status, const char *failure);

/* LiteRT gives a failure's cause, and a GPU's name, only on stderr. Between these two that is kept,
 * and then passed on. */
void lrt_keep_log(void);
void lrt_release_log(void);
/* Copies the rest of the first kept line that has `mark`; empty if there is none. */
void lrt_find_in_log(const char *mark, char *rest, size_t capacity);
