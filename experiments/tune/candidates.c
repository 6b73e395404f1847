#include "experiments/tune/candidates.h"

#include <string.h>
#include <strings.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "experiments/tune/installed.h"
#include "formats/model.h"
#include "inputs/roles.h"
#include "plan/layers.h"
#include "plan/offers.h"
#include "plan/variant_settings.h"

#define BATCHES "2,4,8,16,32"
#define STREAMS_ON_ACCELERATOR "2,4"

typedef struct {
    ilap_arena *arena;
    ilap_arguments *arguments;
    const ilap_measure *goal;
    const char *scratch;
    ilap_strings *skipped;
    ilap_machine machine;
} listing;

/* NULL where it has none. */
static const char *default_of(const listing *l, const ilap_setting *setting) {
    ilap_assignments parsed = {0};
    ilap_error ignored;
    if (setting == &ilap_threads_setting)
        return ilap_format(l->arena, "%zu", ilap_usable_cores(&l->machine));
    if (!setting->default_text || !ilap_assign(l->arena, &parsed, setting, ILAP_FROM_DEFAULT, "",
                                               setting->default_text, &ignored))
        return NULL;
    return ilap_text_of(&parsed, setting);
}

/* A list's first value stands for the default, unless the setting's own default is in it. */
static void put_defaults_first(const listing *l, ilap_assignments *settings) {
    ILAP_EACH (given, settings) {
        if (given->sweep.count < 2 || !(given->setting->traits & ILAP_PER_VARIANT)) continue;
        const char *usual = default_of(l, given->setting);
        ilap_strings values = {0};
        if (usual && ilap_contains(&given->sweep, usual)) ILAP_PUSH(l->arena, &values, usual);
        ILAP_EACH (value, &given->sweep) ilap_push_unique(l->arena, &values, *value);
        given->sweep = values;
        ilap_choose(given, 0);
        given->sweep = values;
    }
}

static bool has_open_batch(const ilap_occasion *o) {
    static const char *const fixing[] = {"input", "inputs", "shape", "expect", "items", "rotate"};
    bool is_open = false;
    for (size_t i = 0; i < ILAP_COUNT(fixing); i++)
        if (ilap_is_given(o->settings, fixing[i])) return false;
    ILAP_EACH (port, &o->model->signature.inputs) {
        int axis = ilap_batch_axis(port);
        if (axis < 0 || port->dims[axis].size >= 0) continue;
        if (port->dims[axis].name &&
            ilap_lookup_key(o->settings, &ilap_dim_setting, port->dims[axis].name))
            return false;
        is_open = true;
    }
    return is_open;
}

static void offer_streams(ilap_occasion *o) {
    size_t cores = ilap_usable_cores(o->machine);
    ilap_buffer counts = {.arena = o->arena};
    for (size_t count = 2; count < 2 * cores; count *= 2) {
        ilap_buffer_separate(&counts, ",");
        ilap_buffer_printf(&counts, "%zu", ILAP_MIN(count, cores));
    }
    ilap_offer_values(o, ilap_streams_setting.name,
                      ilap_is_on_cpu(o) ? ilap_buffer_text(&counts) : STREAMS_ON_ACCELERATOR);
}

static void gather_offers(const listing *l, const ilap_engine *engine, ilap_occasion *o) {
    bool is_for_items = l->goal->observed == ILAP_PER_ITEM;
    o->is_for_throughput = is_for_items || l->goal->observed == ILAP_COMPLETIONS;
    if (ilap_is_on_cpu(o)) ilap_offer_threads(o);
    if (engine->tuning->offer) engine->tuning->offer(o);
    if (o->is_for_throughput) offer_streams(o);
    if (is_for_items && (engine->traits & ILAP_TAKES_TENSORS) && has_open_batch(o))
        ilap_offer_values(o, ilap_batch_setting.name, BATCHES);
}

/* In place of any value that the argument has. */
static bool choose(ilap_arena *arena, ilap_variant_argument *argument, const char *path,
                   const char *value, bool is_offered, ilap_error *error) {
    const char *dot = strchr(path, '.');
    const ilap_setting *setting = ilap_setting_named(ilap_strndup(arena, path, strcspn(path, ".")));
    ilap_assignments own = {0};
    ILAP_EACH (given, &argument->own) ILAP_PUSH(arena, &own, *given);
    ilap_unset(&own, setting, dot ? dot + 1 : NULL);
    if (!ilap_assign(arena, &own, setting, ILAP_FROM_VARIANT, ilap_flag_of(arena, setting),
                     dot ? ilap_format(arena, "%s=%s", dot + 1, value) : value, error))
        return false;
    own.items[own.count - 1].is_offered = is_offered;
    own.items[own.count - 1].is_chosen = setting != &ilap_engine_setting;
    argument->own = own;
    return true;
}

/* Each offer from `next` on is first left as it is, and then takes each of its values. */
static bool add_combinations(const listing *l, const ilap_occasion *o, size_t next,
                             const ilap_variant_argument *argument, ilap_error *error) {
    if (next == o->offers.count) {
        ILAP_PUSH(l->arena, &l->arguments->variants, *argument);
        return true;
    }
    const ilap_offer *offer = &o->offers.items[next];
    if (!add_combinations(l, o, next + 1, argument, error)) return false;
    ILAP_EACH (value, &offer->values) {
        ilap_variant_argument with = *argument;
        if (!choose(l->arena, &with, offer->path, *value, true, error) ||
            !add_combinations(l, o, next + 1, &with, error))
            return false;
    }
    return true;
}

