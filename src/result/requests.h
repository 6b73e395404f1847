/* What a variant was given to work on, where that is more than one call's inputs.
 * docs/reference/results.md explains each field. */
#pragma once

#include "result/form.h"

/* One request, or one batch of them. */
typedef struct ilap_timed_request {
    double index; /* as a block names it */
    const char *name;
    double size, calls, median_ns;
} ilap_timed_request;
typedef ILAP_LIST(ilap_timed_request) ilap_timed_requests;

typedef struct ilap_requests_record {
    const char *path, *sha256; /* the second is NULL where there are no requests */
    double count, batch, covered;
    const char *unit;
    double least_size, most_size, mean_size, padding;
    ilap_strings notes;

    ilap_timed_requests timed;
    bool repeats_are_faster;
} ilap_requests_record;

typedef struct ilap_audio_record {
    const char *input, *output, *rate_source;
    double rate, ns;
} ilap_audio_record;

extern const ilap_form ilap_requests_form, ilap_audio_form;
