#include "core/stats/stopping.h"

#include <math.h>

#include "core/stats/estimate.h"

/* The share of the allowed misses that an interval is drawn for, so that in simulated runs which
 * stop on width the true ratio is covered as often as is claimed. */
#define MISSES_AFTER_STOPPING 0.65

double ilap_level_after_stopping(double confidence) {
    return 1 - MISSES_AFTER_STOPPING * (1 - confidence);
}

static ilap_estimate ratio_of(const ilap_precision_goal *goal, const double *logs, size_t count) {
    return ilap_estimate_exp(
        ilap_mean_estimate(logs, count, ilap_level_after_stopping(goal->confidence)));
}

static double size_of(const ilap_precision_goal *goal, double ratio) {
    return fmin(fabs(log(ratio)),
                goal->threshold > 0 ? fabs(log(ratio / goal->threshold)) : INFINITY);
}

static bool narrow(const ilap_precision_goal *goal, const double *logs, size_t count) {
    ilap_estimate ratio = ratio_of(goal, logs, count);
    return ratio.high / ratio.value - 1 <=
           fmax(goal->precision, goal->relax_for_large ? size_of(goal, ratio.value) / 10 : 0);
}

/* It has to stay narrow through one more launch, so that one lucky launch cannot end the run. */
static bool is_precise(const ilap_precision_goal *goal, const double *logs, size_t count) {
    return count >= ILAP_FEWEST_LAUNCHES && narrow(goal, logs, count - 1) &&
           narrow(goal, logs, count);
}

static bool is_plain(const ilap_precision_goal *goal, const double *logs, size_t count) {
    ilap_estimate ratio = ratio_of(goal, logs, count);
    double size = size_of(goal, ratio.value);
    double share = goal->early_stop == ILAP_EARLY_AND_LATE && count > 3 ? 0.5 : 0.25;
    return count >= (goal->early_stop == ILAP_EARLY ? 4 : 3) &&
           size >= log(ILAP_PLAIN_DIFFERENCE) && ratio.high / ratio.value - 1 <= share * size;
}

static bool is_open(const ilap_precision_goal *goal, ilap_estimate ratio) {
    if (goal->threshold > 0) return ratio.low < goal->threshold && goal->threshold <= ratio.high;
    return ilap_judge(ratio, goal->margin) == ILAP_UNCLEAR;
}

/* The verdict is looked at once, when the goal is first met. To go on until it changed would stop
 * on luck, so the second stage too ends on width alone. */
bool ilap_goal_met(const ilap_precision_goal *goal, const double *logs, size_t count) {
    if (goal->early_stop && is_plain(goal, logs, count)) return true;
    if (!is_precise(goal, logs, count)) return false;
    size_t first = ILAP_FEWEST_LAUNCHES;
    while (!is_precise(goal, logs, first)) first++;
    ilap_precision_goal finer = *goal;
    finer.precision /= 2;
    return !(goal->margin > 0 && is_open(goal, ratio_of(goal, logs, first))) ||
           is_precise(&finer, logs, count);
}
