#include "experiments/tune/space.h"

#include <math.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/files.h"
#include "plan/variant_settings.h"

/* With no setting, it is the model. */
typedef struct {
    const char *path;
    const ilap_setting *setting;
    const char *key;
    bool needs_folders; /* to tell the models apart */
} axis;
typedef ILAP_LIST(axis) axes;

/* NULL where its engine has no such setting. */
static const char *value_on(const axis *a, const ilap_variant *variant) {
    if (!a->setting)
        return a->needs_folders ? variant->model->name : ilap_path_name(variant->model->name);
    if (a->setting == &ilap_engine_setting) return variant->backend.engine->name;
    const ilap_assignment *given = ilap_lookup_key(&variant->settings, a->setting, a->key);
    if (given) return given->text;
    if (a->setting == &ilap_batch_setting) return "1";
    return ilap_setting_applies(a->setting, variant->backend.engine) ? ILAP_UNSET : NULL;
}

static ilap_strings list_values(ilap_arena *arena, const ilap_plan *plan, const axis *a) {
    ilap_strings values = {0};
    ILAP_EACH (variant, &plan->variants)
        if (value_on(a, variant)) ilap_push_unique(arena, &values, value_on(a, variant));
    return values;
}

static axes find_axes(ilap_arena *arena, const ilap_plan *plan) {
    ilap_assignments given = {0};
    axes all = {0}, varying = {0};
    axis by_name = {"model"}, by_path = {"model", .needs_folders = true};
    ILAP_PUSH(arena, &all,
              list_values(arena, plan, &by_name).count < list_values(arena, plan, &by_path).count
                  ? by_path
                  : by_name);
    ILAP_PUSH(arena, &all, {ilap_engine_setting.name, &ilap_engine_setting});
    ILAP_EACH (variant, &plan->variants)
        ILAP_EACH (own, &variant->settings)
            if (own->setting != &ilap_engine_setting && own->setting != &ilap_name_setting &&
                (own->source != ILAP_FROM_DEFAULT || own->setting == &ilap_threads_setting) &&
                !ilap_lookup_key(&given, own->setting, own->key))
                ILAP_PUSH(arena, &given, *own);
    ILAP_EACH_SETTING (setting)
        ILAP_EACH (own, &given)
            if (own->setting == setting)
                ILAP_PUSH(arena, &all, {ilap_path_of_setting(arena, own), setting, own->key});
    ILAP_EACH (a, &all)
        if (list_values(arena, plan, a).count > 1) ILAP_PUSH(arena, &varying, *a);
    return varying;
}

/* Numbers lie evenly by their rank. Anything else is far from all the rest. */
static double place_among(const ilap_strings *values, const char *value) {
    ilap_error ignored;
    double own = 0, other, below = 0, numbers = 0, apart = 0;
    bool is_number = value && ilap_parse_real(value, &own, &ignored);
    ILAP_EACH (text, values) {
        if (ilap_equal(*text, value)) apart = (double)ILAP_INDEX(text, values) + 1;
        if (!is_number || !ilap_parse_real(*text, &other, &ignored)) continue;
        numbers++;
        below += other < own;
    }
    return is_number ? below / fmax(numbers - 1, 1) : ILAP_FAR_APART * (apart + 1);
}

/* Half the threads seldom take twice the time, and mostly take more. */
static double guess_score(const ilap_variant *variant, const ilap_variant *usual) {
    const ilap_assignment *threads = ilap_lookup(&variant->settings, &ilap_threads_setting);
    if (!threads || !threads->is_offered) return 0;
    return fabs(log(threads->number /
                    ilap_number_of(&usual->settings, &ilap_threads_setting, threads->number))) /
           2;
}

static bool sets_work(const ilap_variant *variant, const ilap_assignment *given) {
    const ilap_setting *setting = given->setting;
    if (setting == &ilap_items_setting) return true;
    return (setting == &ilap_dim_setting || setting == &ilap_shape_setting ||
            setting == &ilap_max_tokens_setting) &&
           ilap_lookup_key(&variant->swept, setting, given->key);
}

/* The plan has done so for batches, sets of requests and a language model's tests. */
static void separate_works(ilap_arena *arena, ilap_plan *plan) {
    const char **works = ILAP_NEW(arena, const char *, plan->variants.count);
    bool differ = false;
    for (size_t i = 0; i < plan->variants.count; i++) {
        const ilap_variant *variant = &plan->variants.items[i];
        ilap_strings parts = {0};
        if (variant->test) parts = ilap_split(arena, variant->test, ' ');
        ILAP_EACH (given, &variant->settings)
            if (sets_work(variant, given))
                ilap_push_unique(arena, &parts,
                                 ilap_format(arena, "%s=%s",
                                             given->key ? given->key : given->setting->name,
                                             given->text));
        works[i] = parts.count ? ilap_join(arena, &parts, " ") : NULL;
        differ |= !ilap_equal(works[i], works[0]);
    }
    for (size_t i = 0; differ && i < plan->variants.count; i++)
        plan->variants.items[i].test = plan->variants.items[i].standing.test = works[i];
}

ilap_space ilap_map_space(ilap_arena *arena, ilap_plan *plan) {
    const ilap_variant *all = plan->variants.items;
    size_t count = plan->variants.count;
    axes found = find_axes(arena, plan);
    ilap_space space = {ILAP_NEW(arena, ilap_spot, count),
                        {count, found.count, ILAP_NEW(arena, double, count *found.count),
                         ILAP_NEW(arena, double, count)}};
    separate_works(arena, plan);
    ILAP_EACH (a, &found) {
        ilap_strings values = list_values(arena, plan, a);
        for (size_t i = 0; i < count; i++) {
            const char *value = value_on(a, &all[i]), *usual = value_on(a, all);
            space.places.at[i * found.count + ILAP_INDEX(a, &found)] = place_among(&values, value);
            if (!value) continue;
            /* Where the default's engine lacks a setting, its usual value is no change. */
            const ilap_assignment *given = ilap_lookup_key(&all[i].settings, a->setting, a->key);
            bool is_usual = !usual && given && given->source == ILAP_FROM_DEFAULT;
            ILAP_PUSH(arena, &space.spots[i].settings, {a->path, is_usual ? ILAP_UNSET : value});
            space.spots[i].changes += !ilap_equal(value, usual ? usual : values.items[0]);
        }
    }
    for (size_t i = 0; i < count; i++) space.places.guesses[i] = guess_score(&all[i], all);
    for (size_t i = 0; i < count; i++)
        while (!ilap_equal(all[space.spots[i].reference].test, all[i].test))
            space.spots[i].reference++;
    return space;
}
