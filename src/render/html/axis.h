/* The range of a plot along one direction, and its ticks. */
#pragma once

#include "core/stats/series.h"

typedef enum ilap_axis_kind {
    ILAP_AXIS_TIME,
    ILAP_AXIS_RATIO,
    ILAP_AXIS_COUNT,
    ILAP_AXIS_WHOLE /* a count whose ticks are whole numbers */
} ilap_axis_kind;

/* Start one with its kind and title, and widen it over the data. */
typedef struct ilap_axis {
    ilap_axis_kind kind;
    const char *title; /* with no unit: the ticks have that */
    bool has_data, is_log;
    double low, high;
    double zero_at; /* where a logarithmic axis shows 0; 0 if it does not */
    ilap_numbers ticks;
} ilap_axis;

/* Ignores what is not finite. */
void ilap_axis_cover(ilap_axis *axis, double value);

/* Pads the range and chooses ticks. It is logarithmic if it may be, and spans a wide ratio. */
void ilap_axis_finish(ilap_arena *arena, ilap_axis *axis, bool may_be_log);

/* From 0 to 100; a value outside the range is at its edge. */
double ilap_axis_percent(const ilap_axis *axis, double value);

const char *ilap_axis_label(ilap_arena *arena, const ilap_axis *axis, double tick);
