#include "stats/stopping.h"

#include "stats/estimate.h"

#include <math.h>

double ilap_level_after_stopping(double confidence) { return 1 - 0.65 * (1 - confidence); }

static double wanted_precision(const ilap_precision_goal *goal, double ratio) {
    return goal->relax_for_large ? fmax(goal->precision, fabs(log(ratio)) / 10) : goal->precision;
}

static bool narrow(const ilap_precision_goal *goal, const double *logs, size_t count) {
    double level = ilap_level_after_stopping(goal->confidence);
    ilap_estimate ratio = ilap_estimate_exp(ilap_mean_estimate(logs, count, level));
    return ratio.high / ratio.value - 1 <= wanted_precision(goal, ratio.value);
}

/* It has to stay narrow through one more launch, so that one lucky launch cannot end the run. */
bool ilap_goal_met(const ilap_precision_goal *goal, const double *logs, size_t count) {
    return count >= ILAP_FEWEST_LAUNCHES && narrow(goal, logs, count - 1) &&
           narrow(goal, logs, count);
}
