/* Every limit is put as a strain: a mean over requests that is above 1 where the limit is broken.
 * For p99=50ms it is the share of requests over 50 ms, divided by 1%. Means of windows can be
 * pooled, which their percentiles cannot. Strain rises with the rate, and the capacity is where it
 * passes 1. */
#include "experiments/throughput/capacity.h"

#include <math.h>

#include "core/base/random.h"
#include "core/base/units.h"
#include "core/stats/summary.h"
#include "experiments/throughput/evidence.h"

/* Shares of saturation. Each step lengthens a queue by about the same factor. */
static const double rungs[] = {0.01, 0.02, 0.04, 0.07, 0.11, 0.15, 0.2,  0.26, 0.33, 0.41,
                               0.5,  0.59, 0.67, 0.74, 0.8,  0.85, 0.89, 0.92, 0.95, 0.98};
enum { RUNGS = ILAP_COUNT(rungs), FIRST_RUNG = 11 };

/* That of an overloaded rate, which puts the capacity midway to it. */
#define OVERLOADED_STRAIN 3
/* Stands for a limit of no errors, so that one in any count of requests breaks it. */
#define LEAST_ERRORS 1e-9
#define STEADYING_ARRIVALS 20
enum { RESAMPLINGS = 400, FEWEST_ROUNDS = 3 };
/* A tail comes from a few long queues, and a short run is likelier to miss one than to meet one too
 * many. With these, tests/unit/test_capacity_coverage.c finds that the interval holds.
 */
#define TAIL_ALLOWANCE 1.4
#define DOWNWARD_ALLOWANCE 1.4

typedef struct {
    size_t round;
    ilap_quotient strain;
    ilap_quotient arrivals; /* over seconds */
} reading;

typedef struct {
    double rate_per_s;
    bool is_overloaded;
    ILAP_LIST(reading) readings;
} rung;
typedef ILAP_LIST(rung) curve;

/* All of a variant that its capacity comes from. */
typedef struct {
    ILAP_LIST(curve) curves; /* one for each limit */
    rung saturation;         /* its strain is a rate */
    size_t rounds;
    bool has_tail; /* among its limits */
} tally;

bool ilap_is_service_limit(const ilap_limit *limit) {
    return limit->kind == ILAP_ABSOLUTE && ilap_is_of_points(&limit->measure) &&
           !ilap_is_a_rate(&limit->measure);
}

bool ilap_fails_often(const ilap_throughput *throughput) {
    ILAP_EACH (point, &throughput->points) {
        double failed = ilap_count_failures(&point->failures);
        if (failed > ILAP_USUAL_ERRORS * (failed + point->succeeded)) return true;
    }
    return false;
}

static ilap_quotient strain_in(const ilap_throughput *throughput, const ilap_window *window,
                               const ilap_measure *measure, double bound) {
    if (measure->observed >= ILAP_COMPLETIONS) {
        ilap_quotient own = ilap_quotient_in(window, measure->observed);
        return (ilap_quotient){own.amount / fmax(bound, LEAST_ERRORS), own.base};
    }
    ilap_arena arena = {0};
    ilap_numbers times_ns = ilap_times_in(&arena, throughput, window, measure->observed);
    double sum = 0, allowed = measure->statistic == &ilap_quantile_statistic
                                  ? 1 - measure->probability
                                  : 0.5;
    ILAP_EACH (time_ns, &times_ns)
        sum += measure->statistic == &ilap_mean_statistic ? *time_ns / bound
                                                          : (*time_ns > bound) / allowed;
    ilap_arena_free(&arena);
    return (ilap_quotient){sum, (double)times_ns.count};
}

static void add_curve(ilap_arena *arena, const ilap_throughput *throughput,
                      const ilap_measure *measure, double bound, tally *t) {
    curve added = {0};
    ILAP_EACH (point, &throughput->points) {
        if (!(point->rate_per_s > 0)) continue;
        rung r = {point->rate_per_s, point->overloaded};
        ILAP_EACH (window, &point->windows)
            ILAP_PUSH(arena, &r.readings,
                      {(size_t)window->round,
                       strain_in(throughput, window, measure, bound),
                       {ilap_quotient_in(window, ILAP_FAILURES).base, window->span_ns / ILAP_S}});
        ILAP_PUSH(arena, &added, r);
    }
    ILAP_PUSH(arena, &t->curves, added);
}

static tally make_tally(ilap_arena *arena, const ilap_throughput *throughput,
                        const ilap_limits *limits) {
    tally t = {0};
    bool limits_errors = false;
    ILAP_EACH (limit, limits) {
        add_curve(arena, throughput, &limit->measure, limit->bound, &t);
        limits_errors |= limit->measure.observed == ILAP_FAILURES;
        t.has_tail |= limit->measure.statistic == &ilap_quantile_statistic;
    }
    if ((limits->count || ilap_fails_often(throughput)) && !limits_errors)
        add_curve(arena, throughput, &(ilap_measure){.observed = ILAP_FAILURES}, ILAP_USUAL_ERRORS,
                  &t);
    ILAP_EACH (point, &throughput->points)
        ILAP_EACH (window, &point->windows) {
            t.rounds = ILAP_MAX(t.rounds, (size_t)window->round + 1);
            if (point->saturates)
                ILAP_PUSH(arena, &t.saturation.readings,
                          {(size_t)window->round, ilap_quotient_in(window, ILAP_COMPLETIONS)});
        }
    return t;
}

