#include "plan/settings.h"

#include "core/base/text.h"

typedef struct {
    const ilap_setting *setting;
    const ilap_setting_group *group;
} entry;

ilap_arena ilap_registry_arena;
static ILAP_LIST(entry) entries;

void ilap_add_settings(const ilap_setting_group *group) {
    for (size_t i = 0; group && group->list[i]; i++) {
        size_t at = entries.count;
        ILAP_PUSH(&ilap_registry_arena, &entries, {0});
        for (; at && entries.items[at - 1].group->section > group->section; at--)
            entries.items[at] = entries.items[at - 1];
        entries.items[at] = (entry){group->list[i], group};
    }
}

const ilap_setting *ilap_setting_at(size_t index) {
    return index < entries.count ? entries.items[index].setting : NULL;
}

const ilap_setting *ilap_setting_named(const char *name) {
    ILAP_EACH (known, &entries)
        if (ilap_equal(known->setting->name, name)) return known->setting;
    return NULL;
}

const ilap_setting_group *ilap_group_of(const ilap_setting *setting) {
    const entry *known = entries.items;
    while (known->setting != setting) known++;
    return known->group;
}

const char *ilap_flag_of(ilap_arena *arena, const ilap_setting *setting) {
    return ilap_format(arena, "--%s", ilap_replace_char(arena, setting->name, '_', '-'));
}

bool ilap_is_for_command(const ilap_setting *setting, const char *command) {
    if (!setting->experiment) return true;
    ilap_arena arena = {0};
    ilap_strings names = ilap_split(&arena, setting->experiment, '|');
    bool is_named = ilap_contains(&names, command);
    ilap_arena_free(&arena);
    return is_named;
}

bool ilap_command_takes(const char *command, unsigned kinds, const ilap_setting *setting) {
    unsigned usual =
        ILAP_IN_EXPERIMENTS | (setting->traits & ILAP_PER_VARIANT ? ILAP_IN_DEVICES : 0);
    /* A suite passes the experiments' settings on to its jobs. */
    if (kinds & ILAP_IN_SUITE && !(setting->traits & ILAP_NOT_IN_SUITES))
        kinds |= ILAP_IN_EXPERIMENTS | ILAP_IN_STEADY;
    else if (setting->experiment)
        return ilap_is_for_command(setting, command);
    return kinds & (setting->commands ? setting->commands : usual);
}
