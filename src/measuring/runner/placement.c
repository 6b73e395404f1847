#include "measuring/runner/placement.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/text.h"
#include "plan/variant_settings.h"

void ilap_place(ilap_arena *arena, ilap_variant_record *record, const char *device, double nodes) {
    if (!(nodes > 0)) return;
    ILAP_EACH (known, &record->placement) {
        if (strcmp(known->device, device) != 0) continue;
        known->nodes += nodes;
        return;
    }
    ILAP_PUSH(arena, &record->placement, {ilap_strdup(arena, device), nodes});
}

static void gather(ilap_arena *arena, const ilap_variant *variant, ilap_variant_record *record) {
    const ilap_engine *engine = variant->backend.engine;
    size_t kept = 0;
    ILAP_EACH (fact, &record->facts) {
        if (fact->kind == ILAP_FACT_PLACEMENT) {
            double nodes = strtod(fact->value, NULL);
            size_t in_file = variant->model->signature.nodes;
            ilap_place(arena, record, fact->key,
                       nodes < 0x1p63 ? nodes
                       : in_file      ? (double)in_file
                                      : INFINITY);
        } else if (!engine->read_placement || !engine->read_placement(arena, fact, record)) {
            record->facts.items[kept++] = *fact;
        }
    }
    record->facts.count = kept;
}

/* A target is free to ignore --device, and most cannot show where they compute. */
static void doubt_device(ilap_arena *arena, const ilap_variant *variant,
                         ilap_variant_record *record) {
    const char *device = ilap_text_of(&variant->settings, &ilap_device_setting);
    if (!(variant->traits & ILAP_RUNS_USER_CODE) || ilap_equal(device, "auto") ||
        strcasecmp(device, "cpu") == 0)
        return;
    ILAP_EACH (placed, &record->placement)
        if (strncasecmp(device, placed->device, strlen(placed->device)) == 0) return;
    ILAP_PUSH(arena, &record->facts,
              {ILAP_FACT_WARNING, "unconfirmed_device",
               ilap_format(arena, "nothing shows that it ran on '%s': that is up to the target.",
                           device)});
}

/* The device's own settings say whether its worker may do this, and not --allow-fallback. */
static void note_fallback(ilap_arena *arena, const ilap_variant *variant,
                          const ilap_setting *setting, ilap_variant_record *record) {
    const char *asked = ilap_text_of(&variant->settings, setting),
               *in_use = ilap_find_fact(&record->facts, ILAP_FACT_EFFECTIVE, setting->name);
    if (asked && in_use && !ilap_equal(asked, in_use))
        record->fallback =
            (ilap_fallback){ilap_format(arena, "%s %s", asked, setting->name),
                            ilap_find_fact(&record->facts, ILAP_FACT_NOTE, "fallback_reason")};
}

/* Gives the variant up, unless it may fall back. */
static bool fall_back(const ilap_variant *variant, ilap_fallback fallback, const char *labelled,
                      ilap_variant_record *record, ilap_error *error) {
    if (ilap_is_on(&variant->settings, &ilap_allow_fallback_setting)) {
        if (!record->fallback.asked) record->fallback = fallback;
        return true;
    }
    ilap_error_set(error, "%s", fallback.reason);
    return ILAP_HINT(error,
                     "--verbose shows the runtime's own log. --allow-fallback measures it "
                     "anyway, labelled with %s.",
                     labelled);
}

/* An engine takes a type as a hint, and may compute in another. */
static bool settle_dtype(ilap_arena *arena, const ilap_variant *variant,
                         ilap_variant_record *record, ilap_error *error) {
    const char *asked = ilap_text_of(&variant->settings, &ilap_dtype_setting),
               *in_use =
                   ilap_find_fact(&record->facts, ILAP_FACT_EFFECTIVE, ilap_dtype_setting.name),
               *cause = ilap_find_fact(&record->facts, ILAP_FACT_NOTE, "dtype_reason");
    if (!asked || !in_use || ilap_equal(asked, in_use)) return true;
    const char *reason = *in_use
                             ? ilap_format(arena, "it computes in %s, not in %s", in_use, asked)
                             : ilap_format(arena, "nothing shows that it computes in %s", asked);
    return fall_back(
        variant,
        (ilap_fallback){asked, cause ? ilap_format(arena, "%s: %s", reason, cause) : reason},
        "what it computed in", record, error);
}

static bool settle_device(ilap_arena *arena, const ilap_variant *variant,
                          ilap_variant_record *record, ilap_error *error) {
    if (variant->device && variant->device->may_fall_back)
        note_fallback(arena, variant, variant->device->may_fall_back, record);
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
    return fall_back(variant, (ilap_fallback){asked, reason}, "where it ran", record, error);
}

bool ilap_settle_placement(ilap_arena *arena, const ilap_variant *variant,
                           ilap_variant_record *record, ilap_error *error) {
    gather(arena, variant, record);
    return settle_device(arena, variant, record, error) &&
           settle_dtype(arena, variant, record, error);
}
