/* The end of what a worker printed, in bounded memory. */
#pragma once

#include "core/base/arena.h"

typedef struct ilap_log_tail {
    char text[8192];
    size_t size;
} ilap_log_tail;

void ilap_log_add(ilap_log_tail *tail, const char *bytes, size_t size);

/* The last few lines that are not blank, without their colours. */
ilap_strings ilap_log_lines(ilap_arena *arena, const ilap_log_tail *tail);
