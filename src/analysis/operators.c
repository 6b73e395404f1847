#include "analysis/operators.h"

#include "analysis/figures.h"
#include "analysis/samples.h"
#include "base/text.h"
#include "result/json.h"
#include "stats/summary.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* An operator joins a group only where most of its work is that of the group's name. One that fuses
 * several of weight, such as Attention, stays apart. QLinearX is X. */
static const char *const groups[][2] = {
    {"MatMul", " FusedMatMul TransposeMatMul Gemm FusedGemm QGemm MatMulInteger MatMulInteger16 "
               "MatMulIntegerToFloat DynamicQuantizeMatMul MatMulNBits MatMulBnb4 "},
    {"Conv", " FusedConv NhwcConv NhwcFusedConv ConvInteger "},
    {"Gelu", " BiasGelu FastGelu "},
    {"LayerNormalization", " SkipLayerNormalization "},
    {"SimplifiedLayerNormalization", " SkipSimplifiedLayerNormalization "},
    {"Attention", " QAttention "},
    {"EmbedLayerNormalization", " QEmbedLayerNormalization "},
    {"LSTM", " DynamicQuantizeLSTM "},
    {"MaxPool", " NhwcMaxPool "},
    {"Gather", " GatherBlockQuantized "},
    {"quantize and dequantize", " QuantizeLinear DequantizeLinear DynamicQuantizeLinear "},
    {"layout changes", " ReorderInput ReorderOutput "},
    {"copies between devices", " MemcpyFromHost MemcpyToHost "},
};

static const char *group_of(const char *op) {
    char word[64];
    snprintf(word, sizeof word, " %s ", op);
    for (size_t i = 0; i < ILAP_COUNT(groups); i++)
        if (strstr(groups[i][1], word)) return groups[i][0];
    return ilap_starts_with(op, "QLinear") ? op + strlen("QLinear") : op;
}

static void add_once(json_t *into, const char *list, const char *text) {
    ILAP_EACH_JSON (known, ilap_get(into, list))
        if (ilap_equal(json_string_value(known), text)) return;
    if (!ilap_get(into, list)) ilap_set(into, list, json_array());
    json_array_append_new(ilap_get(into, list), ilap_json_text(text));
}

static void increase(json_t *into, const char *key, double amount) {
    ilap_set_number(into, key, json_number_value(ilap_get(into, key)) + amount);
}

static json_t *entry_named(json_t *into, const char *list, const char *name) {
    ILAP_EACH_JSON (known, ilap_get(into, list))
        if (ilap_is(known, "name", name)) return known;
    json_t *entry = ilap_add_object(into, list);
    ilap_set_text(entry, "name", name);
    return entry;
}

static void sort_list(ilap_arena *arena, json_t *owner, const char *list, const char *by) {
    ilap_ranking ranking = ilap_rank_by(arena, ilap_get(owner, list), by);
    json_t *sorted = json_array();
    ILAP_EACH (entry, &ranking) json_array_append(sorted, (json_t *)*entry);
    ilap_set(owner, list, sorted);
}

static void add_own(ilap_arena *arena, json_t *variant, json_t *profile) {
    ilap_series profiled = {0}, plain = ilap_read_series(arena, variant);
    ilap_numbers calls_ns = ilap_read_launch_field(arena, profile, "call_ns");
    double call_ns = round(ilap_mean(calls_ns.items, calls_ns.count)), nodes_ns = 0;
    ILAP_EACH_JSON (launch, ilap_get(profile, "launches")) {
        ILAP_PUSH(arena, &profiled, {0});
        ilap_read_numbers(arena, ilap_get(launch, "samples_ns"), &profiled.items[launch_index]);
    }
    ILAP_EACH_JSON (node, ilap_get(profile, "nodes")) {
        json_t *entry = entry_named(profile, "operators", ilap_get_text(node, "op"));
        ilap_set_text(entry, "group", group_of(ilap_get_text(node, "op")));
        add_once(entry, "devices", ilap_get_text(node, "device"));
        increase(entry, "count", ilap_get_number(node, "count"));
        increase(entry, "ns", ilap_get_number(node, "ns"));
        ilap_set_number(entry, "share", ilap_get_number(entry, "ns") / call_ns);
        nodes_ns += ilap_get_number(node, "ns");
    }
    sort_list(arena, profile, "operators", "ns");
    ilap_set_number(profile, "call_ns", call_ns);
    ilap_set_number(profile, "unaccounted_ns", call_ns - nodes_ns);
    ilap_set_estimate(ilap_set(profile, "overhead", json_object()), "value",
                      ilap_series_speedup(&profiled, &plain, ILAP_CONFIDENCE));
}