static ilap_listed_device find_device(const ilap_occasion *o, const char *name) {
    if (!name || strcasecmp(name, "auto") == 0) name = "cpu";
    ILAP_EACH (device, &o->devices)
        if (strcasecmp(device->name, name) == 0) return *device;
    return (ilap_listed_device){name, ""};
}

/* So that the plan does not say that every variant outranks it. */
static void note_as_used(const listing *l, const ilap_setting *setting) {
    ILAP_EACH (given, &l->arguments->settings) given->is_optional |= given->setting == setting;
}

static bool add_on_engine(const listing *l, const ilap_variant_argument *argument,
                          const ilap_assignments *settings, const ilap_engine *engine,
                          ilap_error *error) {
    ilap_occasion usual = {l->arena, &l->machine, argument->opened, settings};
    if (!engine->tuning) return add_combinations(l, &usual, 0, argument, error);
    const ilap_setting *chooser = engine->tuning->device_setting;
    bool is_given = chooser && ilap_is_given(settings, chooser->name);
    ilap_strings devices = {0};
    ilap_installed found =
        ilap_look_at_engine(l->arena, engine, settings, l->scratch, !is_given, l->skipped);
    usual.devices = found.devices;
    if (is_given) devices = ilap_lookup(settings, chooser)->sweep;
    if (!is_given) ILAP_PUSH(l->arena, &devices, NULL);
    ILAP_EACH (name, &found.accelerators) ILAP_PUSH(l->arena, &devices, *name);
    ILAP_EACH (name, &devices) {
        ilap_occasion o = usual;
        ilap_variant_argument on_device = *argument;
        o.device = find_device(&o, *name);
        gather_offers(l, engine, &o);
        if (chooser && *name && devices.count > 1) {
            note_as_used(l, chooser);
            if (!choose(l->arena, &on_device, chooser->name, *name, false, error)) return false;
        }
        if (!add_combinations(l, &o, 0, &on_device, error)) return false;
    }
    return true;
}

static bool merge_settings(const listing *l, const ilap_variant_argument *argument,
                           ilap_assignments *merged, ilap_error *error) {
    const ilap_assignment *profile = ilap_lookup(&argument->own, &ilap_device_profile_setting);
    if (profile && !ilap_layer_settings(l->arena, &l->arguments->settings, profile, merged, error))
        return false;
    if (!profile)
        ILAP_EACH (given, &l->arguments->settings) ILAP_PUSH(l->arena, merged, *given);
    ILAP_EACH (given, &argument->own) ilap_replace(l->arena, merged, given);
    return true;
}

static bool add_model(const listing *l, ilap_variant_argument argument, ilap_error *error) {
    ilap_assignments settings = {0};
    ilap_engine_list engines = {0};
    if (!merge_settings(l, &argument, &settings, error) ||
        !ilap_choose_installed(l->arena, argument.opened, &settings, &engines, l->skipped, error))
        return false;
    ILAP_EACH (engine, &engines) {
        ilap_variant_argument on_engine = argument;
        bool is_named = engines.count > 1 || *engine != ilap_engine_for(argument.opened->format);
        if ((is_named && !choose(l->arena, &on_engine, ilap_engine_setting.name, (*engine)->name,
                                 false, error)) ||
            !add_on_engine(l, &on_engine, &settings, *engine, error))
            return false;
    }
    return true;
}

static bool open_model(ilap_arena *arena, const ilap_arguments *typed,
                       ilap_variant_argument *argument, ilap_error *error) {
    for (const ilap_variant_argument *earlier = typed->variants.items; earlier < argument;
         earlier++)
        if (ilap_equal(earlier->model, argument->model)) argument->opened = earlier->opened;
    if (argument->opened) return true;
    argument->opened = ILAP_NEW(arena, ilap_model, 1);
    argument->opened->name = argument->model;
    if (ilap_open_model(arena, argument->opened, error)) return true;
    return argument->place ? ILAP_CONTEXT(error, "%s", argument->place) : false;
}

bool ilap_list_candidates(ilap_arena *arena, ilap_arguments *arguments, const ilap_measure *goal,
                          const char *scratch, ilap_strings *skipped, ilap_error *error) {
    listing l = {arena, arguments, goal, scratch, skipped};
    ilap_arguments typed = *arguments;
    /* The plan says what is wrong with it. */
    ILAP_EACH (argument, &typed.variants)
        if (!*argument->model) return true;
    ilap_read_machine(arena, "", &l.machine);
    put_defaults_first(&l, &arguments->settings);
    arguments->variants.items = NULL;
    arguments->variants.count = arguments->variants.capacity = 0;
    ILAP_EACH (argument, &typed.variants) {
        put_defaults_first(&l, &argument->own);
        if (!open_model(arena, &typed, argument, error) || !add_model(&l, *argument, error))
            return false;
    }
    return true;
}
