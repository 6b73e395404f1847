#include "experiments/throughput/fields.h"

#include "core/base/text.h"

#define F ILAP_FIELD

static const ilap_form failure_form =
    ILAP_RECORD(ilap_failure, "failure", NULL, F(ilap_failure, cause, &ilap_text, ILAP_REQUIRED),
                F(ilap_failure, count, &ilap_amount, ILAP_REQUIRED));

static const ilap_form round_number = {ILAP_FORM_NUMBER, sizeof(double), .least = 0,
                                       .most = 100000};

const ilap_form ilap_window_form = ILAP_RECORD(
    ilap_window, "window", "The measured part of one span of load.",
    F(ilap_window, round, &round_number, ILAP_REQUIRED), F(ilap_window, start_ns, &ilap_amount),
    F(ilap_window, span_ns, &ilap_sample, ILAP_REQUIRED),
    F(ilap_window, completed, &ilap_amount, ILAP_REQUIRED), F(ilap_window, items, &ilap_positive),
    F(ilap_window, prompt_tokens, &ilap_positive), F(ilap_window, generated_tokens, &ilap_positive),
    F(ilap_window, in_flight, &ilap_amount, ILAP_REQUIRED), F(ilap_window, backlog, &ilap_positive),
    F(ilap_window, client_share, &ilap_amount), F(ilap_window, given_up, &ilap_switch),
    F(ilap_window, failures, ILAP_LIST_OF(&failure_form)),
    F(ilap_window, samples_ns, ILAP_LIST_OF(&ilap_sample)),
    F(ilap_window, queue_ns, ILAP_LIST_OF(&ilap_amount)),
    F(ilap_window, late_ns, ILAP_LIST_OF(&ilap_amount)),
    F(ilap_window, token_ns, ILAP_LIST_OF(ILAP_LIST_OF(&ilap_amount))));

const ilap_form ilap_load_point_form = ILAP_RECORD(
    ilap_load_point, "load_point",
    "It has a rate or a concurrency. One that is overloaded has no latency.",
    F(ilap_load_point, rate_per_s, &ilap_positive), F(ilap_load_point, concurrency, &ilap_positive),
    F(ilap_load_point, saturates, &ilap_switch), F(ilap_load_point, overloaded, &ilap_switch),
    F(ilap_load_point, client_limited, &ilap_switch), F(ilap_load_point, succeeded, &ilap_amount),
    F(ilap_load_point, failures, ILAP_LIST_OF(&failure_form)),
    F(ilap_load_point, measures, &ilap_figures_form),
    F(ilap_load_point, windows, ILAP_LIST_OF(&ilap_window_form), ILAP_IS_SAMPLES));

static const ilap_form limit_form =
    ILAP_RECORD(ilap_service_limit, "service_limit", NULL,
                F(ilap_service_limit, measure, &ilap_text, ILAP_REQUIRED),
                F(ilap_service_limit, limit, &ilap_text, ILAP_REQUIRED),
                F(ilap_service_limit, bound, &ilap_amount, ILAP_REQUIRED));

const ilap_form ilap_throughput_form =
    ILAP_RECORD(ilap_throughput, "throughput", NULL, F(ilap_throughput, streams, &ilap_amount),
                F(ilap_throughput, alone_ns, &ilap_amount),
                F(ilap_throughput, limits, ILAP_LIST_OF(&limit_form)),
                F(ilap_throughput, capacity_per_s, &ilap_figure_form),
                F(ilap_throughput, points, ILAP_LIST_OF(&ilap_load_point_form), ILAP_REQUIRED));

const ilap_form ilap_throughput_fields =
    ILAP_ONLY_FIELD("throughput", ilap_throughput, &ilap_throughput_form);

ilap_load_point *ilap_find_point(const ilap_throughput *throughput, double rate_per_s,
                                 double concurrency) {
    ILAP_EACH (point, &throughput->points)
        if (point->rate_per_s == rate_per_s && point->concurrency == concurrency) return point;
    return NULL;
}

ilap_load_point *ilap_saturating_point(const ilap_throughput *throughput) {
    ILAP_EACH (point, &throughput->points)
        if (point->saturates) return point;
    return NULL;
}

ilap_load_point *ilap_point_at(ilap_arena *arena, ilap_throughput *throughput, double rate_per_s,
                               double concurrency) {
    ilap_load_point *point = ilap_find_point(throughput, rate_per_s, concurrency);
    if (point) return point;
    point = ILAP_ADD(arena, &throughput->points, &ilap_load_point_form);
    ilap_load_point added = *point;
    added.rate_per_s = rate_per_s;
    added.concurrency = concurrency;
    for (; point > throughput->points.items &&
           (point[-1].concurrency > concurrency ||
            (concurrency == 0 && point[-1].rate_per_s > rate_per_s));
         point--)
        *point = point[-1];
    *point = added;
    return point;
}

const char *ilap_name_point(ilap_arena *arena, const ilap_load_point *point) {
    return point->concurrency > 0 ? ilap_format(arena, "%.0f at once", point->concurrency)
                                  : ilap_format(arena, "%.10g/s", point->rate_per_s);
}

const char *ilap_name_limits(ilap_arena *arena, const ilap_throughput *throughput) {
    ilap_strings limits = {0};
    ILAP_EACH (limit, &throughput->limits)
        ILAP_PUSH(arena, &limits, ilap_format(arena, "%s=%s", limit->measure, limit->limit));
    return limits.count ? ilap_join(arena, &limits, " and ") : NULL;
}

void ilap_add_failures(ilap_arena *arena, ilap_failures *failures, const char *cause,
                       double count) {
    ILAP_EACH (known, failures) {
        if (!ilap_equal(known->cause, cause)) continue;
        known->count += count;
        return;
    }
    ILAP_PUSH(arena, failures, {ilap_strdup(arena, cause), count});
}

double ilap_count_failures(const ilap_failures *failures) {
    double count = 0;
    ILAP_EACH (failure, failures) count += failure->count;
    return count;
}
