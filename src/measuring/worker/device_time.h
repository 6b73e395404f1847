/* What the device's own clock says of a block's calls: from the adapter, or else from CUPTI. */
#pragma once

#include "measuring/protocol/protocol.h"

typedef struct ilap_device_count {
    enum { ILAP_NOT_COUNTING, ILAP_FROM_ADAPTER, ILAP_FROM_CUPTI } source;
    ilap_device_times total;
    ilap_error absence; /* why there is no count */
} ilap_device_count;

/* The adapter has made a call before. False, here and below, if it failed. */
bool ilap_open_device_count(const ilap_adapter *adapter, void *state, ilap_device_count *count);

/* Around each call that counts. They do nothing with a count that is zero. */
void ilap_start_device_time_of_call(const ilap_device_count *count);
bool ilap_end_device_time_of_call(const ilap_adapter *adapter, void *state,
                                  ilap_device_count *count);

/* Sends a DEVICE message. */
void ilap_close_device_count(const ilap_device_count *count);