/* `counts` says how often each round is taken; NULL takes each once. */
static ilap_quotient pool(const rung *r, const double *counts) {
    ilap_quotient sum = {0};
    ILAP_EACH (one, &r->readings) {
        double times = counts ? counts[one->round] : 1;
        sum = (ilap_quotient){sum.amount + times * one->strain.amount,
                              sum.base + times * one->strain.base};
    }
    return sum;
}

/* By chance, more or fewer requests arrive than the rate says, and the strain follows those. With
 * few, it follows the rate too: a handful of arrivals says more of luck than of load. */
static double felt_rate(const rung *r, const double *counts) {
    double arrived = STEADYING_ARRIVALS, seconds = STEADYING_ARRIVALS / r->rate_per_s;
    ILAP_EACH (one, &r->readings) {
        arrived += (counts ? counts[one->round] : 1) * one->arrivals.amount;
        seconds += (counts ? counts[one->round] : 1) * one->arrivals.base;
    }
    return r->is_overloaded ? r->rate_per_s : arrived / seconds;
}

/* Rates that share a strain, since noise had put them out of order. */
typedef struct {
    const rung *least, *most;
    ilap_quotient strain;
} level;

static double strain_of(const level *l) { return l->strain.amount / l->strain.base; }

/* The highest rate that holds, and the lowest that does not: 0 and infinity where there is none. */
typedef struct {
    double held_per_s, broken_per_s, crossing_per_s;
} bracket;

/* Isotonic regression, by pooling neighbours that are out of order; then a line between two levels,
 * on a scale that bends as a queue does. */
static bracket find_crossing(const curve *c, const double *counts) {
    ilap_arena arena = {0};
    level *levels = ILAP_NEW(&arena, level, c->count + 1);
    size_t count = 0, held = 0;
    ILAP_EACH (r, c) {
        level next = {r, r, pool(r, counts)};
        if (r->is_overloaded) {
            next.strain.base = fmax(next.strain.base, 1);
            next.strain.amount = fmax(next.strain.amount, OVERLOADED_STRAIN * next.strain.base);
        }
        if (!(next.strain.base > 0)) continue;
        for (; count && strain_of(&levels[count - 1]) > strain_of(&next); count--) {
            const level *lower = &levels[count - 1];
            next = (level){
                lower->least,
                next.most,
                {lower->strain.amount + next.strain.amount, lower->strain.base + next.strain.base}};
        }
        levels[count++] = next;
    }
    while (held < count && strain_of(&levels[held]) <= 1) held++;
    bracket b = {held ? levels[held - 1].most->rate_per_s : 0,
                 held < count ? levels[held].least->rate_per_s : INFINITY};
    b.crossing_per_s = b.held_per_s;
    if (held < count) {
        double below = held ? log1p(strain_of(&levels[held - 1])) : 0,
               above = log1p(strain_of(&levels[held]));
        double from_per_s = held ? felt_rate(levels[held - 1].most, counts) : 0,
               to_per_s = felt_rate(levels[held].least, counts);
        b.crossing_per_s = from_per_s + (to_per_s - from_per_s) * (M_LN2 - below) / (above - below);
    }
    /* A limit on what no request has, such as a first token, decides nothing. */
    if (!count) b.crossing_per_s = b.held_per_s = INFINITY;
    ilap_arena_free(&arena);
    return b;
}

/* That of the limit which is passed first. */
static bracket find_bracket(const tally *t, const double *counts) {
    bracket first = {INFINITY, INFINITY, INFINITY};
    ILAP_EACH (c, &t->curves) {
        bracket own = find_crossing(c, counts);
        first = (bracket){fmin(first.held_per_s, own.held_per_s),
                          fmin(first.broken_per_s, own.broken_per_s),
                          fmin(first.crossing_per_s, own.crossing_per_s)};
    }
    return first;
}

static double saturation_of(const tally *t, const double *counts) {
    ilap_quotient completed = pool(&t->saturation, counts);
    return completed.amount / completed.base;
}

/* A rate above saturation can hold a loose limit for a while, and not for good. */
static double capacity_of(const tally *t, const double *counts) {
    bracket b = find_bracket(t, counts);
    /* A draw may lack the lighter rates, and then has only the line from no load at all. */
    double crossing_per_s = counts || b.held_per_s > 0 ? b.crossing_per_s : 0;
    return t->curves.count && isinf(crossing_per_s)
               ? NAN
               : fmin(crossing_per_s, saturation_of(t, counts));
}

double ilap_saturation_per_s(const ilap_throughput *throughput) {
    ilap_arena arena = {0};
    tally t = make_tally(&arena, throughput, &(ilap_limits){0});
    double saturation_per_s = saturation_of(&t, NULL);
    ilap_arena_free(&arena);
    return saturation_per_s;
}

