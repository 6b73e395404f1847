#include "plan/names.h"

#include <string.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "plan/variant_settings.h"

static const char *stem_of(ilap_arena *arena, const ilap_model *model) {
    if (model->stem) return model->stem;
    if (model->format && model->format->folder_file) {
        const char *folder = ilap_path_folder(arena, model->file.path),
                   *own = ilap_path_name(folder);
        /* A link keeps its own name, and "." has none. */
        return own[strspn(own, ".")] ? own : ilap_path_name(ilap_path_resolve(arena, folder));
    }
    const char *name = ilap_path_name(model->name);
    size_t length =
        model->format && model->format->stem_length ? model->format->stem_length(name) : 0;
    const char *end = length ? name + length : strrchr(name, '.');
    return end && end != name ? ilap_strndup(arena, name, (size_t)(end - name)) : name;
}

/* The innermost part of `path` that differs from the part of `other` at the same depth. */
static const char *distinct_part(ilap_arena *arena, const char *path, const char *other) {
    ilap_strings mine = ilap_path_parts(arena, path), theirs = ilap_path_parts(arena, other);
    for (size_t depth = 1; depth <= mine.count; depth++) {
        const char *part = mine.items[mine.count - depth];
        if (*part &&
            (depth > theirs.count || strcmp(part, theirs.items[theirs.count - depth]) != 0))
            return part;
    }
    return NULL;
}

const char *ilap_label_of_setting(ilap_arena *arena, const ilap_setting *setting) {
    return setting->alias && (setting->engine || setting->engine_traits == ILAP_TAKES_PROMPTS)
               ? setting->alias
               : ilap_replace_char(arena, setting->name, '_', '-');
}

static const char *label_of(ilap_arena *arena, const ilap_assignment *given) {
    const ilap_setting *setting = given->setting;
    const char *name = ilap_label_of_setting(arena, given->setting);
    if (setting->type == ILAP_VALUE_BOOL && setting->placeholder &&
        !ilap_equal(given->text, setting->choices))
        return ilap_format(arena, "%s=%.0f", name, given->number);
    if (!setting->placeholder)
        return ilap_format(arena, "%s%s", given->number != 0 ? "" : "no-", name);
    return ilap_format(arena, "%s=%s", given->key ? given->key : name, given->text);
}

/* Whether another variant has a model of its name on another engine. A target is no such model. */
static bool differs_in_engine(ilap_arena *arena, const ilap_variant *variant,
                              const ilap_variant *all, size_t count) {
    for (const ilap_variant *other = all; other < all + count; other++)
        if (other->backend.engine != variant->backend.engine &&
            !((other->traits | variant->traits) & ILAP_RUNS_USER_CODE) &&
            ilap_equal(stem_of(arena, other->model), stem_of(arena, variant->model)))
            return true;
    return false;
}

static const char *base_name(ilap_arena *arena, const ilap_variant *variant,
                             const ilap_variant *all, size_t count, bool with_test) {
    const char *given = ilap_text_of(&variant->settings, &ilap_name_setting);
    ilap_buffer name = {.arena = arena};
    ilap_buffer_puts(&name, given ? given : stem_of(arena, variant->model));
    if (!given && variant->model->function)
        ilap_buffer_printf(&name, ":%s", variant->model->function);
    if (variant->sweeps_engines || (!given && differs_in_engine(arena, variant, all, count)))
        ilap_buffer_printf(&name, " %s", variant->backend.engine->name);
    if (with_test && variant->test) ilap_buffer_printf(&name, " %s", variant->test);
    ILAP_EACH (swept, &variant->swept) ilap_buffer_printf(&name, " %s", label_of(arena, swept));
    return ilap_buffer_text(&name);
}

static const char *with_folder(ilap_arena *arena, const ilap_variant *variant,
                               const ilap_variant *twin) {
    if (variant->model->address) {
        const char *part = distinct_part(arena, variant->model->name, twin->model->name);
        return part && !ilap_equal(part, stem_of(arena, variant->model))
                   ? ilap_format(arena, "%s %s", variant->name, part)
                   : NULL;
    }
    const char *folder = distinct_part(arena, ilap_path_folder(arena, variant->model->name),
                                       ilap_path_folder(arena, twin->model->name));
    if (!folder || strcmp(folder, ".") == 0) return NULL;
    return ilap_path_join(arena, folder, variant->name);
}

/* For one engine that --engine has load two formats. */
static const char *with_suffix(ilap_arena *arena, const ilap_variant *variant,
                               const ilap_variant *twin) {
    const char *stem = stem_of(arena, variant->model);
    if (variant->model->format == twin->model->format || !variant->model->file.path ||
        !ilap_starts_with(variant->name, stem) ||
        (!ilap_lookup(&variant->settings, &ilap_engine_setting) &&
         !ilap_lookup(&twin->settings, &ilap_engine_setting)))
        return NULL;
    return ilap_format(arena, "%s%s", ilap_path_name(variant->model->file.path),
                       variant->name + strlen(stem));
}

