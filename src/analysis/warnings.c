#include "analysis/warnings.h"

#include "analysis/samples.h"
#include "base/text.h"
#include "base/units.h"
#include "platform/cpuset.h"
#include "result/json.h"
#include "stats/stopping.h"
#include "stats/summary.h"

#include <math.h>

static double count_cpus(const char *list) {
    ilap_cpuset cpus;
    ilap_error ignored;
    return list && ilap_cpuset_parse(list, &cpus, &ignored) ? (double)ilap_cpuset_count(&cpus)
                                                            : INFINITY;
}

static double threads_of(const json_t *variant) {
    return json_number_value(ilap_effective(variant, "threads"));
}

static void check_threads(json_t *result, const json_t *variant) {
    double cpus = count_cpus(ilap_get_text(result, "host.affinity"));
    double pinned =
        count_cpus(ilap_get_text(json_array_get(ilap_get(variant, "launches"), 0), "cpus"));
    double quota = ilap_get_number(result, "host.cpu_quota"),
           usable = fmin(fmin(cpus, pinned), quota);
    if (threads_of(variant) <= fmax(usable, 1)) return;
    const char *limit = usable == quota    ? "the control group's CPU quota allows"
                        : usable == pinned ? "--cpus allows"
                        : cpus < ilap_get_number(result, "host.logical_cpus")
                            ? "this process's CPU affinity allows"
                            : "this machine has";
    ilap_warn(
        result, "too_many_threads",
        "%s runs %.0f threads, but %s %.3g CPU%s, so they wait for each other. Use --threads %.0f.",
        ilap_get_text(variant, "name"), threads_of(variant), limit, usable, usable == 1 ? "" : "s",
        fmax(floor(usable), 1));
}

/* On a large machine, a little other work matters only if it needs the same CPUs. */
static void check_other_load(json_t *result) {
    double load = ilap_get_number(result, "sampling.other_load_cpus"), threads = 0;
    double cpus = count_cpus(ilap_get_text(result, "host.affinity"));
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        if (ilap_variant_is_ok(variant)) threads = fmax(threads, threads_of(variant));
    if (threads > 0 && load >= 0.25 && (load + threads > cpus || load >= cpus / 4))
        ilap_warn(
            result, "other_load",
            "other work kept %.1f of the %.0f usable CPUs busy, which slows calls and can change "
            "a speedup. Stop that work, or keep away from it with --cpus and fewer --threads.",
            load, cpus);
}

