/* `inferlap dispatch`: what one graph node costs on a ggml device. */
#include <math.h>
#include <strings.h>

#include "core/base/text.h"
#include "engines/ggml/engine.h"
#include "experiments/dispatch/figures.h"
#include "experiments/dispatch/view.h"
#include "measuring/job/experiment.h"
#include "measuring/runner/probe.h"
#include "plan/backend.h"
#include "plan/ranges.h"
#include "plan/variant_settings.h"

enum { USUAL_STEPS = 1024, MOST_STEPS = 100000, MOST_LENGTHS = 64 };

static const ilap_setting ops_setting = ILAP_SETTING(
    "ops", "LENGTHS", "a list or range of chain lengths, in steps of two nodes",
    .default_text = "16-4096*2", .traits = ILAP_REPEATS | ILAP_UNRECORDED, .engine = &ilap_ggml);
static const ilap_setting *const setting_list[] = {
    &ops_setting,
    ILAP_LISTED("size", "N", "the side of the matrices", .default_text = "8",
                ILAP_BETWEEN(ILAP_VALUE_INTEGER, 1, 8192),
                .traits = ILAP_PER_VARIANT | ILAP_SWEEPS | ILAP_SETS_WORK, .engine = &ilap_ggml),
    NULL};
static const ilap_setting_group settings_group = {"Dispatch", ILAP_SECTION_EXPERIMENTS,
                                                  setting_list};

typedef struct {
    ilap_numbers steps; /* the lengths; variants are compared at the first */
    ilap_strings
        skipped; /* why each device that was not named, and cannot run the graph, is left out */
} dispatch_plan;

static bool read_lengths(ilap_arena *arena, const ilap_assignments *settings, ilap_numbers *steps,
                         ilap_error *error) {
    const ilap_assignment *given = ilap_lookup(settings, &ops_setting);
    ilap_strings texts = {0};
    if (!ilap_expand_integers(arena, ilap_join(arena, &given->sweep, ","), &texts, error))
        return false;
    if (texts.count > MOST_LENGTHS)
        return ILAP_FAIL(error, "it takes at most %d lengths", MOST_LENGTHS);
    ILAP_EACH (text, &texts) {
        int64_t length;
        bool is_new = true;
        if (!ilap_parse_integer(*text, &length, error)) return false;
        if (length < 1 || length > MOST_STEPS)
            return ILAP_FAIL(error, "%s is not between 1 and %d", *text, MOST_STEPS);
        ILAP_EACH (known, steps) is_new &= *known != (double)length;
        if (is_new) ILAP_PUSH(arena, steps, (double)length);
    }
    ILAP_EACH (length, steps) {
        double first = steps->items[0];
        if (fabs(log(*length / USUAL_STEPS)) < fabs(log(first / USUAL_STEPS)))
            steps->items[0] = *length, *length = first;
    }
    return true;
}

static bool find_usable_devices(ilap_arena *arena, const ilap_assignments *settings,
                                const char *scratch, dispatch_plan *dispatch, ilap_strings *devices,
                                ilap_error *error) {
    ilap_backend backend = {
        .engine = &ilap_ggml,
        .library.path = ilap_find_library(arena, ilap_ggml.library,
                                          ilap_text_of(settings, &ilap_runtime_setting), error)};
    ilap_facts facts;
    if (!backend.library.path || !ilap_prepare_backend(arena, &backend, scratch, error))
        return false;
    if (!ilap_probe(arena, &backend, settings, NULL, (ilap_worker_observer){0}, &facts, error))
        return ILAP_CONTEXT(error, "%s", backend.library.path);
    /* The CPU goes first, to be the baseline. */
    for (int pass = 0; pass < 2; pass++)
        ILAP_EACH (fact, &facts) {
            if (fact->kind != ILAP_FACT_DEVICE || ilap_equal(fact->key, "CPU") != (pass == 0))
                continue;
            const char *obstacle = ilap_find_fact(&facts, ILAP_FACT_NOTE, fact->key);
            ilap_push_unique(arena, obstacle ? &dispatch->skipped : devices,
                             obstacle ? obstacle : fact->key);
        }
    return true;
}

