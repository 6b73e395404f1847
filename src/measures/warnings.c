#include "measures/warnings.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/cpuset.h"
#include "core/stats/stopping.h"
#include "measures/gpu_warnings.h"
#include "measures/host_warnings.h"
#include "measures/other_load.h"
#include "measures/requests.h"
#include "measures/samples.h"
#include "measures/stories.h"
#include "measures/work.h"
#include "plan/baselines.h"

/* A drift is reported only when it is this sure, and beyond half of this margin. */
#define DRIFT_CONFIDENCE 0.99
#define DRIFT_MARGIN 0.04
/* What every launch must gain to count as a leak. A lone launch has to show more. */
#define LEAK_BYTES 0x1p22
#define LONE_LEAK_BYTES 0x1p25
/* A run takes about this much longer than its launches, and a suggested --time has room to spare.
 */
#define RUN_OVERHEAD 1.1
#define TIME_TO_SPARE 1.2
/* A run has overrun its --time at this factor, and this much more. */
#define OVERRUN 1.25
#define OVERRUN_NS (500 * ILAP_MS)
/* A call that is this short, and this many times shorter than a long first call, may be a lookup.
 */
#define LOOKUP_NS (10 * ILAP_US)
#define CACHED_GAIN 1000
#define LEAST_CACHED_NS (5 * ILAP_MS)

static bool has_its_own_answer(const ilap_result *result) {
    return result->kind && result->kind->has_measure;
}

static double count_cpus(const char *list) {
    ilap_cpuset cpus;
    ilap_error ignored;
    return list && ilap_cpuset_parse(list, &cpus, &ignored) ? (double)ilap_cpuset_count(&cpus)
                                                            : INFINITY;
}

static double threads_of(const ilap_variant_result *variant) {
    return ilap_effective(&variant->settings, "threads");
}

static void check_threads(ilap_result *result, const ilap_variant_result *variant) {
    const ilap_recorded_setting *asked = ilap_find_setting(&variant->settings, "threads");
    if (asked->source != ILAP_FROM_DEFAULT && asked->requested.json && threads_of(variant) > 0 &&
        ilap_find_setting(&variant->settings, "engine_option")->requested.json &&
        threads_of(variant) != strtod(asked->requested.json, NULL))
        ilap_warn(result, "different_threads",
                  "%s was asked for --threads %s, and a call runs on %.0f.", variant->name,
                  asked->requested.json, threads_of(variant));
    double cpus = count_cpus(result->host.affinity);
    double pinned = count_cpus(variant->launches.items[0].cpus);
    double quota = result->host.cpu_quota, usable = fmin(fmin(cpus, pinned), quota);
    double streams = fmax(ilap_effective(&variant->settings, "streams"), 1);
    if (threads_of(variant) * streams <= fmax(usable, 1)) return;
    const char *limit = usable == quota                    ? "the control group's CPU quota allows"
                        : usable == pinned                 ? "--cpus allows"
                        : cpus < result->host.logical_cpus ? "this process's CPU affinity allows"
                                                           : "this machine has";
    if (streams > 1)
        ilap_warn(result, "too_many_threads",
                  "%s runs %.0f streams of %.0f thread%s, but %s %.3g CPU%s, so they wait for each "
                  "other.",
                  variant->name, streams, threads_of(variant), threads_of(variant) == 1 ? "" : "s",
                  limit, usable, usable == 1 ? "" : "s");
    else
        ilap_warn(result, "too_many_threads",
                  "%s runs %.0f threads, but %s %.3g CPU%s, so they wait for each other. Use "
                  "--threads %.0f.",
                  variant->name, threads_of(variant), limit, usable, usable == 1 ? "" : "s",
                  fmax(floor(usable), 1));
}