static void check_settling(ilap_arena *arena, json_t *result, const json_t *variant) {
    const char *name = ilap_get_text(variant, "name");
    ilap_series series = ilap_read_series(arena, variant);
    ilap_estimate drift = ilap_series_drift(&series, 0.99);
    ilap_verdict verdict =
        series.count > 1 ? ilap_judge(drift, 0.04) : ilap_judge_one_launch(drift, 0);
    size_t cut_short = 0;
    ILAP_EACH_JSON (launch, ilap_get(variant, "launches"))
        cut_short += json_is_true(ilap_get(launch, "warmup_cut_short"));
    ilap_numbers calls = ilap_read_launch_field(arena, variant, "warmup_calls");
    double warmup = calls.count ? ilap_median(calls.items, calls.count) : 0;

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
    else if (cut_short && ilap_effective(result, "warmup"))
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
static void check_growth(ilap_arena *arena, json_t *result, const json_t *variant) {
    ilap_numbers bytes = ilap_read_launch_field(arena, variant, "growth.bytes"),
                 calls = ilap_read_launch_field(arena, variant, "growth.calls");
    bool leaks = bytes.count;
    ILAP_EACH (gained, &bytes) leaks &= *gained >= (bytes.count > 1 ? 0x1p22 : 0x1p25);
    if (!leaks) return;
    double per_call = ilap_mean(bytes.items, bytes.count) / ilap_mean(calls.items, calls.count);
    ilap_warn(result, "memory_grows",
              "%s gains %s of memory with each call, so its peak depends on how long a launch "
              "lasts. Look for a leak, or a cache with no bound.",
              ilap_get_text(variant, "name"), ilap_format_size(arena, per_call));
}

static void check_launches(ilap_arena *arena, json_t *result) {
    double launches = ilap_get_number(result, "sampling.launches"),
           launch_ns = ilap_get_number(result, "sampling.launch_ns");
    double asked = json_number_value(ilap_effective(result, "launches"));
    bool compares = false, interrupted = ilap_is(result, "sampling.stopped_by", "interrupt");
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        compares |= ilap_get(variant, "speedup") != NULL;
    bool out_of_time = ilap_is(result, "sampling.stopped_by", "time");
    if (launches > 1)
        launch_ns =
            fmax(launch_ns, ilap_get_number(result, "sampling.elapsed_ns") / launches / 1.1);
    double needed_s = ceil(1.2 * ILAP_FEWEST_LAUNCHES * launch_ns / ILAP_S);
    const char *remedy =
        interrupted ? ""
        : asked > 0 && !out_of_time
            ? ilap_format(arena, " Use at least %d launches.", ILAP_FEWEST_LAUNCHES)
        : isnan(needed_s) || needed_s * ILAP_S <= ilap_get_number(result, "sampling.budget_ns")
            ? " Raise --time."
            : ilap_format(arena, " --time %.0fs would allow %d.", needed_s, ILAP_FEWEST_LAUNCHES);
    if (out_of_time && launches < asked)
        ilap_warn(result, "cut_short",
                  "--time ran out after %.0f of the %.0f launches. Raise it, or leave it out.",
                  launches, asked);
    if (interrupted)
        ilap_warn(result, "interrupted", "interrupted: this is what was measured up to then.");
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
    if (ilap_get(result, "sampling.exclusive_for_memory"))
        ilap_warn(result, "exclusive",
                  "the variants would not fit in memory together, so they ran one at a time, which "
                  "widens the "
                  "intervals. --no-exclusive keeps them all loaded.");
}

/* The build reports its CPU code's extensions by ggml's names. */
static void check_vectors(ilap_arena *arena, json_t *result, const json_t *variant) {
    static const char *const extensions[][2] = {
        {"avx2", "AVX2"}, {"avx512f", "AVX512"}, {"asimddp", "DOTPROD"}, {"i8mm", "MATMUL_INT8"}};
    const char *features = ilap_get_text(variant, "notes.cpu_features");
    bool uses_cpu = false;
    ILAP_EACH_JSON (part, ilap_get(variant, "placement"))
        uses_cpu |= ilap_is(part, "device", "cpu");
    if (!features || !uses_cpu) return;
    ilap_strings built = ilap_split(arena, features, ' '), lacking = {0};
    for (size_t i = 0; i < ILAP_COUNT(extensions); i++)
        ILAP_EACH_JSON (feature, ilap_get(result, "host.features"))
            if (ilap_equal(json_string_value(feature), extensions[i][0]) &&
                !ilap_contains(&built, extensions[i][1]))
                ILAP_PUSH(arena, &lacking, extensions[i][1]);
    if (lacking.count)
        ilap_warn(result, "missing_vectors",
                  "%s %s was built without %s, which this CPU has, so it may be much slower than "
                  "it need be. Build it here with -DGGML_NATIVE=ON.",
                  ilap_get_text(variant, "runtime.name"), ilap_get_text(variant, "runtime.version"),
                  ilap_join(arena, &lacking, " and "));
}

static void check_fixed_runs(json_t *result, const json_t *variant) {
    double runs = json_number_value(ilap_effective(result, "runs"));
    double made = ilap_get_number(variant, "latency_ns.count");
    double launches = (double)json_array_size(ilap_get(variant, "launches"));
    if (ilap_is(result, "sampling.stopped_by", "samples") &&
        (made < runs * launches ||
         launches < json_number_value(ilap_effective(result, "launches"))))
        ilap_warn(
            result, "cut_short",
            "the run reached the limit on samples, in which tokens and phases count too, before "
            "it had made all its calls. Lower --runs or --launches.");
    else if (made < runs * launches && !ilap_is(result, "sampling.stopped_by", "interrupt"))
        ilap_warn(
            result, "cut_short",
            "--time ran out when %s had made %.0f of its %.0f calls. Raise it, or leave it out.",
            ilap_get_text(variant, "name"), made, runs * launches);
}

void ilap_add_warnings(json_t *result) {
    ilap_arena arena = {0};
    bool any_ok = false;
    check_other_load(result);
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        if (!ilap_variant_is_ok(variant)) continue;
        any_ok = true;
        check_threads(result, variant);
        check_settling(&arena, result, variant);
        check_growth(&arena, result, variant);
        check_vectors(&arena, result, variant);
        if (!ilap_get(variant, "idle")) check_fixed_runs(result, variant);
    }
    if (any_ok) check_launches(&arena, result);
    ilap_arena_free(&arena);
}
