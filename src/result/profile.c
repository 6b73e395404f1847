#include "result/profile.h"

#include "result/json.h"
#include "result/launches.h"

static void add_nodes(json_t *into, const ilap_profile *profile) {
    double launches = (double)profile->launches.count;
    ILAP_EACH (node, &profile->nodes) {
        json_t *entry = ilap_add_object(into, "nodes");
        ilap_set_text(entry, "name", node->name);
        ilap_set_text(entry, "op", node->op);
        ilap_set_text(entry, "device", node->device);
        ilap_set_text(entry, "inputs", node->inputs);
        ilap_set_text(entry, "outputs", node->outputs);
        ilap_set_number(entry, "count", round(100 * node->count / launches) / 100);
        ilap_set_number(entry, "ns", round(node->ns / launches));
        if (!node->crossed_from) continue;
        json_t *crossing = ilap_add_object(into, "crossings");
        ilap_set_text(crossing, "from", node->crossed_from);
        ilap_set_text(crossing, "to", node->device);
        ilap_set_text(crossing, "node", node->name);
        ilap_set_number(crossing, "count", round(100 * node->crossings / launches) / 100);
    }
}

static void add_shown_call(json_t *into, const ilap_profile *profile) {
    json_t *call = ilap_set(into, "call", json_object());
    ilap_set_number(call, "start_ns", round(profile->shown_block.start_ns));
    ilap_set_number(call, "ns", profile->shown_block.samples_ns.items[0]);
    ilap_add_moments(call, "phases", &profile->shown_block);
    ILAP_EACH (run, &profile->shown_runs) {
        json_t *entry = ilap_add_object(call, "nodes");
        ilap_set_number(entry, "node", (double)run->node);
        ilap_set_number(entry, "start_ns", round(run->start_ns));
        ilap_set_number(entry, "ns", round(run->ns));
    }
}

void ilap_add_profile(json_t *variant, const ilap_profile *profile,
                      const ilap_variant_record *record) {
    ilap_set_text(variant, "profile_error", ilap_variant_is_ok(variant) ? record->error : NULL);
    if (ilap_get(variant, "profile_error") && record->log.count)
        ilap_set(variant, "log", ilap_json_strings(&record->log));
    if (record->error || !profile->launches.count || !ilap_variant_is_ok(variant)) return;
    json_t *into = ilap_set(variant, "profile", json_object());
    add_nodes(into, profile);
    add_shown_call(into, profile);
    ILAP_EACH (launch, &profile->launches) {
        size_t index = (size_t)(launch - profile->launches.items);
        json_t *entry = ilap_add_object(into, "launches");
        ilap_set(entry, "samples_ns", ilap_json_numbers(&record->series.items[index]));
        ilap_set_number(entry, "calls", (double)launch->calls);
        ilap_set_number(entry, "call_ns", round(launch->call_ns));
        json_t *operators = ilap_set(entry, "operators_ns", json_object());
        for (size_t i = 0; i < launch->node_ns.count; i++) {
            const char *op = profile->nodes.items[i].op;
            ilap_set_number(operators, op,
                            json_number_value(json_object_get(operators, op)) +
                                round(launch->node_ns.items[i]));
        }
    }
}
