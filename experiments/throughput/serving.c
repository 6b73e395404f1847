#include "experiments/throughput/serving.h"

#include <math.h>

#include "core/base/units.h"
#include "core/platform/suspend.h"
#include "core/stats/summary.h"
#include "experiments/throughput/evidence.h"
#include "measures/samples.h"
#include "measuring/runner/calls.h"
#include "measuring/runner/lifecycle.h"
#include "plan/command_settings.h"
#include "plan/language.h"
#include "plan/variant_settings.h"

#define ALONE_NS (60 * ILAP_MS)
#define WARMING_STREAMS_NS (50 * ILAP_MS)
/* A variant that answers none of the requests in this time has failed. */
#define RECOVERY_NS (2 * ILAP_S)
#define SCOUTING_WINDOW_NS (200 * ILAP_MS)
/* Twice the clients must bring this much more, or the server is taken to be saturated. */
#define LEAST_GAIN 1.08
enum {
    MOST_ROUGH_REQUESTS = 20000,
    FEWEST_ALONE_CALLS = 3,
    MOST_ALONE_CALLS = 1000,
    STEPS_WITHOUT_GAIN = 2
};

static const ilap_assignments *settings_of(const ilap_serving *s) {
    return &s->contender->feed->variant->settings;
}

double ilap_typical_alone_ns(const ilap_serving *s) {
    return s->alone_ns.count ? ilap_median_of(&s->alone_ns) : s->contender->call_ns;
}

ilap_window_plan ilap_begin_window_plan(const ilap_serving *s) {
    const ilap_assignment *timeout = ilap_lookup(settings_of(s), &ilap_timeout_setting);
    return (ilap_window_plan){.streams = (size_t)s->found->streams,
                              .is_remote = s->is_remote,
                              .alone_ns = ilap_typical_alone_ns(s),
                              /* The adapter then ends a request itself, a moment earlier. */
                              .patience_ns = timeout->source == ILAP_FROM_DEFAULT
                                                 ? 0
                                                 : timeout->number + ILAP_HEARTBEAT_NS};
}

/* A server's tokens are only those that it counts itself. */
static const ilap_request_size *size_inputs(ilap_arena *arena, const ilap_serving *s,
                                            const ilap_call_list *inputs) {
    const ilap_feed *feed = s->contender->feed;
    ilap_request_size *sizes = ILAP_NEW(arena, ilap_request_size, inputs->count + 1),
                      usual = {ilap_count_items(feed)};
    if (!s->is_remote) {
        usual.prompt_tokens = ilap_number_of(settings_of(s), &ilap_n_prompt_setting, 0);
        usual.generated_tokens = ilap_number_of(settings_of(s), &ilap_n_gen_setting, 0);
    }
    sizes[0] = usual;
    ILAP_EACH (call, inputs) {
        const ilap_call_facts *facts = &feed->traffic->facts[*call];
        sizes[ILAP_INDEX(call, inputs)] =
            (ilap_request_size){facts->items, facts->tokens, usual.generated_tokens};
    }
    return sizes;
}

typedef struct {
    ilap_window window;
    bool was_suspended;
    bool ended_badly; /* its last wanted request failed, or some were cut off */
} outcome;

/* What the outcome holds is put in `arena`. */
static bool serve(ilap_serving *s, ilap_arena *arena, const ilap_window_plan *plan, outcome *out) {
    ilap_arena scratch = {0};
    ilap_window_order order = ilap_order_window(&scratch, plan);
    ilap_call_list inputs;
    ilap_reply reply;
    order.position = (size_t)(plan->seed % INT32_MAX);
    bool sound = ilap_serve_window(s->contender, &scratch, &order, &inputs, &reply);
    if (sound) {
        const ilap_window_log *log = &reply.window;
        *out =
            (outcome){ilap_read_window(arena, plan, &order, log, size_inputs(&scratch, s, &inputs)),
                      reply.was_suspended};
        out->ended_badly = out->window.given_up ||
                           (log->totals.wanted &&
                            log->served.items[log->totals.wanted - 1].outcome != ILAP_SUCCEEDED);
        ILAP_EACH (request, &log->served)
            if (inputs.count && !plan->is_rough && request->outcome == ILAP_SUCCEEDED)
                s->met[inputs.items[request->input]] = true;
    }
    ilap_arena_free(&scratch);
    return sound;
}

static ilap_window_plan plan_rough(const ilap_serving *s, double clients, double length_ns) {
    ilap_window_plan plan = ilap_begin_window_plan(s);
    plan.concurrency = clients;
    plan.length_ns = length_ns;
    plan.most_requests = MOST_ROUGH_REQUESTS;
    plan.is_rough = true;
    plan.seed = ilap_random_next(&s->runner->random);
    return plan;
}

/* Sends one request at a time until one succeeds. That also waits for a server to work off what was
 * abandoned. */
static bool await_recovery(ilap_serving *s) {
    ilap_arena arena = {0};
    ilap_error error;
    outcome out = {0};
    bool sound = true;
    for (uint64_t start = ilap_awake_ns(); sound && out.window.completed == 0;) {
        ilap_window_plan plan = plan_rough(s, 1, ILAP_HEARTBEAT_NS / 2.0);
        if (ilap_since_ns(start) > RECOVERY_NS && out.window.failures.count) {
            ilap_error_set(&error, "it stopped serving under load: %s",
                           out.window.failures.items->cause);
            sound = ilap_fail_contender(s->contender, &error);
        } else {
            sound = serve(s, &arena, &plan, &out);
        }
    }
    ilap_arena_free(&arena);
    return sound;
}

