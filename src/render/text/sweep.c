#include "render/text/sweep.h"

#include <string.h>

#include "core/base/text.h"
#include "plan/names.h"
#include "plan/variant_settings.h"

/* More would leave the figures no room. */
enum { MOST_COLUMNS = 4 };

const char *ilap_phrase_swept(const char *setting) {
    const char *dot = strchr(setting, '.');
    return dot ? dot + 1 : setting;
}

/* NULL unless the name has these whole words after its first. */
static const char *remove_words(ilap_arena *arena, const char *name, const char *words) {
    size_t length = strlen(words);
    for (const char *at = strchr(name, ' '); at && length; at = strchr(at + 1, ' '))
        if (strncmp(at + 1, words, length) == 0 && (!at[1 + length] || at[1 + length] == ' '))
            return ilap_format(arena, "%.*s%s", (int)(at - name), name, at + 1 + length);
    return NULL;
}

/* plan/names.c has these ways to put a setting in a name. NULL if it is there in none. */
static const char *remove_setting(ilap_arena *arena, const char *name, const char *path,
                                  const char *value) {
    const ilap_setting *setting = ilap_setting_named(path);
    const char *word = setting ? ilap_label_of_setting(arena, setting) : ilap_phrase_swept(path);
    const char *labels[] = {ilap_format(arena, "%s=%s", word, value),
                            ilap_format(arena, "%s=0", word),
                            ilap_format(arena, "%s=1", word),
                            ilap_format(arena, "no-%s", word),
                            word,
                            setting == &ilap_engine_setting ? value : ""};
    const char *shorter = NULL;
    for (size_t i = 0; !shorter && i < ILAP_COUNT(labels); i++)
        shorter = remove_words(arena, name, labels[i]);
    return shorter;
}

const char *ilap_name_without(ilap_arena *arena, const ilap_variant_result *variant,
                              const ilap_strings *settings) {
    const char *name = variant->name;
    ILAP_EACH (path, settings) {
        const char *value = ilap_pairs_find(&variant->sweep.point, *path),
                   *shorter = value ? remove_setting(arena, name, *path, value) : NULL;
        if (shorter) name = shorter;
    }
    return name;
}

static bool varies(const ilap_result *result, const char *path, const char *value) {
    ILAP_EACH (variant, &result->variants)
        if (!ilap_equal(ilap_pairs_find(&variant->sweep.point, path), value)) return true;
    return false;
}

ilap_sweep ilap_find_sweep(ilap_arena *arena, const ilap_result *result) {
    ilap_sweep sweep = {0};
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (pair, &variant->sweep.point) {
            const char *path = ilap_pair_key(arena, *pair), *value = ilap_pair_value(*pair);
            if (sweep.settings.count < MOST_COLUMNS && !ilap_contains(&sweep.settings, path) &&
                remove_setting(arena, variant->name, path, value) && varies(result, path, value))
                ILAP_PUSH(arena, &sweep.settings, path);
        }
    ILAP_EACH (variant, &result->variants) {
        const char *model = ilap_name_without(arena, variant, &sweep.settings);
        if (variant == result->variants.items && sweep.settings.count) sweep.model = model;
        if (!ilap_equal(model, sweep.model)) sweep.model = NULL;
    }
    return sweep;
}

void ilap_name_row(ilap_table *t, const ilap_sweep *sweep, const ilap_variant_result *variant) {
    ilap_add_text(t, "",
                  sweep->model ? NULL : ilap_name_without(t->arena, variant, &sweep->settings),
                  ILAP_PLAIN);
    ILAP_EACH (path, &sweep->settings) {
        size_t alike = 0;
        ILAP_EACH (other, &sweep->settings)
            alike += ilap_equal(ilap_phrase_swept(*other), ilap_phrase_swept(*path));
        ilap_add_text(t, alike > 1 ? *path : ilap_phrase_swept(*path),
                      ilap_pairs_find(&variant->sweep.point, *path), ILAP_PLAIN);
        ilap_set_need(t, ILAP_NAMES_ROW);
    }
}

const char *ilap_without_model(const ilap_sweep *sweep, const char *name) {
    size_t length = sweep->model ? strlen(sweep->model) : 0;
    return length && ilap_starts_with(name, sweep->model) && name[length] == ' ' ? name + length + 1
                                                                                 : name;
}
