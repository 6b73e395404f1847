#include "render/text/phrases.h"

#include <math.h>
#include <string.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/base/units.h"

/* Two or three values can give an interval whose digits would only fill the row. */
#define VERY_WIDE "[very wide]"

const char *ilap_phrase_duration(ilap_arena *arena, double ns) {
    return isfinite(ns) ? ilap_format_duration(arena, ns) : NULL;
}

static const char *interval(ilap_arena *arena, double low, double high, int decimals) {
    if (high > 100 * low && low > 0) return VERY_WIDE;
    double scale = pow(10, decimals);
    /* Adding 0 turns -0 into 0. */
    return ilap_format(arena, "[%.*f, %.*f]", decimals, floor(low * scale + 1e-9) / scale, decimals,
                       ceil(high * scale - 1e-9) / scale + 0.0);
}

const char *ilap_phrase_time_interval(ilap_arena *arena, ilap_estimate time_ns) {
    if (!ilap_has_interval(time_ns)) return NULL;
    ilap_time_unit unit = ilap_time_unit_for(time_ns.value);
    if (time_ns.high > 100 * time_ns.low) return VERY_WIDE;
    return interval(arena, time_ns.low / unit.ns, time_ns.high / unit.ns, unit.decimals);
}

const char *ilap_phrase_time(ilap_arena *arena, ilap_estimate time_ns, bool is_change) {
    if (!isfinite(time_ns.value)) return NULL;
    ilap_time_unit unit = ilap_time_unit_for(time_ns.value);
    const char *value = ilap_format(arena, is_change ? "%+.*f %s" : "%.*f %s", unit.decimals,
                                    time_ns.value / unit.ns, unit.name);
    if (!ilap_has_interval(time_ns)) return value;
    double half_ns = (time_ns.high - time_ns.low) / 2;
    if (is_change && half_ns > 10 * fabs(time_ns.value))
        return ilap_format(arena, "%s ± %s", value, ilap_format_duration(arena, half_ns));
    return ilap_format(
        arena, "%s %s", value,
        interval(arena, time_ns.low / unit.ns, time_ns.high / unit.ns, unit.decimals));
}

const char *ilap_phrase_share(ilap_arena *arena, double share) {
    return isfinite(share) ? ilap_format(arena, "%.1f%%", 100 * share) : NULL;
}

const char *ilap_phrase_part(ilap_arena *arena, double ns, double share) {
    const char *time = ilap_format_duration(arena, ns);
    return isfinite(share) ? ilap_format(arena, "%s · %s", time, ilap_phrase_share(arena, share))
                           : time;
}

const char *ilap_phrase_list(ilap_arena *arena, const ilap_strings *texts, const char *separator) {
    return texts->count ? ilap_join(arena, texts, separator) : NULL;
}

const char *ilap_phrase_few(ilap_arena *arena, const ilap_strings *names) {
    enum { MOST_NAMED = 3 };
    if (names->count < 2) return ilap_phrase_list(arena, names, "");
    ilap_strings first = {names->items, ILAP_MIN(names->count, MOST_NAMED) - 1, 0};
    return ilap_format(arena, "%s and %s", ilap_join(arena, &first, ", "),
                       names->count > MOST_NAMED
                           ? ilap_format(arena, "%zu more", names->count - first.count)
                           : names->items[first.count]);
}

/* Three figures, and one more near 1, where a percent decides the verdict. */
static int ratio_decimals(ilap_estimate ratio) {
    if (fabs(ratio.value - 1) < 0.05 && ratio.high - ratio.low < 0.1) return 3;
    if (ratio.value < 0.1) return 2 - (int)ceil(log10(fmax(ratio.value, 1e-12)));
    return ratio.value < 10 ? 2 : ratio.value < 100 ? 1 : 0;
}

const char *ilap_phrase_ratio(ilap_arena *arena, ilap_estimate ratio) {
    return isfinite(ratio.value) ? ilap_format(arena, "%.*f", ratio_decimals(ratio), ratio.value)
                                 : NULL;
}

const char *ilap_phrase_ratio_interval(ilap_arena *arena, ilap_estimate ratio) {
    return ilap_has_interval(ratio) ? interval(arena, ratio.low, ratio.high, ratio_decimals(ratio))
                                    : NULL;
}

const char *ilap_phrase_speedup(ilap_arena *arena, ilap_estimate ratio) {
    const char *value = ilap_phrase_ratio(arena, ratio),
               *bounds = ilap_phrase_ratio_interval(arena, ratio);
    return value && bounds ? ilap_format(arena, "%s %s", value, bounds) : value;
}

