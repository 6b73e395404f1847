#include "measures/estimators.h"

#include <math.h>

#include "core/base/units.h"
#include "core/stats/summary.h"

/* What exp(log(x)) may lose, which must not round a whole bound outwards. */
#define ROUNDING_ERROR 1e-13

static ilap_estimate plain(double value) { return (ilap_estimate){value, NAN, NAN}; }

ilap_estimate ilap_estimate_median(const ilap_evidence *evidence) {
    double median = ilap_quantile_of_sorted(evidence->sorted.items, evidence->sorted.count, 0.5);
    ilap_estimate typical = ilap_with_value(evidence->typical, median);
    return (ilap_estimate){median, floor(typical.low * (1 + ROUNDING_ERROR)),
                           ceil(typical.high * (1 - ROUNDING_ERROR))};
}

ilap_estimate ilap_estimate_whole_median(const ilap_evidence *evidence) {
    return plain(round(ilap_estimate_median(evidence).value));
}

ilap_estimate ilap_estimate_mean(const ilap_evidence *evidence) {
    return plain(ilap_mean(evidence->sorted.items, evidence->sorted.count));
}

ilap_estimate ilap_estimate_stddev(const ilap_evidence *evidence) {
    return plain(evidence->sorted.count > 1
                     ? ilap_stddev(evidence->sorted.items, evidence->sorted.count)
                     : NAN);
}

static double quantile(const ilap_numbers *sorted, double probability) {
    bool is_supported =
        probability == 0 || probability == 1 || ilap_supports_quantile(sorted->count, probability);
    return is_supported ? ilap_quantile_of_sorted(sorted->items, sorted->count, probability) : NAN;
}

ilap_estimate ilap_estimate_quantile(const ilap_evidence *evidence) {
    return plain(quantile(&evidence->sorted, evidence->probability));
}

ilap_estimate ilap_estimate_count(const ilap_evidence *evidence) {
    return plain((double)evidence->sorted.count);
}

ilap_estimate ilap_estimate_token_rate(const ilap_evidence *evidence) {
    ilap_estimate call_ns = ilap_estimate_median(evidence);
    double scale = evidence->tokens > 0 ? evidence->tokens * ILAP_S : NAN;
    return call_ns.low > 0
               ? (ilap_estimate){scale / call_ns.value, scale / call_ns.high, scale / call_ns.low}
               : plain(scale / call_ns.value);
}

ilap_times ilap_describe_times(ilap_numbers *times_ns, ilap_estimate typical) {
    if (!times_ns->count) return *(ilap_times *)ilap_clear(&ilap_times_form, &(ilap_times){0});
    ilap_sort(times_ns->items, times_ns->count);
    ilap_evidence evidence = {*times_ns, typical};
    return (ilap_times){ilap_estimate_median(&evidence),
                        ilap_estimate_mean(&evidence).value,
                        ilap_estimate_stddev(&evidence).value,
                        quantile(times_ns, 0),
                        quantile(times_ns, 1),
                        quantile(times_ns, 0.9),
                        quantile(times_ns, 0.99),
                        (double)times_ns->count};
}
