/* What `history` keeps of the results that it reads. No result stays in memory. */
#pragma once

#include <jansson.h>

#include "measures/asked.h"

enum { ILAP_MOST_RESULTS = 100000, ILAP_MOST_POINTS = 500000, ILAP_MOST_SERIES = 20000 };

/* The jobs of one night end within this time of each other. */
#define ILAP_NIGHT_S (12 * 3600)

/* One result. */
typedef struct ilap_run {
    const char *path, *created, *commit, *label;
    double time_s, saved_s;  /* when it was measured, and when its file was written */
    const ilap_notes *facts; /* of its host */
    size_t order;            /* in time, once all are read */
    bool is_recent;          /* it is of the last night */
    const char *job, *experiment, *machine;
} ilap_run;

/* One figure of one variant in a run. Facts that are alike are one and the same in memory. */
typedef struct ilap_reading {
    const ilap_run *run;
    ilap_estimate figure, ratio;
    const char *baseline; /* that the ratio is over; NULL where there is none */
    const ilap_notes *facts, *baseline_facts;
    const char *doubt, *asked_device; /* the second, if it did not get it */
    bool one_launch;
    unsigned figure_place; /* among its variant's */
} ilap_reading;

/* The readings that make a series. */
typedef struct ilap_track {
    ilap_history_series series; /* only what names it */
    ILAP_LIST(ilap_reading) readings;
    ilap_notes parted_by; /* the facts that set it apart from those that it took turns with */
} ilap_track;
typedef ILAP_LIST(ilap_track) ilap_tracks;

typedef struct ilap_failed_variant {
    const ilap_run *run;
    const char *name;
    const ilap_notes *facts;
} ilap_failed_variant;

typedef struct ilap_damaged_file {
    const char *path;
    double time_s, saved_s; /* as a run's; the first is NaN unless the file still tells */
} ilap_damaged_file;

/* Start one with its arena and what is asked. */
typedef struct ilap_records {
    ilap_arena *arena;
    const ilap_asked *asked;
    ILAP_LIST(ilap_run *) runs;
    ilap_tracks tracks;
    ILAP_LIST(ilap_failed_variant) failures;
    size_t points;
    ilap_strings files; /* that results came from */
    ILAP_LIST(ilap_damaged_file) damaged;
    ilap_strings texts;
    ILAP_LIST(const ilap_notes *) fact_sets;
    json_t *known; /* where each text, set of facts and track is in its list, counting from 1 */
} ilap_records;

/* Takes in a measured result, unless that very one is known. False past a limit. */
bool ilap_record_result(ilap_records *records, const ilap_result *result, const char *path,
                        double time_s, double saved_s, ilap_error *error);
/* True the first time for each key. */
bool ilap_is_new_to(ilap_records *records, const char *key);
/* Once all are read. */
void ilap_close_records(ilap_records *records);

static inline const ilap_reading *ilap_last_reading(const ilap_track *track) {
    return &track->readings.items[track->readings.count - 1];
}

static inline const ilap_run *ilap_newest_run(const ilap_records *records) {
    return records->runs.items[records->runs.count - 1];
}