const char *ilap_phrase_change(ilap_arena *arena, double speedup) {
    double factor = speedup < 1 ? 1 / speedup : speedup;
    const char *way = speedup < 1 ? "slower" : "faster";
    if (factor >= 1.5) return ilap_format(arena, "%.1fx %s", factor, way);
    return ilap_format(arena, "%.1f%% %s", 100 * (factor - 1), way);
}

const char *ilap_phrase_rate(ilap_arena *arena, ilap_estimate rate) {
    if (!isfinite(rate.value)) return NULL;
    int decimals = rate.value <= 0     ? 0
                   : rate.value < 1    ? 2 - (int)floor(log10(fmax(rate.value, 1e-12)))
                   : rate.value < 10   ? 2
                   : rate.value < 1000 ? 1
                                       : 0;
    const char *value = ilap_format(arena, "%.*f", decimals, rate.value);
    return ilap_has_interval(rate)
               ? ilap_format(arena, "%s %s", value, interval(arena, rate.low, rate.high, decimals))
               : value;
}

const char *ilap_phrase_label(ilap_arena *arena, const ilap_variant_result *variant) {
    const char *name = variant->name;
    return variant->fallback.asked
               ? ilap_format(arena, "%s on %s", name, ilap_phrase_placement(arena, variant))
               : name;
}

const char *ilap_phrase_failure(ilap_arena *arena, const ilap_variant_result *variant) {
    enum { ROOM = 90 };
    const char *error = variant->error;
    size_t length = strcspn(error, "\n");
    if (length > ROOM)
        for (length = ROOM; length > ROOM / 2 && error[length] != ' ';) length--;
    return ilap_format(arena, "%s: %.*s%s",
                       variant->launches.items || variant->outputs.items ? "failed" : "not run",
                       (int)length, error, error[length] ? " ..." : "");
}

const char *ilap_phrase_test(ilap_arena *arena, const ilap_variant_result *variant) {
    (void)arena;
    return variant->tokens > 0 ? variant->test : NULL;
}

const char *ilap_phrase_followed(ilap_arena *arena, const char *job, const char *name,
                                 const char *test, const char *setup) {
    ilap_buffer text = {.arena = arena};
    ilap_buffer_printf(&text, "%s%s%s", job ? job : "", job ? "/" : "", name);
    if (test && !strstr(name, test)) ilap_buffer_printf(&text, " %s", test);
    if (setup) ilap_buffer_printf(&text, " (%s)", setup);
    return ilap_buffer_text(&text);
}

const char *ilap_phrase_series(ilap_arena *arena, const ilap_result *history,
                               const ilap_history_series *series, bool with_host) {
    /* The series are in the order of their hosts. */
    const ilap_history_series *first = history->series.items,
                              *last = first + history->series.count - 1;
    const char *name =
        ilap_phrase_followed(arena, series->job, series->name, series->test, series->setup);
    if (series->experiment && !series->job && !ilap_equal(series->experiment, first->experiment))
        name = ilap_format(arena, "%s in %s", name, series->experiment);
    return with_host && series->host && !ilap_equal(first->host, last->host)
               ? ilap_format(arena, "%s on %s", name, series->host)
               : name;
}

const char *ilap_phrase_runtime(ilap_arena *arena, const ilap_variant_result *variant) {
    const char *name = variant->runtime.name, *version = variant->runtime.version;
    return name && version ? ilap_format(arena, "%s %s", name, version) : name;
}

const char *ilap_phrase_threads(ilap_arena *arena, const ilap_variant_result *variant) {
    double threads = ilap_effective(&variant->settings, "threads");
    return threads > 0 ? ilap_format(arena, "%.0f thread%s", threads, threads == 1 ? "" : "s")
                       : NULL;
}

const char *ilap_phrase_cpu(ilap_arena *arena, const ilap_host_record *host) {
    static const char *const best_first[][2] = {
        {"amx_tile", "AMX"}, {"avx512f", "AVX-512"}, {"avx2", "AVX2"},  {"avx", "AVX"},
        {"sme", "SME"},      {"sve", "SVE"},         {"asimd", "NEON"}, {"neon", "NEON"}};
    const char *cpu = host->cpu;
    for (size_t i = 0; cpu && i < ILAP_COUNT(best_first); i++)
        ILAP_EACH (feature, &host->features)
            if (ilap_equal(*feature, best_first[i][0]))
                return ilap_format(arena, "%s (%s)", cpu, best_first[i][1]);
    return cpu;
}

