#include "plan/layers.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/platform/files.h"
#include "discovery/places.h"
#include "plan/keys.h"
#include "plan/variant_settings.h"

#define USUAL_PREFIX "INFERLAP"

static const char *find_device_profile(ilap_arena *arena, const ilap_assignment *given,
                                       ilap_error *error) {
    const char *name = given->text;
    if (strpbrk(name, "/.") || ilap_is_file(name)) return name;
    const char *folder = ilap_own_file(arena, "profiles", error);
    if (!folder) return NULL;
    ilap_strings names = ilap_list_folder(arena, folder);
    ILAP_EACH (file, &names) *file = ilap_strndup(arena, *file, strcspn(*file, "."));
    if (ilap_contains(&names, name))
        return ilap_path_resolve(arena, ilap_format(arena, "%s/%s.yaml", folder, name));
    ilap_error_set(error, "%s: there is no file or profile named '%s'", given->origin, name);
    ilap_hint_names(error, name, &names, "The profiles that ship are");
    return NULL;
}

static bool read_prefix(ilap_arena *arena, const ilap_tree *entry, const char **prefix,
                        ilap_error *error) {
    char *text = ilap_trim(arena, entry->kind == ILAP_TREE_TEXT ? entry->text : "");
    if (ilap_ends_with(text, "_")) text[strlen(text) - 1] = '\0';
    bool is_name = *text;
    for (const char *at = text; *at; at++) is_name &= isalnum((unsigned char)*at) || *at == '_';
    *prefix = text;
    return is_name || ILAP_FAIL(error, "%s: it takes the start of a variable's name, such as MYAPP",
                                ilap_tree_place(arena, entry));
}

static bool read_entry(ilap_arena *arena, const ilap_tree *entry, bool is_own, ilap_strings *seen,
                       ilap_assignments *settings, ilap_error *error) {
    static const char *const others[] = {"env_prefix", NULL};
    const char *place = ilap_tree_place(arena, entry);
    const ilap_setting *setting;
    ilap_strings values = {0};
    if (!ilap_find_key(arena, entry, others, &setting, error)) return false;
    if (ilap_contains(seen, setting->name))
        return ILAP_FAIL(error, "%s: it is set above too, under another spelling", place);
    ILAP_PUSH(arena, seen, setting->name);
    if (setting == &ilap_device_profile_setting)
        return ILAP_FAIL(error, "%s: a profile cannot name another", place);
    if (is_own && !(setting->traits & ILAP_PER_VARIANT)) {
        ilap_error_set(error, "%s: it is for the whole command, and this is one variant's profile",
                       place);
        return ILAP_HINT(error, "Move --device-profile outside the quotes.");
    }
    if (!ilap_read_key(arena, entry, setting, &values, error)) return false;
    ILAP_EACH (value, &values)
        if (!ilap_assign(arena, settings, setting, ILAP_FROM_PROFILE, place, *value, error))
            return false;
    return true;
}

static bool read_device_profile(ilap_arena *arena, const ilap_assignment *given,
                                ilap_assignments *settings, const char **prefix,
                                ilap_error *error) {
    const char *path = find_device_profile(arena, given, error);
    ilap_tree root;
    ilap_strings seen = {0};
    if (!path || !ilap_read_tree(arena, path, "a profile", &root, error)) return false;
    if (root.kind == ILAP_TREE_NULL) return ILAP_FAIL(error, "%s is empty", path);
    if (root.kind != ILAP_TREE_MAP) {
        ilap_error_set(error, "%s: a profile is a map from settings to values",
                       ilap_tree_place(arena, &root));
        return ILAP_HINT(error, "Write a line such as 'threads: 4' for each.");
    }
    ILAP_EACH (entry, &root.children)
        if (!(ilap_equal(ilap_replace_char(arena, entry->key, '-', '_'), "env_prefix")
                  ? read_prefix(arena, entry, prefix, error)
                  : read_entry(arena, entry, given->source == ILAP_FROM_VARIANT || given->is_swept,
                               &seen, settings, error)))
            return false;
    return true;
}

static bool read_variable(ilap_arena *arena, const char *prefix, const ilap_setting *setting,
                          ilap_assignments *settings, ilap_error *error) {
    const char *special = setting->variable;
    const char *plain = ilap_format(arena, "%s_%s", prefix, ilap_uppercase(arena, setting->name));
    if (special && *special == '_') special = ilap_format(arena, "%s%s", prefix, special);
    const char *value = getenv(plain), *other = special ? getenv(special) : NULL, *name = plain;
    if (value && *value && other && *other && !ilap_equal(value, other))
        return ILAP_FAIL(error, "%s and %s are the same setting, and disagree", plain, special);
    if (other && *other) name = special, value = other;
    return !value || !*value ||
           ilap_assign(arena, settings, setting, ILAP_FROM_ENVIRONMENT, name, value, error);
}

static void add_typed(ilap_arena *arena, const ilap_assignments *typed, ilap_source source,
                      ilap_assignments *settings) {
    ILAP_EACH (given, typed)
        if (given->source == source) ilap_override(arena, settings, given);
}

bool ilap_layer_settings(ilap_arena *arena, const ilap_assignments *typed,
                         const ilap_assignment *own_device_profile, ilap_assignments *settings,
                         ilap_error *error) {
    *settings = (ilap_assignments){0};
    ILAP_EACH_SETTING (setting) {
        const char *default_text = setting->default_text;
        if (default_text && !ilap_assign(arena, settings, setting, ILAP_FROM_DEFAULT,
                                         ilap_flag_of(arena, setting), default_text, error))
            return false;
    }
    add_typed(arena, typed, ILAP_FROM_DEFAULT, settings);

    /* The profile sets the prefix, so only the usual one can name the profile. */
    if (!read_variable(arena, USUAL_PREFIX, &ilap_device_profile_setting, settings, error))
        return false;
    const ilap_assignment *named =
        own_device_profile ? own_device_profile : ilap_lookup(typed, &ilap_device_profile_setting);
    if (!named) named = ilap_lookup(settings, &ilap_device_profile_setting);
    ilap_assignment profile = named ? *named : (ilap_assignment){0};
    const char *prefix = USUAL_PREFIX;
    if (named && !read_device_profile(arena, &profile, settings, &prefix, error)) return false;

    ILAP_EACH_SETTING (setting)
        if (setting != &ilap_device_profile_setting &&
            !read_variable(arena, prefix, setting, settings, error))
            return false;
    add_typed(arena, typed, ILAP_FROM_FLAG, settings);
    return true;
}
