/* A simulated server with one stream, in place of a worker, and the experiment's rounds on it. */
#pragma once

#include "support.h"

#include "core/base/units.h"
#include "experiments/throughput/capacity.h"
#include "experiments/throughput/evidence.h"
#include "experiments/throughput/window.h"
#include "measures/subject.h"

typedef struct {
    double service_ns;
    double call_spread, round_spread; /* of the logs of a call's time, and of a round's speed */
    bool is_remote;                   /* so that nothing shows how busy it is */
} queue_model;

static inline double draw_around(ilap_random *random, double mean, double spread) {
    return spread > 0 ? mean * exp(spread * random_normal(random) - spread * spread / 2) : mean;
}

static inline ilap_window_log serve_model(ilap_arena *arena, const queue_model *model,
                                          double service_ns, const ilap_window_order *order,
                                          ilap_random *random) {
    const ilap_window_request *request = &order->request;
    ilap_window_log log = {0};
    uint64_t free_ns = 0;
    for (size_t i = 0; i < request->most_wanted; i++) {
        uint64_t due_ns = order->arrivals_ns ? order->arrivals_ns[i] : free_ns,
                 start_ns = ILAP_MAX(due_ns, free_ns);
        if (due_ns > request->end_ns && i >= request->fewest_wanted) break;
        free_ns = start_ns + (uint64_t)draw_around(random, service_ns, model->call_spread);
        uint64_t seen_ns = model->is_remote ? due_ns : start_ns;
        ILAP_PUSH(arena, &log.served, {due_ns, seen_ns, seen_ns, free_ns, ILAP_SUCCEEDED});
        ILAP_PUSH(arena, &log.token_ns, {0});
    }
    log.totals.wanted = log.served.count;
    return log;
}

/* One of `rounds`. A rate of 0 is the point at saturation. `arrivals` is the seed of the run's
 * arrivals. */
typedef struct {
    double rate_per_s, length_ns, service_ns;
    size_t round, rounds;
    uint64_t arrivals;
} model_window;

static inline void add_model_window(ilap_arena *arena, const queue_model *model,
                                    ilap_throughput *throughput, model_window w,
                                    ilap_random *random) {
    ilap_arena scratch = {0};
    ilap_load_point *point = ilap_point_at(arena, throughput, w.rate_per_s, w.rate_per_s == 0);
    ilap_window_plan plan = {
        w.rate_per_s,
        point->concurrency,
        true,
        w.length_ns,
        .most_requests = 50000,
        .backlog = point->windows.count
                       ? (size_t)point->windows.items[point->windows.count - 1].backlog
                       : 0,
        .streams = 1,
        .alone_ns = model->service_ns,
        .seed = ilap_random_next(&(ilap_random){w.arrivals + w.round}),
        .crowding = ilap_draw_crowding(w.arrivals, w.round, w.rounds)};
    ilap_window_order order = ilap_order_window(&scratch, &plan);
    ilap_window_log log = serve_model(&scratch, model, w.service_ns, &order, random);
    ilap_window window = ilap_read_window(arena, &plan, &order, &log, &(ilap_request_size){1});
    window.round = (double)w.round;
    ILAP_PUSH(arena, &point->windows, window);
    point->saturates = w.rate_per_s == 0;
    ilap_arena_free(&scratch);
    if (w.round + 1 == w.rounds || w.round % 4 == 3)
        point->overloaded = ilap_is_overloaded(throughput, point);
}

static inline ilap_throughput begin_model_run(const queue_model *model) {
    ilap_throughput throughput;
    ilap_clear(&ilap_throughput_form, &throughput);
    throughput.streams = model->is_remote ? 1000 : 1;
    return throughput;
}

static inline ilap_throughput run_model_at(ilap_arena *arena, const queue_model *model,
                                           double rate_per_s, double seconds, size_t rounds,
                                           ilap_random *random) {
    ilap_throughput throughput = begin_model_run(model);
    uint64_t arrivals = ilap_random_next(random);
    for (size_t round = 0; round < rounds; round++)
        add_model_window(arena, model, &throughput,
                         (model_window){rate_per_s, seconds * ILAP_S / (double)rounds,
                                        draw_around(random, model->service_ns, model->round_spread),
                                        round, rounds, arrivals},
                         random);
    return throughput;
}

static inline ilap_throughput search_model(ilap_arena *arena, const queue_model *model,
                                           const ilap_limits *limits, double seconds, size_t rounds,
                                           uint64_t arrivals, ilap_random *random) {
    ilap_throughput throughput = begin_model_run(model);
    double length_ns = seconds * ILAP_S / (double)rounds / 2.25,
           scouted_per_s =
               ILAP_S / draw_around(random, model->service_ns, 0.03 + model->round_spread);
    for (size_t round = 0; round < rounds; round++) {
        double service_ns = draw_around(random, model->service_ns, model->round_spread);
        for (size_t step = 0; step < 3; step++) {
            double rate_per_s = step == 2 ? 0
                                          : ilap_next_rate(&throughput, limits, scouted_per_s,
                                                           2 * ILAP_S / length_ns, step == 1);
            add_model_window(arena, model, &throughput,
                             (model_window){rate_per_s, step == 2 ? length_ns / 4 : length_ns,
                                            service_ns, round, rounds, arrivals + (step << 32)},
                             random);
        }
    }
    return throughput;
}

static inline ilap_limits limit_of(ilap_arena *arena, const char *measure, double bound) {
    ilap_limits limits = {0};
    ILAP_PUSH(arena, &limits, {ILAP_ABSOLUTE, .bound = bound});
    assert_true(ilap_find_measure(arena, measure, &limits.items->measure, &(ilap_error){0}));
    return limits;
}

static inline ilap_estimate figure_at_point(ilap_arena *arena, const ilap_throughput *throughput,
                                            const char *name) {
    ilap_subject subject = {.own = ilap_observe_point(arena, throughput, throughput->points.items),
                            .own_level = ILAP_CONFIDENCE};
    return ilap_take_figure(&subject, &limit_of(arena, name, 1).items->measure).estimate;
}