static ilap_series series_of_group(ilap_arena *arena, const json_t *variant, const char *group) {
    ilap_series series = {0};
    ILAP_EACH_JSON (launch, ilap_get(variant, "profile.launches")) {
        double *sum_ns = ILAP_NEW(arena, double, 1);
        const char *op;
        json_t *ns;
        json_object_foreach (ilap_get(launch, "operators_ns"), op, ns) {
            if (ilap_equal(group_of(op), group)) *sum_ns += json_number_value(ns);
        }
        ILAP_PUSH(arena, &series, {sum_ns, 1, 0});
    }
    return series;
}

static double change_of(const json_t *variant, const json_t *baseline, const char *path) {
    return ilap_get_number(variant, path) - ilap_get_number(baseline, path);
}

static void add_changes(ilap_arena *arena, const json_t *result, json_t *variant,
                        const json_t *baseline) {
    ILAP_EACH_JSON (op, ilap_get(baseline, "profile.operators"))
        add_once(entry_named(variant, "operator_changes", ilap_get_text(op, "group")),
                 "baseline_operators", ilap_get_text(op, "name"));
    ILAP_EACH_JSON (op, ilap_get(variant, "profile.operators"))
        add_once(entry_named(variant, "operator_changes", ilap_get_text(op, "group")), "operators",
                 ilap_get_text(op, "name"));
    const json_t *changes = ilap_get(variant, "operator_changes");
    /* Every row is one more comparison. */
    double level = 1 - (1 - ilap_get_number(variant, "speedup.level")) /
                           (double)json_array_size(changes),
           sum_ns = 0;
    ILAP_EACH_JSON (change, changes) {
        const char *group = ilap_get_text(change, "name");
        ilap_series theirs = series_of_group(arena, baseline, group),
                    own = series_of_group(arena, variant, group);
        ilap_add_change(change, result, baseline, &theirs, &own, level);
        sum_ns += ilap_get_number(change, "change_ns.value");
    }
    sort_list(arena, variant, "operator_changes", "change_ns.value");
    double difference_ns = round(change_of(variant, baseline, "latency_ns.median"));
    json_t *account = ilap_set(variant, "operator_account", json_object());
    ilap_set_number(account, "difference_ns", difference_ns);
    ilap_set_number(account, "operators_ns", round(sum_ns));
    ilap_set_number(account, "remainder_ns", difference_ns - round(sum_ns));
    ilap_set_number(account, "unaccounted_ns",
                    change_of(variant, baseline, "profile.unaccounted_ns"));
}

void ilap_add_operator_figures(json_t *result) {
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        json_t *profile = ilap_get(variant, "profile");
        if (!profile) continue;
        ilap_arena arena = {0};
        const json_t *baseline =
            ilap_find_variant(result, ilap_get_text(variant, "speedup.baseline"));
        add_own(&arena, variant, profile);
        if (ilap_get(baseline, "profile")) add_changes(&arena, result, variant, baseline);
        if (ilap_get_number(profile, "overhead.value") > 1.25)
            ilap_warn(
                result, "profiler_overhead",
                "the profiler made %s %.1fx as slow, so its small nodes look larger than they are.",
                ilap_get_text(variant, "name"), ilap_get_number(profile, "overhead.value"));
        ilap_arena_free(&arena);
    }
}
