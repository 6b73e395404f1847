#include "experiments/throughput/plan.h"

#include <math.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "experiments/throughput/capacity.h"
#include "experiments/throughput/evidence.h"
#include "measuring/protocol/protocol.h"
#include "plan/command_settings.h"
#include "plan/language.h"
#include "plan/variant_settings.h"

/* A mean wait at 60% load takes some thousand requests to come within 10%. */
#define LEAST_BUDGET_NS (20 * ILAP_S)
#define BUDGET_PER_POINT_NS (8 * ILAP_S)
#define CURVE_BUDGET_NS (30 * ILAP_S)
#define SEARCH_BUDGET_NS (40 * ILAP_S)
/* A slow model gets time for this many calls a point, up to the longest budget. */
#define CALLS_PER_POINT 30
#define LONGEST_BUDGET_NS (180 * ILAP_S)
enum { POINTS_IN_CURVE = 7, MOST_POINTS = 64, STREAMS_TO_A_SERVER = 1000 };

#define OWN .experiment = "throughput"
static const ilap_setting rate_setting =
    ILAP_SETTING("rate", "PER_S",
                 "requests a second, which arrive whether or not the model keeps up; a list makes "
                 "a curve (default: search for the capacity under --limit, or else draw a curve)",
                 ILAP_BETWEEN(ILAP_VALUE_REAL, 0.001, 1e7), .traits = ILAP_SWEEPS, OWN);
static const ilap_setting concurrency_setting = ILAP_SETTING(
    "concurrency", "N",
    "clients that each wait for an answer and then send again; a list makes a curve",
    ILAP_BETWEEN(ILAP_VALUE_INTEGER, 1, ILAP_MOST_STREAMS), .traits = ILAP_SWEEPS, OWN);
static const ilap_setting arrivals_setting = ILAP_SETTING(
    "arrivals", "poisson|constant",
    "at random, as from many users, or at even steps, as from a camera (default: poisson)",
    .type = ILAP_VALUE_CHOICE, .choices = "poisson|constant", OWN);

static const ilap_setting *const setting_list[] = {&rate_setting, &concurrency_setting,
                                                   &arrivals_setting, &ilap_streams_setting, NULL};
const ilap_setting_group ilap_throughput_settings = {"Throughput", ILAP_SECTION_EXPERIMENTS,
                                                     setting_list};

bool ilap_adjust_for_load(ilap_arena *arena, ilap_arguments *arguments, ilap_job *job,
                          ilap_error *error) {
    job->own = ILAP_NEW(arena, ilap_load_plan, 1);
    return ilap_set_default(arena, &arguments->settings, &ilap_joined_setting, "true", error) &&
           ilap_set_default(arena, &arguments->settings, &arrivals_setting, "poisson", error);
}

static bool add_points(ilap_arena *arena, const ilap_assignments *settings,
                       const ilap_setting *setting, ilap_throughput *given, ilap_error *error) {
    const ilap_assignment *listed = ilap_lookup(settings, setting);
    for (size_t i = 0; listed && i < listed->sweep.count; i++) {
        ilap_assignment one = *listed;
        ilap_choose(&one, i);
        ilap_point_at(arena, given, setting == &rate_setting ? one.number : 0,
                      setting == &rate_setting ? 0 : one.number);
        if (given->points.count > MOST_POINTS)
            return ILAP_FAIL(error, "%s: that makes more than %d points, which is the limit",
                             listed->origin, MOST_POINTS);
    }
    return true;
}

static bool check_limit(ilap_arena *arena, const ilap_load_plan *plan, const ilap_limit *limit,
                        ilap_error *error) {
    const ilap_measure *measure = &limit->measure;
    if (limit->kind != ILAP_RELATIVE || plan->kind == ILAP_GIVEN_POINTS ||
        !ilap_is_of_points(measure) || ilap_is_a_rate(measure))
        return true;
    ilap_error_set(error, "--limit %s compares variants at one load, and none is given",
                   ilap_format(arena, "%s=%s", measure->name, limit->text));
    return ILAP_HINT(error, "Add --rate or --concurrency. To hold the capacity to a change, use "
                            "--limit requests_per_second=-5%%.");
}

