#include "plan/keys.h"

#include <string.h>
#include <unistd.h>

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/base/words.h"
#include "core/platform/files.h"
#include "native.h"

bool ilap_find_key(ilap_arena *arena, const ilap_tree *entry, const char *const *others,
                   const ilap_setting **found, ilap_error *error) {
    const char *key = ilap_replace_char(arena, entry->key + strspn(entry->key, "-"), '-', '_');
    ilap_strings known = {0};
    ILAP_EACH_SETTING (setting) {
        *found = setting;
        if (ilap_equal(key, setting->name) || ilap_equal(key, setting->alias)) return true;
        ILAP_PUSH(arena, &known, setting->name);
    }
    for (; *others; others++) ILAP_PUSH(arena, &known, *others);
    const char *nearest = ilap_suggest(ilap_lowercase(arena, key), &known);
    ilap_error_set(error, "%s:%zu: there is no key '%s'", entry->path, entry->line, entry->key);
    if (nearest) return ILAP_HINT(error, "Did you mean '%s'?", nearest);
    return ILAP_HINT(error, "Keys are the names of flags, which 'inferlap --help' lists.");
}

/* A path in the node's file, as one from the current folder. */
static const char *path_beside(ilap_arena *arena, const ilap_tree *node, const char *path) {
    const char *folder = ilap_path_folder(arena, node->path);
    bool stands = ilap_path_is_absolute(path) || ilap_equal(path, "-") || ilap_equal(folder, ".");
    return stands ? path : ilap_path_join(arena, folder, path);
}

bool ilap_names_path(const ilap_setting *setting, const char *value, const char *path) {
    /* A plain word such as "fast" is no path, whatever lies beside the file. */
    bool may_be = (setting->traits & ILAP_MAY_BE_PATH) &&
                  (strpbrk(value, "." ILAP_SEPARATORS) || !(setting->traits & ILAP_KEYED));
    return (setting->traits & ILAP_IS_PATH) || (may_be && access(path, F_OK) == 0);
}

static bool add_value(ilap_arena *arena, const ilap_tree *node, const ilap_setting *setting,
                      const char *key, const char *text, ilap_strings *values, ilap_error *error) {
    if (!key && (setting->traits & ILAP_KEYED) && strchr(text, '=')) {
        key = ilap_pair_key(arena, text);
        text = ilap_pair_value(text);
    }

    const char *value =
        setting->traits & ILAP_IS_COMMAND ? text : ilap_expand_value(arena, text, error);
    if (!value) return ILAP_CONTEXT(error, "%s", ilap_tree_place(arena, node));
    if (!key) value = ilap_trim(arena, value);
    const char *path = path_beside(arena, node, value);
    if (*value && ilap_names_path(setting, value, path)) value = path;
    ILAP_PUSH(arena, values, key ? ilap_format(arena, "%s=%s", key, value) : value);
    return true;
}

/* NULL unless it is text, or a list of texts. */
static const char *joined(ilap_arena *arena, const ilap_tree *node) {
    ilap_strings texts = {0};
    if (node->kind != ILAP_TREE_LIST) return node->kind == ILAP_TREE_NULL ? "" : node->text;
    ILAP_EACH (item, &node->children) {
        if (item->kind != ILAP_TREE_TEXT) return NULL;
        ILAP_PUSH(arena, &texts, item->text);
    }
    return ilap_join(arena, &texts, ",");
}

static bool refuse_shape(ilap_arena *arena, const ilap_tree *entry, const ilap_setting *setting,
                         ilap_error *error) {
    return ILAP_FAIL(error, "%s: it takes %s, not %s", ilap_tree_place(arena, entry),
                     setting->traits & ILAP_KEYED ? "a map from names to values"
                     : setting->traits & (ILAP_SWEEPS | ILAP_REPEATS)
                         ? "a value or a list of values"
                         : "one value",
                     entry->kind == ILAP_TREE_MAP ? "this map" : "this list");
}

bool ilap_read_key(ilap_arena *arena, const ilap_tree *entry, const ilap_setting *setting,
                   ilap_strings *values, ilap_error *error) {
    bool is_map = entry->kind == ILAP_TREE_MAP;
    if (entry->kind == ILAP_TREE_NULL) return true;
    if (setting->traits & (is_map ? ILAP_KEYED : ILAP_KEYED | ILAP_REPEATS) &&
        entry->kind != ILAP_TREE_TEXT) {
        ILAP_EACH (item, &entry->children) {
            const char *text = joined(arena, item);
            if (!text) return refuse_shape(arena, entry, setting, error);
            if (!add_value(arena, item, setting, is_map ? item->key : NULL, text, values, error))
                return false;
        }
        return true;
    }
    bool takes_list = setting->traits & (ILAP_SWEEPS | ILAP_TAKES_LIST);
    const char *text = takes_list ? joined(arena, entry) : entry->text;
    if (!text) return refuse_shape(arena, entry, setting, error);
    /* A file has lists for sweeps, so there "32,768" is more likely one number. */
    const char *comma = entry->text && setting->type == ILAP_VALUE_SIZE ? strchr(text, ',') : NULL;
    if (comma && strspn(comma + 1, "0123456789") == 3) {
        ilap_error_set(error, "%s: '%s' could be one number or a sweep",
                       ilap_tree_place(arena, entry), text);
        return ILAP_HINT(error, "Write a number with no commas, and a sweep in square brackets.");
    }
    return add_value(arena, entry, setting, NULL, text, values, error);
}