static void check_settling(ilap_arena *arena, ilap_result *result,
                           const ilap_variant_result *variant) {
    const char *name = variant->name;
    ilap_series series = ilap_read_series(arena, variant);
    ilap_estimate drift = ilap_series_drift(&series, DRIFT_CONFIDENCE);
    ilap_verdict verdict =
        series.count > 1 ? ilap_judge(drift, DRIFT_MARGIN) : ilap_judge_one_launch(drift, 0);
    size_t cut_short = 0;
    ilap_numbers calls = {0};
    ILAP_EACH (launch, &variant->launches) {
        cut_short += launch->warmup_cut_short;
        ILAP_PUSH(arena, &calls, launch->warmup_calls);
    }
    double warmup = ilap_median_of(&calls);

    if (verdict == ILAP_FASTER)
        ilap_warn(result, "unsettled",
                  "%s never settled: its calls get %.0f%% slower in the course of a launch. Look "
                  "for a leak, "
                  "a growing cache, or overheating; --runs sets how long a launch lasts.",
                  name, 100 * (drift.value - 1));
    else if (verdict == ILAP_SLOWER)
        ilap_warn(result, "unsettled",
                  "%s never settled: after %.0f warm-up calls, its times still fall by %.0f%% in "
                  "the course of "
                  "a launch. Try --warmup %.0f.",
                  name, warmup, 100 * (1 - drift.value), 10 * fmax(warmup, 10));
    else if (cut_short && ilap_find_setting(&result->settings, "warmup")->name)
        ilap_warn(
            result, "cut_short",
            "--time ran out before %s had made all its warm-up calls. Raise it, or leave it out.",
            name);
    else if (2 * cut_short > series.count)
        ilap_warn(result, "unsettled",
                  "%s had not been seen to settle when its time to warm up ran out, after %.0f "
                  "call%s. Raise "
                  "--time, or set --warmup.",
                  name, warmup, warmup == 1 ? "" : "s");
}

/* A runtime's pools grow now and then; a leak shows in every launch. */
static void check_growth(ilap_arena *arena, ilap_result *result,
                         const ilap_variant_result *variant) {
    double launches = 0, bytes = 0, calls = 0, least_bytes = INFINITY;
    ILAP_EACH (launch, &variant->launches) {
        if (isnan(launch->growth.bytes)) continue;
        launches++;
        bytes += launch->growth.bytes;
        calls += launch->growth.calls;
        least_bytes = fmin(least_bytes, launch->growth.bytes);
    }
    if (launches == 0 || least_bytes < (launches > 1 ? LEAK_BYTES : LONE_LEAK_BYTES)) return;
    ilap_warn(result, "memory_grows",
              "%s gains %s of memory with each call, so its peak depends on how long a launch "
              "lasts. Look for a leak, or a cache with no bound.",
              variant->name, ilap_format_size(arena, bytes / calls));
}

static void check_launches(ilap_arena *arena, ilap_result *result) {
    double launches = result->sampling.launches, launch_ns = result->sampling.launch_ns;
    double asked = ilap_effective(&result->settings, "launches");
    bool compares = false, interrupted = ilap_stopped_by(result, "interrupt");
    ILAP_EACH (variant, &result->variants) compares |= variant->speedup.baseline != NULL;
    bool out_of_time = ilap_stopped_by(result, "time");
    if (launches > 1)
        launch_ns = fmax(launch_ns, result->sampling.elapsed_ns / launches / RUN_OVERHEAD);
    double needed_s = ceil(TIME_TO_SPARE * ILAP_FEWEST_LAUNCHES * launch_ns / ILAP_S);
    const char *remedy =
        interrupted ? ""
        : asked > 0 && !out_of_time
            ? ilap_format(arena, " Use at least %d launches.", ILAP_FEWEST_LAUNCHES)
        : isnan(needed_s) || needed_s * ILAP_S <= result->sampling.budget_ns
            ? " Raise --time."
            : ilap_format(arena, " --time %.0fs would allow %d.", needed_s, ILAP_FEWEST_LAUNCHES);
    if (out_of_time && launches < asked)
        ilap_warn(result, "cut_short",
                  "--time ran out after %.0f of the %.0f launches. Raise it, or leave it out.",
                  launches, asked);
    if (interrupted)
        ilap_warn(result, "interrupted", "interrupted: this is what was measured up to then.");
    /* A new launch of a client would not have started its server again. */
    bool has_own_rounds = has_its_own_answer(result);
    ILAP_EACH (variant, &result->variants) has_own_rounds &= variant->model.address != NULL;
    if (has_own_rounds) return;
    if (launches == 1)
        ilap_warn(
            result, "one_launch",
            "there was %sone launch, so the intervals leave out the spread between launches%s.%s",
            out_of_time ? "time for only " : "",
            compares ? ilap_format(arena, ", and a difference under %.0f%% counts as unclear",
                                   100 * ILAP_LAUNCH_SPREAD)
                     : "",
            remedy);
    else if (launches > 1 && launches < ILAP_FEWEST_LAUNCHES && out_of_time && launches != asked)
        ilap_warn(result, "few_launches",
                  "there was time for only %.0f launches, so precision was given up: the intervals "
                  "hold, but are wide.%s",
                  launches, remedy);
    const char *obstacle = result->sampling.exclusive_for_memory
                               ? "the variants would not fit in memory together"
                               : result->sampling.exclusive_for_gpu;
    if (obstacle)
        ilap_warn(result, "exclusive",
                  "%s, so they ran one at a time, which widens the intervals. --no-exclusive keeps "
                  "them all loaded.",
                  obstacle);
}

