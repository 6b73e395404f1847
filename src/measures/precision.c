#include "measures/precision.h"

#include <math.h>

/* A mean, a tail or a load time is seldom as steady as a median. */
#define DEFAULT_PRECISION 0.05
/* A large change needs only this share of its own size. */
#define SHARE_OF_CHANGE 0.25
/* An interval may reach this share of the way to a limit. To stop once it had just cleared the
 * limit would be to stop on luck. */
#define SHARE_OF_WAY_TO_LIMIT 0.5

static double over(double width, double enough) {
    return width == 0 ? 0 : isnan(width) ? INFINITY : width / enough;
}

double ilap_width_for_measure(const ilap_figure *figure, double precision) {
    bool is_change = figure->change.baseline != NULL;
    ilap_estimate shown = is_change ? figure->change.ratio : figure->estimate;
    double usual =
        fmax(log1p(DEFAULT_PRECISION), is_change ? SHARE_OF_CHANGE * fabs(log(shown.value)) : 0);
    return over(log(shown.high / shown.low) / 2, isnan(precision) ? usual : log1p(precision));
}

double ilap_width_for_limit(ilap_estimate figure, double bound) {
    double reach = figure.value < bound ? figure.high / figure.value : figure.value / figure.low;
    return over(log(reach), SHARE_OF_WAY_TO_LIMIT * fabs(log(bound / figure.value)));
}
