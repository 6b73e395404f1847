/* What `throughput` adds to a variant's result. docs/reference/load.md explains it. */
#pragma once

#include "result/result.h"

/* The detail of a check whose limit a search has found the capacity for. */
#define ILAP_UP_TO_CAPACITY "up to its capacity"

typedef struct ilap_failure {
    const char *cause;
    double count;
} ilap_failure;
typedef ILAP_LIST(ilap_failure) ilap_failures;

/* The measured part of one window. */
typedef struct ilap_window {
    double round;    /* variants met the same arrivals in windows of one round; from 0 */
    double start_ns; /* from the command's start */
    double span_ns;
    double completed, items, prompt_tokens, generated_tokens; /* within the span */
    double in_flight;                                         /* on average */
    double backlog;      /* requests that were unanswered as it ended */
    double client_share; /* of the time that our sending thread was busy; NaN in process */
    bool given_up;       /* its queue had grown too long */
    ilap_failures failures;
    /* One for each request that was due in the span, and succeeded. The first includes the others.
     */
    ilap_numbers samples_ns, queue_ns, late_ns;
    ilap_series token_ns;
} ilap_window;

/* One amount of load. It has a rate or a concurrency, and the other is 0. */
typedef struct ilap_load_point {
    double rate_per_s, concurrency;
    bool saturates; /* its concurrency was chosen to keep the variant busy */
    bool overloaded, client_limited;
    double succeeded;
    ilap_failures failures;
    ilap_figures measures;
    ILAP_LIST(ilap_window) windows;
} ilap_load_point;
typedef ILAP_LIST(ilap_load_point) ilap_load_points;

/* A limit that every request is served within, such as p99=50ms. */
typedef struct ilap_service_limit {
    const char *measure, *limit;
    double bound;
} ilap_service_limit;

typedef struct ilap_throughput {
    double streams;
    double alone_ns; /* a server's mean time for one request at a time; otherwise NaN */
    double covered;  /* of the user's requests, those that it served; not saved */

    ILAP_LIST(ilap_service_limit) limits;
    ilap_figure capacity_per_s; /* absent where the user chose the points */
    ilap_load_points points;    /* the rates and then the concurrencies, each rising */
} ilap_throughput;

extern const ilap_form ilap_throughput_fields, ilap_throughput_form, ilap_load_point_form,
    ilap_window_form;

static inline ilap_throughput *ilap_throughput_of(const ilap_variant_result *variant) {
    return variant->own.record;
}

/* NULL if there is none. */
ilap_load_point *ilap_find_point(const ilap_throughput *throughput, double rate_per_s,
                                 double concurrency);
ilap_load_point *ilap_saturating_point(const ilap_throughput *throughput);
/* Finds it, or adds it in its place, which moves the others. */
ilap_load_point *ilap_point_at(ilap_arena *arena, ilap_throughput *throughput, double rate_per_s,
                               double concurrency);

/* "120/s", "4 at once" */
const char *ilap_name_point(ilap_arena *arena, const ilap_load_point *point);

/* "p99=50ms and errors=1%"; NULL where there are none. */
const char *ilap_name_limits(ilap_arena *arena, const ilap_throughput *throughput);

void ilap_add_failures(ilap_arena *arena, ilap_failures *failures, const char *cause, double count);
double ilap_count_failures(const ilap_failures *failures);
