/* What was observed of one variant, before any statistics. */
#pragma once

#include "measures/calm.h"
#include "measuring/protocol/protocol.h"
#include "result/variant.h"

/* Something that an adapter told its host. */
typedef struct ilap_fact {
    ilap_fact_kind kind;
    const char *key, *value;
} ilap_fact;
typedef ILAP_LIST(ilap_fact) ilap_facts;

typedef struct ilap_variant_record {
    const char *error, *hint; /* no error while the variant is sound */
    ilap_strings log;         /* its worker's last lines, after a failure */
    ilap_facts facts;
    ilap_placements placement;
    ilap_fallback fallback;
    double cold_load_ns, cold_first_call_ns; /* with an empty compile cache; 0 without one */
    ilap_tensors outputs;                    /* of the first call */
    bool has_unread_outputs;                 /* its adapter could not hand them all over */
    ilap_tensors drifted; /* those of the later call that was furthest from the first */
    ilap_output_check drift;
    size_t drifts_seen,
        drifts_checked; /* the second is of it and its baseline, at the last check */
    ilap_output_check against_baseline, against_expected;
    ilap_launches launches;
    ilap_series series;
    ilap_sensor_records sensors;
    ilap_captures captures;
    const char *capture_error;
    const char *audio_output; /* its name; or NULL */
    const char *doubt;        /* why its times may mislead; or NULL */
} ilap_variant_record;

/* The last value reported for this key, or NULL. */
const char *ilap_find_fact(const ilap_facts *facts, ilap_fact_kind kind, const char *key);

ilap_marked_series ilap_marked_series_of(const ilap_variant_record *record);
