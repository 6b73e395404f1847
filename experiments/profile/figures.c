#include "experiments/profile/figures.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/stats/summary.h"
#include "measures/figures.h"
#include "measures/requests.h"
#include "measures/samples.h"

/* A profiler that slows a call by more than this is worth a warning. */
#define TOLERABLE_OVERHEAD 1.25

/* An operator joins a group only where most of its work is that of the group's name. One that fuses
 * several of weight, such as Attention, stays apart. QLinearX is X. Other engines' names join
 * ONNX's. */
static const char *const groups[][2] = {
    {"MatMul", " FusedMatMul TransposeMatMul Gemm FusedGemm QGemm MatMulInteger MatMulInteger16 "
               "MatMulIntegerToFloat DynamicQuantizeMatMul MatMulNBits MatMulBnb4 FullyConnected "
               "FULLY_CONNECTED BATCH_MATMUL BatchMatrixMultiply linear matmul mm addmm bmm "},
    {"Conv", " FusedConv NhwcConv NhwcFusedConv ConvInteger Convolution GroupConvolution CONV_2D "
             "DEPTHWISE_CONV_2D convolution conv1d conv2d conv3d "},
    {"Gelu", " BiasGelu FastGelu GELU gelu "},
    {"LayerNormalization", " SkipLayerNormalization MVN layer_norm native_layer_norm "},
    {"Softmax", " Softmax SOFTMAX softmax _softmax "},
    {"Add", " Add ADD add add_ "},
    {"Pad", " Pad PAD PADV2 ConstantPad constant_pad_nd "},
    {"Transpose", " Transpose TRANSPOSE permute_copy "},
    {"SimplifiedLayerNormalization", " SkipSimplifiedLayerNormalization "},
    {"Attention", " QAttention "},
    {"EmbedLayerNormalization", " QEmbedLayerNormalization "},
    {"LSTM", " DynamicQuantizeLSTM "},
    {"MaxPool", " NhwcMaxPool MaxPooling MAX_POOL_2D max_pool2d "},
    {"Gather", " GatherBlockQuantized GATHER EMBEDDING_LOOKUP embedding "},
    {"quantize and dequantize",
     " QuantizeLinear DequantizeLinear DynamicQuantizeLinear QUANTIZE DEQUANTIZE FakeQuantize "},
    {"layout changes", " ReorderInput ReorderOutput Reorder "},
    {"copies between devices", " MemcpyFromHost MemcpyToHost "},
};

/* XNNPACK's names are as "Fully Connected (NC, F32) GEMM", which counts as "FullyConnected". */
static const char *group_of(const char *op) {
    const char *details = strstr(op, " (");
    char word[64] = " ";
    size_t length = 1;
    for (const char *at = op; *at && at != details && length + 2 < sizeof word; at++)
        if (*at != ' ') word[length++] = *at;
    word[length] = ' ';
    for (size_t i = 0; i < ILAP_COUNT(groups); i++)
        if (strstr(groups[i][1], word)) return groups[i][0];
    return ilap_starts_with(op, "QLinear") ? op + strlen("QLinear") : op;
}

static void add_nodes(ilap_arena *arena, ilap_profile *profile,
                      const ilap_timeline_totals *totals) {
    double launches = (double)totals->launches.count;
    ILAP_EACH (total, &totals->nodes) {
        ilap_profiled_node node = total->node;
        node.count = round(100 * node.count / launches) / 100;
        node.ns = round(node.ns / launches);
        ILAP_PUSH(arena, &profile->nodes, node);
        if (total->crossed_from)
            ILAP_PUSH(arena, &profile->crossings,
                      {total->crossed_from, node.device, node.name,
                       round(100 * total->crossings / launches) / 100});
    }
}

static void add_operators(ilap_arena *arena, ilap_profile *profile) {
    ILAP_LIST(ilap_operator) all = {0};
    profile->unaccounted_ns = profile->call_ns;
    ILAP_EACH (node, &profile->nodes) {
        size_t i = 0;
        while (i < all.count && !ilap_equal(all.items[i].name, node->op)) i++;
        if (i == all.count) ILAP_PUSH(arena, &all, {node->op, group_of(node->op)});
        ilap_operator *op = &all.items[i];
        ilap_push_unique(arena, &op->devices, node->device);
        op->count += node->count;
        op->ns += node->ns;
        op->share = op->ns / profile->call_ns;
        profile->unaccounted_ns -= node->ns;
    }
    const size_t *order = ILAP_RANK(arena, &all, ns);
    for (size_t i = 0; i < all.count; i++)
        ILAP_PUSH(arena, &profile->operators, all.items[order[i]]);
}