const char *ilap_phrase_tensor(ilap_arena *arena, const ilap_tensor_record *tensor) {
    ilap_buffer sizes = {.arena = arena};
    ILAP_EACH (size, &tensor->shape) {
        ilap_buffer_separate(&sizes, ",");
        ilap_buffer_printf(&sizes, "%.0f", *size);
    }
    return ilap_format(arena, "%s[%s]", tensor->name, ilap_buffer_text(&sizes));
}

static bool has_same_shape(const ilap_tensor_record *a, const ilap_tensor_record *b) {
    bool same = a->shape.count == b->shape.count;
    for (size_t i = 0; same && i < a->shape.count; i++)
        same = a->shape.items[i] == b->shape.items[i];
    return same;
}

const char *ilap_phrase_inputs(ilap_arena *arena, const ilap_variant_result *variant) {
    enum { LONGEST_RUN = 4 };
    ilap_buffer text = {.arena = arena};
    for (size_t i = 0; i < variant->inputs.count; i++) {
        const ilap_tensor_record *input = &variant->inputs.items[i];
        size_t alike = 0;
        while (i + alike + 1 < variant->inputs.count && has_same_shape(input, input + alike + 1))
            alike++;
        ilap_buffer_separate(&text, ", ");
        ilap_buffer_puts(&text, ilap_phrase_tensor(arena, input));
        if (alike < LONGEST_RUN) continue;
        ilap_buffer_printf(&text, " and %zu more of that shape", alike);
        i += alike;
    }
    return text.data;
}

const char *ilap_phrase_placement(ilap_arena *arena, const ilap_variant_result *variant) {
    const ilap_placements *placement = &variant->placement;
    const char *asked = variant->fallback.asked;
    bool split = placement->count > 1;
    ilap_buffer text = {.arena = arena};
    ILAP_EACH (part, placement) {
        const char *hardware = part->hardware;
        double nodes = part->nodes;
        ilap_buffer_printf(&text, "%s%s",
                           part > placement->items ? ", "
                           : split                 ? "split: "
                                                   : "",
                           part->device);
        if (hardware) ilap_buffer_printf(&text, " (%s)", hardware);
        if (split && isfinite(nodes)) ilap_buffer_printf(&text, " %.0f", nodes);
    }
    if (asked) ilap_buffer_printf(&text, "%s (asked: %s)", text.size ? "" : "unknown", asked);
    return text.data;
}

const char *ilap_phrase_output_figures(ilap_arena *arena, const ilap_output_check *output,
                                       const char *cosine_word, const char *error_word) {
    double cosine = output->cosine, max_abs = output->max_abs;
    if (!isfinite(cosine)) return NULL;
    /* Rounded down, with as many figures as it takes to tell it from 1. */
    int decimals = cosine < 0.999 ? 3 : cosine < 0.9999 ? 4 : 5;
    double shown = floor(cosine * pow(10, decimals) + 1e-9) / pow(10, decimals);
    if (isfinite(output->kl_divergence))
        return ilap_format(arena, "%s %.*f, KL %.2g, top-1 %.0f%%", cosine_word,
                           shown == 1 ? 0 : decimals, shown, output->kl_divergence,
                           floor(100 * output->top1_agreement + 1e-9));
    return ilap_format(
        arena, "%s %.*f, %s %s", cosine_word, shown == 1 ? 0 : decimals, shown, error_word,
        isfinite(max_abs)
            ? ilap_format(arena, max_abs >= 100 && max_abs < 1e6 ? "%.0f" : "%.2g", max_abs)
            : "inf");
}

bool ilap_phrase_is_shared(ilap_arena *arena, const ilap_result *result, ilap_phrase *phrase,
                           const char **shared) {
    *shared = NULL;
    ILAP_EACH (variant, &result->variants) {
        const char *own = phrase(arena, variant);
        if (own && *shared && strcmp(own, *shared) != 0) {
            *shared = NULL;
            return false;
        }
        if (own) *shared = own;
    }
    return true;
}

ilap_style ilap_style_of_verdict(ilap_verdict verdict) {
    static const ilap_style styles[] = {[ILAP_UNCLEAR] = ILAP_CAUTION,
                                        [ILAP_SAME] = ILAP_BOLD,
                                        [ILAP_FASTER] = ILAP_GOOD,
                                        [ILAP_SLOWER] = ILAP_BAD};
    return styles[verdict];
}
