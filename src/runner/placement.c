#include "runner/placement.h"

#include "base/text.h"
#include "result/json.h"
#include "runner/profile.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void place(ilap_arena *arena, ilap_variant_record *record, const char *device,
                  double nodes) {
    if (!(nodes > 0)) return;
    ILAP_EACH (known, &record->placement) {
        if (strcmp(known->device, device) != 0) continue;
        known->nodes += nodes;
        return;
    }
    ILAP_PUSH(arena, &record->placement, {ilap_strdup(arena, device), nodes});
}

/* ONNX Runtime's profile of one call. A node in a loop has many events, and counts once. */
static void read_profile(ilap_arena *arena, const json_t *events, ilap_variant_record *record) {
    json_t *seen = json_object();
    ILAP_EACH_JSON (event, events) {
        const char *name = ilap_get_text(event, "name"),
                   *provider = ilap_get_text(event, "args.provider");
        if (!name || !provider || !ilap_ends_with(name, ILAP_KERNEL_SUFFIX) ||
            json_object_get(seen, name))
            continue;
        json_object_set_new(seen, name, json_true());
        place(arena, record, ilap_provider_device(arena, provider), 1);
    }
    json_decref(seen);
}

/* ONNX Runtime can show every node on VitisAI while VitisAI runs them on the CPU. */
static void read_vitisai_report(ilap_arena *arena, const json_t *report,
                                ilap_variant_record *record) {
    static const char *const accelerators[] = {"NPU", "DPU", "VAIML"};
    ILAP_EACH_JSON (entry, ilap_get(report, "deviceStat")) {
        const char *name = ilap_get_text(entry, "name");
        if (!name || ilap_equal(name, "all")) continue;
        const char *device = strstr(name, "CPU") ? "cpu" : ilap_lowercase(arena, name);
        for (size_t i = 0; i < ILAP_COUNT(accelerators); i++)
            if (strcmp(name, accelerators[i]) == 0) device = "vitisai";
        place(arena, record, device, ilap_get_number(entry, "nodeNum"));
    }
}

/* An adapter links no JSON library, so it names these files in notes, which are used up here. */
static bool read_evidence(ilap_arena *arena, const ilap_fact *fact, ilap_variant_record *record) {
    bool is_profile = strcmp(fact->key, "onnxruntime_profile") == 0;
    if (fact->kind != ILAP_FACT_NOTE || (!is_profile && strcmp(fact->key, "vitisai_report") != 0))
        return false;
    json_t *evidence = json_load_file(fact->value, JSON_DECODE_INT_AS_REAL, NULL);
    (is_profile ? read_profile : read_vitisai_report)(arena, evidence, record);
    json_decref(evidence);
    return true;
}

static void gather(ilap_arena *arena, const ilap_variant *variant, ilap_variant_record *record) {
    size_t kept = 0;
    ILAP_EACH (fact, &record->facts) {
        if (fact->kind == ILAP_FACT_PLACEMENT) {
            double nodes = strtod(fact->value, NULL);
            size_t in_file = variant->model->graph.top_level_nodes;
            place(arena, record, fact->key,
                  nodes < 0x1p63 ? nodes
                  : in_file      ? (double)in_file
                                 : INFINITY);
        } else if (!read_evidence(arena, fact, record)) {
            record->facts.items[kept++] = *fact;
        }
    }
    record->facts.count = kept;
}

/* A target is free to ignore --device, and most cannot show where they compute. */
static void doubt_device(ilap_arena *arena, const ilap_variant *variant,
                         ilap_variant_record *record) {
    const char *device = ilap_text_of(&variant->settings, ILAP_SET_DEVICE);
    if (!(variant->model->kind & ILAP_MODEL_TARGET) || ilap_equal(device, "auto") ||
        strcasecmp(device, "cpu") == 0)
        return;
    ILAP_EACH (placed, &record->placement)
        if (strncasecmp(device, placed->device, strlen(placed->device)) == 0) return;
    ILAP_PUSH(arena, &record->facts,
              {ILAP_FACT_WARNING, "unconfirmed_device",
               ilap_format(arena, "nothing shows that it ran on '%s': that is up to the target.",
                           device)});
}

bool ilap_settle_placement(ilap_arena *arena, const ilap_variant *variant,
                           ilap_variant_record *record, ilap_error *error) {
    gather(arena, variant, record);
    const char *dispatch = ilap_text_of(&variant->settings, ILAP_SET_DISPATCH),
               *in_use = ilap_find_fact(&record->facts, ILAP_FACT_EFFECTIVE, "dispatch");
    /* The worker falls back only with --dispatch-fallback, which is apart from the rule below. */
    if (dispatch && in_use && !ilap_equal(dispatch, in_use)) {
        record->fallback_from = ilap_format(arena, "%s dispatch", dispatch);
        record->fallback_reason = ilap_find_fact(&record->facts, ILAP_FACT_NOTE, "fallback_reason");
    }
    const char *asked = ilap_find_fact(&record->facts, ILAP_FACT_ASKED, "device");
    if (!asked) doubt_device(arena, variant, record);
    if (!asked) return true;
    ilap_strings others = {0};
    ILAP_EACH (placed, &record->placement) {
        if (strcmp(placed->device, asked) == 0) return true;
        ILAP_PUSH(arena, &others, ilap_format(arena, "%.0f on %s", placed->nodes, placed->device));
    }
    const char *reason = ilap_find_fact(&record->facts, ILAP_FACT_NOTE, "fallback_reason");
    if (!reason && others.count)
        reason = ilap_format(arena, "%s took no node (%s)", asked, ilap_join(arena, &others, ", "));
    if (!reason) reason = ilap_format(arena, "nothing shows that any node ran on %s", asked);
    if (ilap_is_on(&variant->settings, ILAP_SET_ALLOW_FALLBACK)) {
        record->fallback_from = asked;
        record->fallback_reason = reason;
        return true;
    }
    ilap_error_set(error, "%s", reason);
    return ILAP_HINT(error, "--verbose shows the runtime's own log. --allow-fallback measures it "
                            "anyway, labelled with where it ran.");
}