double ilap_round_rate(double saturation_per_s, double share) {
    double rate_per_s = saturation_per_s * share,
           digits = 2 - floor(log10(rate_per_s * (share > 0.8 ? 1 : 5))),
           scale = pow(10, fabs(digits));
    return digits > 0 ? round(rate_per_s * scale) / scale : round(rate_per_s / scale) * scale;
}

double ilap_next_rate(const ilap_throughput *throughput, const ilap_limits *limits,
                      double saturation_per_s, double least_per_s, bool upper) {
    ilap_arena arena = {0};
    tally t = make_tally(&arena, throughput, limits);
    bracket b = find_bracket(&t, NULL);
    ilap_arena_free(&arena);
    int lowest = 0, held = -1, broken = RUNGS;
    for (int i = 0; i < RUNGS; i++) {
        double rate_per_s = ilap_round_rate(saturation_per_s, rungs[i]);
        if (rate_per_s < least_per_s && i < FIRST_RUNG) lowest = i + 1;
        if (rate_per_s <= b.held_per_s) held = i;
        if (rate_per_s >= b.broken_per_s && broken == RUNGS) broken = i;
    }
    held = ILAP_MAX(held, lowest - 1);
    int next = isinf(b.held_per_s) ? FIRST_RUNG
               : broken - held > 1 ? (held + broken) / 2
               : upper             ? broken
                                   : held;
    return ilap_round_rate(saturation_per_s, rungs[ILAP_MIN(ILAP_MAX(next, lowest), RUNGS - 1)]);
}

/* Among N requests, a queue cannot tell apart two rates that differ by less than about one part in
 * the root of N. Rounds that go on from each other's backlog may agree more closely than that. */
static double unseen_error(const tally *t) {
    double requests = 0;
    if (!t->curves.count) return 0;
    ILAP_EACH (r, t->curves.items)
        ILAP_EACH (one, &r->readings) requests += one->arrivals.amount;
    return 1 / sqrt(requests);
}

/* The bootstrap, over rounds: half the interval of the log of a capacity, or of a paired ratio. */
static double half_width(const tally *top, const tally *bottom, double confidence) {
    ilap_arena arena = {0};
    size_t rounds = ILAP_MAX(top->rounds, bottom ? bottom->rounds : 0);
    ilap_random random = ilap_random_stream(0, "capacity");
    ilap_numbers logs = {0};
    for (int i = 0; i < RESAMPLINGS && rounds >= FEWEST_ROUNDS; i++) {
        double *counts = ILAP_NEW(&arena, double, rounds);
        for (size_t drawn = 0; drawn < rounds; drawn++)
            counts[ilap_random_below(&random, rounds)]++;
        double ratio = capacity_of(top, counts) / (bottom ? capacity_of(bottom, counts) : 1);
        if (isfinite(log(ratio))) ILAP_PUSH(&arena, &logs, log(ratio));
    }
    double half =
        (double)logs.count < RESAMPLINGS * confidence
            ? NAN
            : ilap_student_critical(confidence, rounds - 1) *
                  hypot((top->has_tail ? TAIL_ALLOWANCE : 1) * ilap_stddev(logs.items, logs.count) *
                            sqrt((double)rounds / (double)(rounds - 1)),
                        hypot(unseen_error(top), bottom ? unseen_error(bottom) : 0));
    ilap_arena_free(&arena);
    return half;
}

ilap_estimate ilap_estimate_capacity(const ilap_throughput *throughput, const ilap_limits *limits,
                                     double confidence) {
    ilap_arena arena = {0};
    tally t = make_tally(&arena, throughput, limits),
          saturation = {.saturation = t.saturation, .rounds = t.rounds};
    double value = capacity_of(&t, NULL), half = half_width(&t, NULL, confidence);
    ilap_estimate capacity = {isfinite(value) ? value : NAN,
                              value * exp(-half * (t.curves.count ? DOWNWARD_ALLOWANCE : 1)),
                              value * exp(half)};
    double most_per_s = saturation_of(&t, NULL) * exp(half_width(&saturation, NULL, confidence));
    if (t.curves.count &&
        (capacity.high > most_per_s || isinf(find_bracket(&t, NULL).broken_per_s)))
        capacity.high = most_per_s;
    ilap_arena_free(&arena);
    return ilap_with_value(capacity, capacity.value);
}

ilap_estimate ilap_compare_capacities(const ilap_throughput *top, const ilap_throughput *bottom,
                                      const ilap_limits *limits, double confidence) {
    ilap_arena arena = {0};
    tally own = make_tally(&arena, top, limits), theirs = make_tally(&arena, bottom, limits);
    double ratio = capacity_of(&own, NULL) / capacity_of(&theirs, NULL),
           half = half_width(&own, &theirs, confidence);
    ilap_arena_free(&arena);
    return isfinite(log(ratio)) ? (ilap_estimate){ratio, ratio * exp(-half), ratio * exp(half)}
                                : ILAP_NO_ESTIMATE;
}
