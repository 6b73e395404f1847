#include "core/stats/settle.h"

#include <math.h>

#include "core/stats/summary.h"

/* A difference in time that is not worth waiting out. */
#define NEGLIGIBLE 0.02
/* A penalty shows once it is beyond that by this many standard errors, or beyond the most. */
#define PENALTY_ERRORS 1.5
#define MOST_PENALTY 0.05

/* The relative noise of one call, from differences between neighbours, which a trend hardly moves.
 */
static double noise_of(const double *times_ns, size_t count) {
    if (count < 4) return 0;
    ilap_arena arena = {0};
    double *steps = ILAP_NEW(&arena, double, count - 1);
    for (size_t i = 1; i < count; i++) steps[i - 1] = log(times_ns[i] / times_ns[i - 1]);
    double noise = ilap_robust_stddev(steps, count - 1) / M_SQRT2;
    ilap_arena_free(&arena);
    return noise;
}

/* Two standard errors of the difference between two medians of `window` calls. */
static double tolerance(double noise, size_t window) {
    return fmax(NEGLIGIBLE, 2 * ILAP_MEDIAN_ERROR * noise * sqrt(2 / (double)window));
}

bool ilap_has_settled(const double *times_ns, size_t count) {
    if (count < 2) return false;
    size_t window = (count + 1) / 3;
    const double *last = times_ns + count - window, *middle = last - window;
    double fall = log(ilap_median(middle, window) / ilap_median(last, window));
    return fall <= tolerance(noise_of(middle, 2 * window), window);
}

size_t ilap_slow_start(const double *times_ns, size_t count) {
    if (count < 3) return 0;
    size_t third = count / 3, window = (count + 11) / 12, slow = 0;
    const double *last = times_ns + count - third;
    double ceiling = ilap_median(last, third) * (1.03 + tolerance(noise_of(last, third), window));
    while (slow + window <= count && ilap_median(times_ns + slow, window) > ceiling) slow += window;
    return slow;
}

static bool is_small(double penalty, double noise) {
    return fabs(penalty) <= fmin(NEGLIGIBLE + noise, MOST_PENALTY);
}

/* The median shows a penalty that every such call pays, and the mean a large one that some do. */
bool ilap_shows_no_penalty(const double *logs, size_t count) {
    enum { FEWEST = 5 };
    if (count < FEWEST) return false;
    double errors = PENALTY_ERRORS / sqrt((double)count);
    return is_small(ilap_median(logs, count),
                    errors * ILAP_MEDIAN_ERROR * ilap_robust_stddev(logs, count)) &&
           is_small(ilap_mean(logs, count), errors * ilap_stddev(logs, count));
}
