#include "measures/differences.h"

#include "core/base/text.h"
#include "result/fields.h"
#include "result/json.h"
#include "result/write.h"

static void add_fields(ilap_arena *arena, ilap_notes *facts, ilap_slot owner, const char *paths) {
    ilap_strings list = ilap_split(arena, paths, ' ');
    ILAP_EACH (path, &list)
        ILAP_PUSH(arena, facts, {*path, ilap_slot_text(arena, ilap_follow(owner, *path))});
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

ilap_notes ilap_list_host_facts(ilap_arena *arena, const ilap_result *result) {
    ilap_notes facts = {0};
    add_fields(arena, &facts, (ilap_slot){&ilap_result_form, (void *)result},
               "experiment seed host.name host.os host.arch host.cpu host.cores host.affinity "
               "host.cpu_quota host.governor host.low_power host.thermal_pressure");
    return facts;
}

/* `is_mixed` is for a comparison with another tool's result. That records what was asked for, and
 * has its own words for a build. */
static ilap_notes list_facts(ilap_arena *arena, const ilap_variant_result *variant, bool by_source,
                             bool is_mixed) {
    static const char *const lists[][3] = {{"model.data_files", "path", "sha256"},
                                           {"inputs", "name", "shape"},
                                           {"placement", "device", "nodes"}};
    ilap_slot owner = {&ilap_variant_form, (void *)variant};
    ilap_notes facts = {0};
    ilap_strings hardware = {0};
    add_fields(arena, &facts, owner, by_source ? "model.source" : "model.path");
    add_fields(arena, &facts, owner,
               "model.sha256 requests.sha256 runtime.name runtime.sha256 runtime.build_sha256");
    if (!is_mixed)
        add_fields(
            arena, &facts, owner,
            "runtime.version notes.backends notes.gpu_info notes.model_type notes.model_size");
    for (size_t i = 0; i < ILAP_COUNT(lists); i++)
        ILAP_PUSH(arena, &facts,
                  {lists[i][0],
                   summarise(arena, ilap_follow(owner, lists[i][0]), lists[i][1], lists[i][2])});
    ILAP_EACH (part, &variant->placement)
        if (part->hardware) ILAP_PUSH(arena, &hardware, part->hardware);
    if (hardware.count)
        ILAP_PUSH(arena, &facts, {"placement.hardware", ilap_join(arena, &hardware, ", ")});
    ILAP_EACH (setting, &variant->settings)
        ILAP_PUSH(arena, &facts,
                  {ilap_format(arena, "settings.%s", setting->name),
                   ilap_value_text(arena, is_mixed ? setting->requested : setting->effective)});
    return facts;
}

ilap_notes ilap_list_variant_facts(ilap_arena *arena, const ilap_variant_result *variant) {
    return list_facts(arena, variant, variant->model.source, false);
}

void ilap_compare_facts(ilap_arena *arena, const char *name, const ilap_notes *before,
                        const ilap_notes *after, ilap_differences *differences) {
    ilap_strings fields = {0};
    ILAP_EACH (fact, before) ilap_push_unique(arena, &fields, fact->name);
    ILAP_EACH (fact, after) ilap_push_unique(arena, &fields, fact->name);
    ILAP_EACH (field, &fields) {
        const char *old = ilap_find_note(before, *field), *new = ilap_find_note(after, *field);
        if (!ilap_equal(old, new)) ILAP_PUSH(arena, differences, {name, *field, old, new});
    }
}

/* What another tool does not record is no difference. */
static void note(ilap_result *diff, const char *name, ilap_notes before, ilap_notes after) {
    ilap_differences found = {0};
    ilap_compare_facts(diff->arena, name, &before, &after, &found);
    ILAP_EACH (entry, &found)
        if ((entry->old && entry->new) || (!diff->old.source && !diff->new.source))
            ILAP_PUSH(diff->arena, &diff->differences, *entry);
}

void ilap_note_host_differences(ilap_result *diff, const ilap_result *older,
                                const ilap_result *newer) {
    note(diff, NULL, ilap_list_host_facts(diff->arena, older),
         ilap_list_host_facts(diff->arena, newer));
}

void ilap_note_variant_differences(ilap_result *diff, const ilap_variant_result *before,
                                   const ilap_variant_result *after) {
    ilap_arena *arena = diff->arena;
    bool by_source = before->model.source && after->model.source,
         is_mixed = !ilap_equal(diff->old.source, diff->new.source);
    note(diff, after->name, list_facts(arena, before, by_source, is_mixed),
         list_facts(arena, after, by_source, is_mixed));
    ILAP_EACH (sensor, &after->sensors) {
        const ilap_sensor_record *old = ilap_find_sensor(&before->sensors, sensor->name);
        if (old && old->covers && sensor->covers && !ilap_equal(old->covers, sensor->covers))
            ILAP_PUSH(arena, &diff->differences,
                      {after->name, ilap_format(arena, "sensors.%s", sensor->name), old->covers,
                       sensor->covers});
    }
}