static ilap_series series_of_group(ilap_arena *arena, const ilap_variant_result *variant,
                                   const char *group) {
    ilap_series series = {0};
    ILAP_EACH (launch, &ilap_profile_of(variant)->launches) {
        double *sum_ns = ILAP_NEW(arena, double, 1);
        ILAP_EACH (op, &launch->operators_ns)
            if (ilap_equal(group_of(op->name), group)) *sum_ns += op->ns;
        ILAP_PUSH(arena, &series, {sum_ns, 1, 0});
    }
    return series;
}

static ilap_operator_change *row_for(ilap_arena *arena, ilap_operator_changes *rows,
                                     const char *group) {
    ILAP_EACH (row, rows)
        if (ilap_equal(row->name, group)) return row;
    ILAP_PUSH(arena, rows, {group});
    return &rows->items[rows->count - 1];
}

static void add_changes(const ilap_result *result, const ilap_variant_result *variant,
                        const ilap_variant_result *baseline) {
    ilap_arena *arena = result->arena;
    ilap_operators *own = ilap_operators_of(variant);
    ilap_operator_changes rows = {0};
    ILAP_EACH (op, &ilap_profile_of(baseline)->operators)
        ilap_push_unique(arena, &row_for(arena, &rows, op->group)->baseline_operators, op->name);
    ILAP_EACH (op, &own->profile.operators)
        ilap_push_unique(arena, &row_for(arena, &rows, op->group)->operators, op->name);
    double sum_ns = 0;
    ILAP_EACH (row, &rows) {
        ilap_series before = series_of_group(arena, baseline, row->name),
                    after = series_of_group(arena, variant, row->name);
        row->change =
            ilap_describe_change(result, baseline, &before, &after,
                                 ilap_level_for_each(ilap_like_speedup(variant).level, rows.count));
        sum_ns += row->change.change_ns.value;
    }
    const size_t *order = ILAP_RANK(arena, &rows, change.change_ns.value);
    for (size_t i = 0; i < rows.count; i++)
        ILAP_PUSH(arena, &own->operator_changes, rows.items[order[i]]);
    double difference_ns =
        round(variant->requests.sha256
                  ? variant->latency_ns.mean - baseline->latency_ns.mean
                  : variant->latency_ns.median.value - baseline->latency_ns.median.value);
    own->operator_account = (ilap_operator_account){
        difference_ns, round(sum_ns), difference_ns - round(sum_ns),
        own->profile.unaccounted_ns - ilap_profile_of(baseline)->unaccounted_ns};
}

/* Each profiled call is held against the plain calls of its own request. */
static ilap_estimate overhead_on_requests(ilap_arena *arena, const ilap_variant_result *variant,
                                          const ilap_launches *profiled) {
    ilap_series ratios = {0};
    ILAP_EACH (launch, profiled) {
        ilap_numbers own = {0};
        ILAP_EACH (block, &launch->blocks) {
            const ilap_timed_request *plain =
                ilap_find_timed(&variant->requests.timed, block->requests.items[0]);
            if (plain) ILAP_PUSH(arena, &own, block->samples_ns.items[0] / plain->median_ns);
        }
        ILAP_PUSH(arena, &ratios, own);
    }
    return ilap_series_latency(&ratios, ILAP_CONFIDENCE);
}

void ilap_add_profile(ilap_result *result, const ilap_variant_result *variant,
                      const ilap_timeline_totals *totals, const ilap_launches *launches) {
    ilap_arena *arena = result->arena;
    ilap_profile *profile = ilap_profile_of(variant);
    ilap_series profiled = {0}, plain = ilap_read_series(arena, variant);
    double sum_ns = 0;
    if (!totals->launches.count) return;
    ILAP_EACH (launch, &totals->launches) {
        ILAP_PUSH(arena, &profile->launches, *launch);
        ILAP_PUSH(arena, &profiled, launch->samples_ns);
        sum_ns += launch->call_ns;
    }
    profile->call = totals->first_call;
    profile->call_ns = round(sum_ns / (double)profiled.count);
    profile->overhead = variant->requests.sha256
                            ? overhead_on_requests(arena, variant, launches)
                            : ilap_series_speedup(&profiled, &plain, ILAP_CONFIDENCE);
    add_nodes(arena, profile, totals);
    add_operators(arena, profile);
    const ilap_variant_result *baseline = ilap_find_baseline(result, variant);
    if (baseline && isfinite(ilap_profile_of(baseline)->call_ns))
        add_changes(result, variant, baseline);
    if (profile->overhead.value > TOLERABLE_OVERHEAD && profile->overhead.low > 1)
        ilap_warn(result, "profiler_overhead",
                  "the profiler made %s between %.1fx and %.1fx as slow, so its small nodes look "
                  "larger than they are.",
                  variant->name, floor(10 * profile->overhead.low) / 10,
                  ceil(10 * profile->overhead.high) / 10);
}