static void check_overrun(ilap_result *result) {
    const ilap_recorded_setting *given = ilap_find_setting(&result->settings, "time");
    double budget_ns = result->sampling.budget_ns, elapsed_ns = result->sampling.elapsed_ns;
    bool has_lengths = false, has_windows = false;
    if (!given->name || given->source == ILAP_FROM_DEFAULT || result->sampling.launches != 1 ||
        !(elapsed_ns > OVERRUN * budget_ns + OVERRUN_NS))
        return;
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (launch, &variant->launches) {
            has_lengths |= launch->other_blocks.count > 0;
            has_windows |= launch->sensor_windows.count > 0;
        }
    ilap_warn(
        result, "over_time",
        "--time is %s, and this took %s: every variant has to load, warm up and time a call%s.",
        ilap_format_duration(result->arena, budget_ns),
        ilap_format_duration(result->arena, elapsed_ns),
        has_lengths   ? " at each length. Narrow --ops to save time"
        : has_windows ? ", and make more for its sensors"
                      : "");
}

static void check_fixed_runs(ilap_result *result, const ilap_variant_result *variant) {
    double runs = ilap_effective(&result->settings, "runs");
    double made = variant->latency_ns.count;
    double launches = (double)variant->launches.count;
    if (ilap_stopped_by(result, "samples") &&
        (made < runs * launches || launches < ilap_effective(&result->settings, "launches")))
        ilap_warn(
            result, "cut_short",
            "the run reached the limit on samples, in which tokens and phases count too, before "
            "it had made all its calls. Lower --runs or --launches.");
    else if (made < runs * launches && !ilap_stopped_by(result, "interrupt"))
        ilap_warn(
            result, "cut_short",
            "--time ran out when %s had made %.0f of its %.0f calls. Raise it, or leave it out.",
            variant->name, made, runs * launches);
}

/* For a target whose inputs are its own, so that the runner cannot try new ones. */
static void check_repeats(ilap_result *result, const ilap_variant_result *variant) {
    double median_ns = variant->latency_ns.median.value;
    if (!variant->model.target || median_ns > LOOKUP_NS ||
        !(variant->first_call_ns > fmax(CACHED_GAIN * median_ns, LEAST_CACHED_NS)))
        return;
    ILAP_EACH (warning, &result->warnings)
        if (ilap_equal(warning->code, "cached_input") &&
            ilap_starts_with(warning->message, ilap_format(result->arena, "%s: ", variant->name)))
            return;
    ilap_warn(
        result, "cached_input",
        "%s takes %s for its first call and %s for the others, as if it kept the answer. If it "
        "does, clear that cache in reset().",
        variant->name, ilap_format_duration(result->arena, variant->first_call_ns),
        ilap_format_duration(result->arena, median_ns));
}

static void check_engines(ilap_result *result, const ilap_variant_result *variant,
                          const ilap_variant_result *baseline) {
    ilap_arena *arena = result->arena;
    if (!variant->runtime.name || !baseline->runtime.name ||
        ilap_equal(variant->runtime.name, baseline->runtime.name) || variant->model.target ||
        baseline->model.target)
        return;
    const char *own = ilap_precision_of(arena, variant),
               *theirs = ilap_precision_of(arena, baseline);
    if (own && theirs && !ilap_equal(own, theirs))
        ilap_warn(result, "different_precision",
                  "%s runs in %s and %s in %s, so the speedup is not the engine's alone.",
                  variant->runtime.name, own, baseline->runtime.name, theirs);
    bool were_alike = ilap_equal(ilap_find_setting(&variant->settings, "threads")->requested.json,
                                 ilap_find_setting(&baseline->settings, "threads")->requested.json);
    if (were_alike && threads_of(variant) > 0 && threads_of(baseline) > 0 &&
        threads_of(variant) != threads_of(baseline))
        ilap_warn(result, "different_threads",
                  "%s and %s were asked for the same threads, and ran %.0f and %.0f.",
                  variant->name, baseline->name, threads_of(variant), threads_of(baseline));
}