static bool add_device(ilap_arena *arena, ilap_arguments *arguments,
                       const ilap_variant_argument *given, const ilap_assignment *threads,
                       const char *device, ilap_error *error) {
    ilap_variant_argument variant = {.model = device, .engine = &ilap_ggml};
    ILAP_EACH (own, &given->own)
        if (own->setting != &ilap_device_setting) ILAP_PUSH(arena, &variant.own, *own);
    if (!ilap_assign(arena, &variant.own, &ilap_device_setting, ILAP_FROM_VARIANT, "--device",
                     device, error))
        return false;
    /* A sweep over threads is the CPU's alone. */
    if (threads && strcasecmp(device, "CPU") != 0) {
        ilap_assignment first = *threads;
        ilap_choose(&first, 0);
        first.source = ILAP_FROM_DEFAULT;
        ilap_override(arena, &variant.own, &first);
    }
    ILAP_PUSH(arena, &arguments->variants, variant);
    return true;
}

/* Rewrites the arguments as one variant for each device: those named, or else all that can run the
 * graph, which takes a probe of each build. */
static bool adjust(ilap_arena *arena, ilap_arguments *arguments, ilap_job *job, ilap_error *error) {
    ilap_arguments typed = *arguments;
    dispatch_plan *dispatch = job->own = ILAP_NEW(arena, dispatch_plan, 1);
    if (!read_lengths(arena, &typed.settings, &dispatch->steps, error))
        return ILAP_CONTEXT(error, "--ops");
    if (!typed.variants.count) ILAP_PUSH(arena, &typed.variants, {.model = ""});
    arguments->variants.items = NULL;
    arguments->variants.count = arguments->variants.capacity = 0;
    ILAP_EACH (given, &typed.variants) {
        ilap_assignments merged = {0};
        ILAP_EACH (shared, &typed.settings) ILAP_PUSH(arena, &merged, *shared);
        ILAP_EACH (own, &given->own) ilap_override(arena, &merged, own);
        ilap_strings devices = *given->model ? ilap_split(arena, given->model, ',')
                                             : ilap_lookup(&merged, &ilap_device_setting)->sweep;
        if (ilap_contains(&devices, "auto")) {
            devices = (ilap_strings){0};
            if (!find_usable_devices(arena, &merged, job->scratch, dispatch, &devices, error))
                return false;
        }
        ILAP_EACH (device, &devices)
            if (!add_device(arena, arguments, given, ilap_lookup(&merged, &ilap_threads_setting),
                            *device, error))
                return false;
    }
    return true;
}

static void set_up(ilap_runner *runner, const ilap_job *job) {
    const dispatch_plan *dispatch = job->own;
    ILAP_EACH (contender, &runner->contenders)
        ILAP_EACH (steps, &dispatch->steps)
            ILAP_PUSH(runner->arena, &contender->workloads, {.size = *steps});
}

static void analyse(ilap_result *result, const ilap_runner *runner, const ilap_job *job) {
    (void)runner;
    ilap_add_dispatch_figures(result);
    result->skipped = ((const dispatch_plan *)job->own)->skipped;
    if (!result->skipped.items) ILAP_START_LIST(result->arena, &result->skipped);
}

const ilap_experiment ilap_dispatch_experiment = {
    .kind = {"dispatch", &ilap_dispatch_view, &ilap_dispatch_fields, ilap_list_lengths,
             .has_only_points = true},
    .usage = {"[DEVICE...]",
              "what one graph node costs on a ggml device",
              {"dispatch", "dispatch CPU CUDA0 --runtime llama.cpp/build"},
              {{"runtime", "the build of ggml or llama.cpp"},
               {"ops", "the lengths of the graphs"},
               {"time", "the most time to take, such as 2min"},
               {"html", "one page, with plots"},
               {"verbose", "show every figure"}}},
    .settings = &settings_group,
    .has_own_operands = true,
    .adjust = adjust,
    .set_up = set_up,
    .analyse = analyse};