static const char *with_own_flags(ilap_arena *arena, const ilap_variant *variant,
                                  const ilap_variant *twin) {
    ILAP_EACH (own, &variant->settings) {
        const ilap_assignment *theirs = ilap_lookup_key(&twin->settings, own->setting, own->key);
        if (own->source != ILAP_FROM_VARIANT || own->setting == &ilap_name_setting ||
            own->setting == &ilap_engine_setting || (theirs && ilap_equal(theirs->text, own->text)))
            continue;
        ilap_assignment shown = *own;
        const char *part = distinct_part(arena, own->text, theirs ? theirs->text : "");
        if (part) shown.text = part;
        const char *label = label_of(arena, &shown);
        if (!strstr(variant->name, label)) return ilap_format(arena, "%s %s", variant->name, label);
    }
    return NULL;
}

typedef const char *refinement(ilap_arena *arena, const ilap_variant *variant,
                               const ilap_variant *twin);

/* Lengthens the names that are shared. False when that changes none. */
static bool refine(ilap_arena *arena, ilap_variant *variants, size_t count, refinement *longer) {
    const char **names = ILAP_NEW(arena, const char *, count);
    bool changed = false;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count && !names[i]; j++)
            if (i != j && strcmp(variants[i].name, variants[j].name) == 0)
                names[i] = longer(arena, &variants[i], &variants[j]);
    for (size_t i = 0; i < count; i++) {
        if (names[i]) variants[i].name = names[i];
        changed |= names[i] != NULL;
    }
    return changed;
}

/* Two models swept over input sizes are compared size by size. One alone is compared across them.
 */
static void assign_tests(ilap_arena *arena, ilap_variant *variants, size_t count) {
    ilap_strings tests = {0};
    size_t sized = 0;
    for (ilap_variant *variant = variants; variant < variants + count; variant++) {
        if (ilap_is_language_model(variant)) continue;
        sized++;
        ilap_buffer test = {.arena = arena};
        ILAP_EACH (swept, &variant->swept) {
            if ((swept->setting != &ilap_dim_setting && swept->setting != &ilap_shape_setting) ||
                swept->source == ILAP_FROM_VARIANT)
                continue;
            ilap_buffer_separate(&test, " ");
            ilap_buffer_puts(&test, label_of(arena, swept));
        }
        variant->test = test.data;
        ilap_push_unique(arena, &tests, variant->test);
    }
    if (tests.count != sized && !ilap_contains(&tests, NULL)) return;
    for (size_t i = 0; i < count; i++)
        if (!ilap_is_language_model(&variants[i])) variants[i].test = NULL;
}

/* Calls are paired only where they hold the same requests. */
static void split_tests(ilap_arena *arena, ilap_variant *variants, size_t count,
                        const ilap_setting *setting) {
    ilap_strings values = {0};
    for (size_t i = 0; i < count; i++)
        if (ilap_setting_applies(setting, variants[i].backend.engine))
            ilap_push_unique(arena, &values, ilap_text_of(&variants[i].settings, setting));
    for (ilap_variant *variant = variants; values.count > 1 && variant < variants + count;
         variant++) {
        const ilap_assignment *given = ilap_lookup(&variant->settings, setting);
        if (given)
            variant->test = ilap_format(arena, "%s%s%s", variant->test ? variant->test : "",
                                        variant->test ? " " : "", label_of(arena, given));
    }
}

void ilap_name_variants(ilap_arena *arena, ilap_variant *variants, size_t count) {
    bool several_tests = false;
    for (size_t i = 0; i < count; i++)
        several_tests |= !ilap_equal(variants[i].test, variants[0].test);
    for (size_t i = 0; i < count; i++)
        variants[i].name =
            ilap_valid_utf8(arena, base_name(arena, &variants[i], variants, count, several_tests));
    refine(arena, variants, count, with_folder);
    refine(arena, variants, count, with_suffix);
    while (refine(arena, variants, count, with_own_flags)) {}

    ilap_strings taken = {0};
    for (size_t i = 0; i < count; i++) {
        const char *wanted = ilap_valid_utf8(arena, variants[i].name), *name = wanted;
        for (size_t copy = 2; ilap_contains(&taken, name); copy++)
            name = ilap_format(arena, "%s #%zu", wanted, copy);
        variants[i].name = name;
        ILAP_PUSH(arena, &taken, name);
    }
    assign_tests(arena, variants, count);
    split_tests(arena, variants, count, &ilap_requests_setting);
    split_tests(arena, variants, count, &ilap_batch_setting);
}
