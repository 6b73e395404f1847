/* A time against something that an experiment varies, as one curve for each variant. */
#pragma once

#include "render/html/chart.h"
#include "result/result.h"

typedef struct ilap_plotted_point {
    double x;
    ilap_estimate time_ns;
    double line_ns; /* what the line passes through; NaN for no line */
} ilap_plotted_point;
typedef ILAP_LIST(ilap_plotted_point) ilap_plotted_curve;

/* The steps of such a plot, between which the caller may add more. `curves` has one for each of
 * the result's variants. The first is false if none has a point. */
bool ilap_cover_curves(ilap_chart *chart, const ilap_result *result,
                       const ilap_plotted_curve *curves);
void ilap_open_curves(ilap_chart *chart, const ilap_result *result,
                      const ilap_plotted_curve *curves, bool may_be_log);
void ilap_close_curves(ilap_chart *chart, const ilap_result *result,
                       const ilap_plotted_curve *curves);
