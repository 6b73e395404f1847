#include "plan/layers.h"

#include "base/suggest.h"
#include "base/text.h"
#include "model/places.h"
#include "plan/keys.h"
#include "platform/files.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_PREFIX "INFERLAP"

static const char *find_profile(ilap_arena *arena, const ilap_assignment *given,
                                ilap_error *error) {
    const char *name = given->text;
    if (strpbrk(name, "/.") || ilap_is_file(name)) return name;
    const char *known = ilap_own_file(arena, "profiles/p150.yaml", error);
    if (!known) return NULL;
    const char *folder = ilap_path_folder(arena, known);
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

static bool read_entry(ilap_arena *arena, const ilap_tree *entry, bool is_own, bool *seen,
                       ilap_assignments *settings, ilap_error *error) {
    static const char *const others[] = {"env_prefix", NULL};
    const char *place = ilap_tree_place(arena, entry);
    ilap_setting_id id;
    ilap_strings values = {0};
    if (!ilap_find_key(arena, entry, others, &id, error)) return false;
    if (seen[id]) return ILAP_FAIL(error, "%s: it is set above too, under another spelling", place);
    seen[id] = true;
    if (id == ILAP_SET_DEVICE_PROFILE)
        return ILAP_FAIL(error, "%s: a profile cannot name another", place);
    if (is_own && !(ilap_setting_table[id].traits & ILAP_PER_VARIANT)) {
        ilap_error_set(error, "%s: it is for the whole command, and this is one variant's profile",
                       place);
        return ILAP_HINT(error, "Move --device-profile outside the quotes.");
    }
    if (!ilap_read_key(arena, entry, id, &values, error)) return false;
    ILAP_EACH (value, &values)
        if (!ilap_assign(arena, settings, id, ILAP_FROM_PROFILE, place, *value, error))
            return false;
    return true;
}

static bool read_profile(ilap_arena *arena, const ilap_assignment *given,
                         ilap_assignments *settings, const char **prefix, ilap_error *error) {
    const char *path = find_profile(arena, given, error);
    ilap_tree root;
    bool seen[ILAP_SETTING_COUNT] = {0};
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
                  : read_entry(arena, entry, given->source == ILAP_FROM_VARIANT, seen, settings,
                               error)))
            return false;
    return true;
}

static bool read_variable(ilap_arena *arena, const char *prefix, ilap_setting_id id,
                          ilap_assignments *settings, ilap_error *error) {
    const char *special = ilap_setting_table[id].variable;
    char *plain = ilap_format(arena, "%s_%s", prefix, ilap_setting_table[id].name);
    for (char *at = plain + strlen(prefix); *at; at++) *at = (char)toupper((unsigned char)*at);
    if (special && *special == '_') special = ilap_format(arena, "%s%s", prefix, special);
    const char *value = getenv(plain), *other = special ? getenv(special) : NULL, *name = plain;
    if (value && *value && other && *other && !ilap_equal(value, other))
        return ILAP_FAIL(error, "%s and %s are the same setting, and disagree", plain, special);
    if (other && *other) name = special, value = other;
    return !value || !*value ||
           ilap_assign(arena, settings, id, ILAP_FROM_ENVIRONMENT, name, value, error);
}

static void add_typed(ilap_arena *arena, const ilap_assignments *typed, ilap_source source,
                      ilap_assignments *settings) {
    ILAP_EACH (given, typed)
        if (given->source == source) ilap_override(arena, settings, given);
}

bool ilap_layer_settings(ilap_arena *arena, const ilap_assignments *typed,
                         const ilap_assignment *own_profile, ilap_assignments *settings,
                         ilap_error *error) {
    *settings = (ilap_assignments){0};
    for (ilap_setting_id id = 0; id < ILAP_SETTING_COUNT; id++) {
        const char *fallback = ilap_setting_table[id].fallback;
        if (fallback && !ilap_assign(arena, settings, id, ILAP_FROM_DEFAULT,
                                     ilap_flag_of(arena, id), fallback, error))
            return false;
    }
    add_typed(arena, typed, ILAP_FROM_DEFAULT, settings);

    /* The profile sets the prefix, so only the usual one can name the profile. */
    if (!read_variable(arena, USUAL_PREFIX, ILAP_SET_DEVICE_PROFILE, settings, error)) return false;
    const ilap_assignment *named =
        own_profile ? own_profile : ilap_lookup(typed, ILAP_SET_DEVICE_PROFILE);
    if (!named) named = ilap_lookup(settings, ILAP_SET_DEVICE_PROFILE);
    ilap_assignment profile = named ? *named : (ilap_assignment){0};
    const char *prefix = USUAL_PREFIX;
    if (named && !read_profile(arena, &profile, settings, &prefix, error)) return false;

    for (ilap_setting_id id = 0; id < ILAP_SETTING_COUNT; id++)
        if (id != ILAP_SET_DEVICE_PROFILE && !read_variable(arena, prefix, id, settings, error))
            return false;
    add_typed(arena, typed, ILAP_FROM_FLAG, settings);
    return true;
}
