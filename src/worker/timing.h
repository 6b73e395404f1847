/* The one timing loop. */
#pragma once

#include <inferlap/adapter.h>

#include <stdbool.h>

typedef struct ilap_block_request {
    uint64_t calls;
    /* Untimed calls come first, until both of these are reached. */
    uint64_t rewarm_calls, rewarm_ns;
} ilap_block_request;

/* Fills `samples_ns` with one time for each call. False as soon as a call fails. */
bool ilap_time_block(const ilap_adapter *adapter, void *state, const ilap_block_request *request,
                     uint64_t *samples_ns);