static void check_fairness(ilap_result *result, const ilap_variant_result *variant) {
    const ilap_variant_result *baseline = ilap_find_baseline(result, variant);
    const ilap_output_check *check = &variant->output;
    if (baseline) ilap_check_work(result, variant, variant->name, baseline, baseline->name);
    if (baseline) check_engines(result, variant, baseline);
    if (baseline && baseline->sweep.argument != variant->sweep.argument &&
        ilap_count_disagreements(&variant->sweep.point, &baseline->sweep.point))
        ilap_warn(result, "different_work",
                  "%s has no counterpart at its point of the sweep, so it is held against %s.",
                  variant->name, baseline->name);
    if (variant->drift.against && !variant->model.draws_random)
        ilap_warn(result, "output_drifts",
                  "%s gives other outputs in later calls than in its first: %s. If it keeps state, "
                  "its work may change too.",
                  variant->name, variant->drift.detail);
    /* Over requests, the mean lies above the median as a matter of course. */
    bool are_the_answer = !has_its_own_answer(result);
    if (are_the_answer && !ilap_is_a_baseline(result, variant) &&
        (baseline || !variant->requests.sha256))
        ilap_warn_of_stories(result, variant->name, &variant->measures);
    check_repeats(result, variant);
    if (are_the_answer) ilap_warn_of_skew(result, variant);
    if (variant->requests.path) ilap_warn_of_kept_answers(result, variant);
    if (baseline && variant->model.draws_random &&
        !(check->against && check->verdict == ILAP_MATCH))
        ilap_warn(result, "random_outputs",
                  "%s draws random numbers, so its outputs, and perhaps its work, change from call "
                  "to call.",
                  variant->name);
    if (baseline && check->is_blank && check->verdict == ILAP_MATCH && !variant->model.target)
        ilap_warn(result, "blank_output",
                  "every output of %s and %s is 0, so that they match shows little. Give real "
                  "inputs with --input or --requests.",
                  variant->name, baseline->name);
    if (baseline && check->unchecked.count)
        ilap_warn(result, "unchecked_output",
                  "%s has no counterpart for %zu of the outputs of %s, such as '%s', so the check "
                  "leaves those out.",
                  variant->name, check->unchecked.count, baseline->name, check->unchecked.items[0]);
    if (variant->fallback.asked)
        ilap_warn(result, "fallback", "%s is not a measurement of %s: %s.", variant->name,
                  variant->fallback.asked, variant->fallback.reason);
    ILAP_EACH (output, &variant->outputs) {
        if (output->nans == 0 || variant->expect.against) continue;
        ilap_warn(result, "nan_output",
                  "the output '%s' of %s has NaN in it, so its inputs may not suit it. Give real "
                  "ones with --input or --inputs.",
                  output->name, variant->name);
        break;
    }
}

void ilap_add_warnings(ilap_result *result, bool is_steady) {
    ilap_arena arena = {0};
    bool any_ok = false;
    ILAP_EACH (variant, &result->variants)
        if (ilap_variant_is_ok(variant)) check_fairness(result, variant);
    result->sampling.disturbed_share = ilap_disturbed_share(result);
    ilap_warn_of_other_load(result, count_cpus(result->host.affinity));
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_variant_is_ok(variant)) continue;
        any_ok = true;
        check_threads(result, variant);
        check_settling(&arena, result, variant);
        check_growth(&arena, result, variant);
        ilap_warn_of_gpus(result, variant);
        if (is_steady) check_fixed_runs(result, variant);
    }
    if (any_ok) ilap_warn_of_host(result);
    if (any_ok) check_launches(&arena, result);
    if (any_ok) check_overrun(result);
    ilap_arena_free(&arena);
}