/* Its rate of completions; NaN if the variant failed. */
static double serve_roughly(ilap_serving *s, double clients, double length_ns,
                            double *failed_share) {
    ilap_arena arena = {0};
    ilap_window_plan plan = plan_rough(s, clients, length_ns);
    outcome out;
    bool sound = serve(s, &arena, &plan, &out);
    double rate_per_s = sound ? out.window.completed / out.window.span_ns * ILAP_S : NAN;
    if (sound)
        *failed_share = ilap_count_failures(&out.window.failures) / fmax(out.window.completed, 1);
    ilap_arena_free(&arena);
    return sound && (!out.ended_badly || await_recovery(s)) ? rate_per_s : NAN;
}

bool ilap_launch_serving(ilap_serving *s, size_t position) {
    ilap_contender *contender = s->contender;
    ilap_launch_options options = ilap_usual_options(contender);
    double failed_share;
    options.start_position = position;
    ilap_runner_announce(s->runner, "loading", contender);
    if (!ilap_begin_launch(contender, &options, &s->runner->budget)) return false;
    size_t calls =
        (size_t)fmin(fmax(ALONE_NS / contender->call_ns,
                          contender->call_ns < ILAP_SLOW_CALL_NS ? FEWEST_ALONE_CALLS : 1),
                     MOST_ALONE_CALLS);
    const ilap_block *block =
        ilap_time_steady_block(contender, calls, 0, FEWEST_ALONE_CALLS * ILAP_SLOW_CALL_NS);
    if (block)
        ILAP_PUSH(contender->arena, &s->alone_ns,
                  ilap_mean(block->samples_ns.items, block->samples_ns.count));
    if (s->is_remote) s->found->alone_ns = round(ilap_typical_alone_ns(s));
    bool has_more_streams = !s->is_remote && s->found->streams > 1;
    return ilap_is_loaded(contender) &&
           (!has_more_streams ||
            !isnan(serve_roughly(s, s->found->streams, WARMING_STREAMS_NS, &failed_share)));
}

static size_t count_numbers(const ilap_window *window) {
    size_t count = window->samples_ns.count + window->queue_ns.count + window->late_ns.count;
    ILAP_EACH (request, &window->token_ns) count += request->count;
    return count;
}

bool ilap_measure_window(ilap_serving *s, ilap_window_plan *plan, size_t round) {
    ilap_arena *arena = s->contender->arena;
    const ilap_load_point *known = ilap_find_point(s->found, plan->rate_per_s, plan->concurrency);
    const ilap_window *last =
        known && known->windows.count ? &known->windows.items[known->windows.count - 1] : NULL;
    double start_ns = floor(ilap_since_ns(s->runner->start_ns));
    outcome out;
    plan->backlog = last && !last->given_up ? (size_t)last->backlog : 0;
    if (!serve(s, arena, plan, &out)) return false;
    bool sound = !out.ended_badly || await_recovery(s);
    if (out.was_suspended) return sound;
    /* Then it was no queue that grew, but a server that had gone. */
    if (out.window.given_up && s->contender->record->error) {
        out.window.given_up = false;
        ilap_add_failures(arena, &out.window.failures, "no answer", out.window.backlog);
    }
    out.window.round = (double)round;
    out.window.start_ns = start_ns;
    ilap_load_point *point = ilap_point_at(arena, s->found, plan->rate_per_s, plan->concurrency);
    ILAP_PUSH(arena, &point->windows, out.window);
    point->overloaded = ilap_is_overloaded(s->found, point);
    s->contender->samples += count_numbers(&out.window);
    return sound;
}

/* A server that batches may gain nothing from one doubling, and much from the next. In process, a
 * client for each stream is all that it takes. */
bool ilap_scout_saturation(ilap_serving *s, double allowed_ns, double *clients,
                           double *rate_per_s) {
    uint64_t start = ilap_awake_ns();
    double most = s->found->streams, failed_share = 0, failed_alone = 0;
    ilap_runner_announce(s->runner, "finding the saturation of", s->contender);
    *rate_per_s = 0;
    *clients = s->is_remote ? 1 : most;
    for (size_t tried = (size_t)*clients, without_gain = 0;;
         tried = ILAP_MIN(2 * tried, (size_t)most)) {
        uint64_t began = ilap_awake_ns();
        double own_per_s = serve_roughly(
            s, (double)tried, fmin(SCOUTING_WINDOW_NS * (s->is_remote ? 1 : 2), allowed_ns / 4),
            &failed_share);
        if (isnan(own_per_s)) return false;
        if (tried == 1) failed_alone = failed_share;
        without_gain = own_per_s > LEAST_GAIN * *rate_per_s ? 0 : without_gain + 1;
        /* One step past the last gain leaves a margin, where that is cheap and brings no failures.
         */
        bool is_margin = without_gain == 1 && ilap_typical_alone_ns(s) < ILAP_SLOW_CALL_NS &&
                         failed_share <= failed_alone && LEAST_GAIN * own_per_s > *rate_per_s;
        if (!without_gain || is_margin) *clients = (double)tried;
        *rate_per_s = fmax(*rate_per_s, own_per_s);
        if (without_gain == STEPS_WITHOUT_GAIN || (double)tried == most ||
            (without_gain && ilap_since_ns(start) + 2 * ilap_since_ns(began) > allowed_ns) ||
            ilap_since_ns(start) > 2 * allowed_ns)
            break;
    }
    if (*rate_per_s == 0) *rate_per_s = ILAP_S / ilap_typical_alone_ns(s);
    return true;
}
