#include "measures/gpu_warnings.h"

#include <math.h>

#include "core/base/text.h"
#include "core/stats/summary.h"

/* A reading now and then says little. */
#define NOTABLE_SHARE 0.2
#define UNSTEADY_CLOCKS 1.1
enum { HOT_WITHIN_C = 5, MOST_GPUS = 64 };

typedef struct {
    ilap_numbers clocks_mhz;
    double readings, throttled;
    const char *throttled_by;
    double hottest_c, slowdown_c;
} summary;

static summary summarise(ilap_arena *arena, const ilap_variant_result *variant, const char *gpu) {
    summary s = {.hottest_c = NAN, .slowdown_c = NAN};
    ILAP_EACH (launch, &variant->launches)
        ILAP_EACH (state, &launch->gpu_states) {
            if (!isnan(state->pause_ns) || !ilap_equal(state->gpu, gpu)) continue;
            if (state->clock_mhz > 0) ILAP_PUSH(arena, &s.clocks_mhz, state->clock_mhz);
            s.readings++;
            s.throttled += state->throttled_by != NULL;
            if (state->throttled_by && !ilap_equal(s.throttled_by, "heat"))
                s.throttled_by = state->throttled_by;
            s.hottest_c = fmax(s.hottest_c, state->temperature_c);
            s.slowdown_c = state->slowdown_c;
        }
    if (s.clocks_mhz.count) ilap_sort(s.clocks_mhz.items, s.clocks_mhz.count);
    return s;
}

static double clock_at(const summary *s, double probability) {
    return s->clocks_mhz.count
               ? ilap_quantile_of_sorted(s->clocks_mhz.items, s->clocks_mhz.count, probability)
               : NAN;
}

static void check_gpu(ilap_arena *arena, ilap_result *result, const ilap_variant_result *variant,
                      const char *gpu) {
    summary s = summarise(arena, variant, gpu);
    double low_mhz = clock_at(&s, NOTABLE_SHARE / 2),
           high_mhz = clock_at(&s, 1 - NOTABLE_SHARE / 2);
    const char *clocks = isnan(low_mhz) ? ""
                         : low_mhz < high_mhz
                             ? ilap_format(arena, ", at %.0f to %.0f MHz", low_mhz, high_mhz)
                             : ilap_format(arena, ", at %.0f MHz", low_mhz);
    if (s.throttled > 0 && s.throttled >= NOTABLE_SHARE * s.readings)
        ilap_warn(result, "gpu_throttled",
                  "%s was slowed by %s in %.0f of %.0f readings while it ran %s%s. With other "
                  "cooling or another power limit, the times would differ.",
                  gpu, s.throttled_by, s.throttled, s.readings, variant->name, clocks);
    else if (high_mhz > UNSTEADY_CLOCKS * low_mhz)
        ilap_warn(result, "gpu_clock_varies",
                  "%s ran %s%s, so its times vary with the clock. 'nvidia-smi -lgc' fixes that.",
                  gpu, variant->name, clocks);
    if (s.hottest_c >= s.slowdown_c - HOT_WITHIN_C)
        ilap_warn(result, "gpu_hot",
                  "%s reached %.0f °C while it ran %s, and slows down from %.0f °C. A longer run "
                  "may be slower.",
                  gpu, s.hottest_c, variant->name, s.slowdown_c);
}

void ilap_warn_of_gpus(ilap_result *result, const ilap_variant_result *variant) {
    ilap_arena arena = {0};
    ilap_strings gpus = {0};
    double others = 0;
    ILAP_EACH (launch, &variant->launches) {
        others = fmax(others, launch->other_gpu_processes);
        ILAP_EACH (state, &launch->gpu_states)
            if (gpus.count < MOST_GPUS) ilap_push_unique(&arena, &gpus, state->gpu);
    }
    ILAP_EACH (gpu, &gpus) check_gpu(&arena, result, variant, *gpu);
    if (others > 0 && !ilap_has_warning(result, "gpu_shared"))
        ilap_warn(result, "gpu_shared",
                  "%.0f other process%s had a place on the GPU of %s. Any work of theirs is in the "
                  "times and the energy; nvidia-smi names them.",
                  others, others == 1 ? "" : "es", variant->name);
    ilap_arena_free(&arena);
}
