#include "result/launches.h"

#include "result/json.h"
#include "stats/summary.h"

static double median_where_present(const ilap_numbers *values) {
    ilap_arena arena = {0};
    ilap_numbers present = {0};
    ILAP_EACH (value, values)
        if (!isnan(*value)) ILAP_PUSH(&arena, &present, *value);
    double median = present.count ? ilap_median(present.items, present.count) : NAN;
    ilap_arena_free(&arena);
    return round(median);
}

static void add_part(json_t *into, const ilap_block *block, const ilap_part *part) {
    static const char *const kinds[] = {"span", "gap", "mark"};
    json_t *entry = ilap_add_object(into, "phases");
    ilap_set_text(entry, "name", part->name);
    ilap_set_text(entry, "kind", kinds[part->kind]);
    ilap_set_text(entry, "since", part->since);
    json_t *within = part->parent ? ilap_set(entry, "within", json_array()) : NULL;
    for (size_t outer = part->parent; outer; outer = block->parts.items[outer - 1].parent)
        json_array_insert_new(within, 0, ilap_json_text(block->parts.items[outer - 1].name));
    if (part->on_other_thread) ilap_set(entry, "other_thread", json_true());
    ilap_set_number(entry, "count", (double)part->count);
    ilap_set_number(entry, "start_ns", median_where_present(&part->start_ns));
    ilap_set_number(entry, "end_ns", median_where_present(&part->end_ns));
    ilap_set(entry, "samples_ns", ilap_json_numbers(&part->ns));
    if (ilap_mean(part->overlap_ns.items, part->overlap_ns.count) > 0)
        ilap_set(entry, "overlap_ns", ilap_json_numbers(&part->overlap_ns));
}

void ilap_add_moments(json_t *into, const char *list, const ilap_block *block) {
    ILAP_EACH (moment, &block->first_call) {
        json_t *entry = ilap_add_object(into, list);
        ilap_set_text(entry, "name", moment->name);
        ilap_set_positive(entry, "thread", (double)moment->thread);
        ilap_set_number(entry, "start_ns", moment->start_ns);
        ilap_set_number(entry, "ns", moment->ns);
    }
}

static void add_block(json_t *launch, const char *list, const ilap_block *block) {
    json_t *entry = ilap_add_object(launch, list);
    ilap_set_positive(entry, "steps", block->workload);
    ilap_set_number(entry, "start_ns", round(block->start_ns));
    ilap_set(entry, "samples_ns", ilap_json_numbers(&block->samples_ns));
    if (block->submits_ns.count)
        ilap_set(entry, "submit_ns", ilap_json_numbers(&block->submits_ns));
    json_t *tokens = block->token_ns.count ? ilap_set(entry, "token_ns", json_array()) : NULL;
    ILAP_EACH (call, &block->token_ns) json_array_append_new(tokens, ilap_json_numbers(call));
    ILAP_EACH (part, &block->parts) add_part(entry, block, part);
    ilap_add_moments(entry, "first_call", block);
    if (!block->after_ns.count) return;
    ilap_set_number(entry, "pause_ns", block->pause_ns);
    ilap_set_number(entry, "idle_cpu_ns", block->idle_cpu_ns);
    ilap_set(entry, "after_ns", ilap_json_numbers(&block->after_ns));
    if (block->bisects) ilap_set(entry, "bisects", json_true());
}

void ilap_add_launch(json_t *variant, const ilap_launch_record *launch) {
    json_t *entry = ilap_add_object(variant, "launches");
    ilap_set_number(entry, "start_position", (double)launch->start_position);
    ilap_set_text(entry, "cpus", launch->cpus);
    ilap_set_positive(entry, "load_ns", launch->load_ns);
    ilap_set_positive(entry, "first_call_ns", launch->first_call_ns);
    ilap_set_positive(entry, "peak_rss_bytes", launch->peak_rss_bytes);
    if (launch->calls > launch->early_calls && launch->early_rss_bytes > 0) {
        json_t *growth = ilap_set(entry, "growth", json_object());
        ilap_set_number(growth, "bytes", launch->peak_rss_bytes - launch->early_rss_bytes);
        ilap_set_number(growth, "calls", (double)(launch->calls - launch->early_calls));
    }
    ilap_set_number(entry, "warmup_calls", (double)launch->warmup_calls);
    if (launch->warmup_cut_short) ilap_set(entry, "warmup_cut_short", json_true());
    ilap_set(entry, "blocks", json_array());
    ILAP_EACH (block, &launch->blocks) add_block(entry, "blocks", block);
    ILAP_EACH (block, &launch->other_blocks) add_block(entry, "other_blocks", block);
}