static bool check_asked(ilap_arena *arena, const ilap_job *job, ilap_error *error) {
    ILAP_EACH (limit, &job->asked.limits)
        if (!check_limit(arena, job->own, limit, error)) return false;
    ILAP_EACH (measure, &job->asked.measures) {
        if (measure->observed != ILAP_PER_AUDIO) continue;
        ilap_error_set(error, "%s is of one call at a time", measure->name);
        return ILAP_HINT(error, "Use 'inferlap run'.");
    }
    return true;
}

static bool settle_streams(ilap_arena *arena, const ilap_load_plan *plan, ilap_variant *variant,
                           ilap_error *error) {
    bool is_remote = variant->traits & ILAP_IS_REMOTE;
    double streams = is_remote ? STREAMS_TO_A_SERVER : 1;
    ILAP_EACH (point, &plan->points)
        if (is_remote) streams = fmax(streams, point->concurrency);
    return ilap_set_default(arena, &variant->settings, &ilap_streams_setting,
                            ilap_format(arena, "%.0f", streams), error);
}

double ilap_usual_budget_ns(const ilap_load_plan *plan, double alone_ns) {
    double slow_ns =
        plan->kind == ILAP_GIVEN_POINTS ? 0 : POINTS_IN_CURVE * CALLS_PER_POINT * alone_ns;
    ILAP_EACH (point, &plan->points)
        slow_ns +=
            CALLS_PER_POINT * (point->rate_per_s > 0 ? fmax(alone_ns, ILAP_S / point->rate_per_s)
                                                     : alone_ns * fmax(point->concurrency / 4, 1));
    double usual_ns = plan->kind == ILAP_SEARCH ? SEARCH_BUDGET_NS
                      : plan->kind == ILAP_CURVE
                          ? CURVE_BUDGET_NS
                          : fmax(LEAST_BUDGET_NS, BUDGET_PER_POINT_NS * (double)plan->points.count);
    return fmax(usual_ns, fmin(slow_ns, LONGEST_BUDGET_NS));
}

bool ilap_plan_load(ilap_arena *arena, ilap_job *job, ilap_error *error) {
    const ilap_assignments *settings = &job->plan.settings;
    const ilap_assignment *arrivals = ilap_lookup(settings, &arrivals_setting);
    size_t count = job->plan.variants.count;
    ilap_load_plan *plan = job->own;
    ilap_throughput given = {0};
    if (!add_points(arena, settings, &rate_setting, &given, error) ||
        !add_points(arena, settings, &concurrency_setting, &given, error))
        return false;
    ILAP_EACH (limit, &job->asked.limits)
        if (ilap_is_service_limit(limit)) ILAP_PUSH(arena, &plan->limits, *limit);
    plan->points = given.points;
    plan->kind = given.points.count   ? ILAP_GIVEN_POINTS
                 : plan->limits.count ? ILAP_SEARCH
                                      : ILAP_CURVE;
    plan->is_poisson = ilap_equal(arrivals->text, "poisson");
    plan->found = ILAP_NEW(arena, ilap_throughput, count);
    if (arrivals->source == ILAP_FROM_FLAG && !arrivals->is_optional && given.points.count &&
        !ilap_lookup(settings, &rate_setting))
        ILAP_PUSH(
            arena, &job->plan.unused,
            ilap_format(
                arena,
                "%s has no effect: the clients of --concurrency send as soon as they are answered.",
                arrivals->origin));
    if (job->budget.fixed_runs > ILAP_MOST_WINDOW_REQUESTS / 2)
        return ILAP_FAIL(error, "--runs is more than %d requests in one window, which is the limit",
                         ILAP_MOST_WINDOW_REQUESTS / 2);
    ILAP_EACH (variant, &job->plan.variants)
        if (!settle_streams(arena, plan, variant, error)) return false;
    job->budget.budget_ns = job->budget.limit_ns =
        ilap_number_of(settings, &ilap_time_setting, (double)count * ilap_usual_budget_ns(plan, 0));
    return check_asked(arena, job, error);
}
