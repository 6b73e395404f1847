#include "measures/differences.h"

#include "core/base/text.h"
#include "result/fields.h"
#include "result/json.h"
#include "result/write.h"

typedef struct {
    ilap_result *diff;
    const char *name; /* the variant's, or NULL */
    ilap_slot before, after;
} pair;

static void note(const pair *p, const char *field, const char *before, const char *after) {
    /* What another tool does not record is no difference. */
    bool is_partial = p->diff->old.source || p->diff->new.source;
    if (ilap_equal(before, after) || (is_partial && (!before || !after))) return;
    ILAP_PUSH(p->diff->arena, &p->diff->differences, {p->name, field, before, after});
}

static void note_fields(const pair *p, const char *paths) {
    ilap_arena *arena = p->diff->arena;
    ilap_strings list = ilap_split(arena, paths, ' ');
    ILAP_EACH (path, &list)
        note(p, *path, ilap_slot_text(arena, ilap_follow(p->before, *path)),
             ilap_slot_text(arena, ilap_follow(p->after, *path)));
}

/* As a JSON object with one member for each item: its field `value`, under its field `key`. */
static const char *summarise(ilap_arena *arena, ilap_slot list, const char *key,
                             const char *value) {
    json_t *summary = list.form && ilap_is_present(list) ? json_object() : NULL;
    ILAP_EACH_SLOT (item, ilap_item_of, list) {
        const char *name = ilap_slot_text(arena, ilap_follow(item, key));
        json_t *member = ilap_slot_json(ilap_follow(item, value));
        ilap_json_set(summary, ilap_equal(key, "path") ? ilap_path_name(name) : name,
                      member ? member : json_true());
    }
    const char *text = ilap_json_as_text(arena, summary);
    json_decref(summary);
    return text;
}

static void note_list(const pair *p, const char *path, const char *key, const char *value) {
    note(p, path, summarise(p->diff->arena, ilap_follow(p->before, path), key, value),
         summarise(p->diff->arena, ilap_follow(p->after, path), key, value));
}

void ilap_note_host_differences(ilap_result *diff, const ilap_result *older,
                                const ilap_result *newer) {
    pair p = {diff, NULL, {&ilap_result_form, (void *)older}, {&ilap_result_form, (void *)newer}};
    note_fields(&p, "experiment seed host.name host.os host.arch host.cpu host.cores host.affinity "
                    "host.cpu_quota host.governor host.low_power host.thermal_pressure");
}

void ilap_note_variant_differences(ilap_result *diff, const ilap_variant_result *before,
                                   const ilap_variant_result *after) {
    ilap_arena *arena = diff->arena;
    pair p = {diff,
              after->name,
              {&ilap_variant_form, (void *)before},
              {&ilap_variant_form, (void *)after}};
    note_fields(&p, before->model.source && after->model.source ? "model.source" : "model.path");
    note_fields(&p,
                "model.sha256 requests.sha256 runtime.name runtime.sha256 runtime.build_sha256");
    /* Another tool records what was asked for, and has its own words for a build. */
    bool is_mixed = !ilap_equal(diff->old.source, diff->new.source);
    if (!is_mixed)
        note_fields(
            &p, "runtime.version notes.backends notes.gpu_info notes.model_type notes.model_size");
    ILAP_EACH (sensor, &after->sensors) {
        const ilap_sensor_record *old = ilap_find_sensor(&before->sensors, sensor->name);
        if (old && old->covers && sensor->covers)
            note(&p, ilap_format(arena, "sensors.%s", sensor->name), old->covers, sensor->covers);
    }
    note_list(&p, "model.data_files", "path", "sha256");
    note_list(&p, "inputs", "name", "shape");
    note_list(&p, "placement", "device", "nodes");

    ilap_strings names = {0};
    ILAP_EACH (setting, &before->settings) ilap_push_unique(arena, &names, setting->name);
    ILAP_EACH (setting, &after->settings) ilap_push_unique(arena, &names, setting->name);
    ILAP_EACH (name, &names) {
        const ilap_recorded_setting *old = ilap_find_setting(&before->settings, *name),
                                    *new = ilap_find_setting(&after->settings, *name);
        note(&p, ilap_format(arena, "settings.%s", *name),
             ilap_value_text(arena, is_mixed ? old->requested : old->effective),
             ilap_value_text(arena, is_mixed ? new->requested : new->effective));
    }
}
