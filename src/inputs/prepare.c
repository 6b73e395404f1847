#include "inputs/prepare.h"

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "inputs/audio.h"
#include "inputs/counterparts.h"
#include "inputs/given.h"
#include "inputs/invent.h"
#include "inputs/keys.h"
#include "inputs/shapes.h"
#include "inputs/targets.h"
#include "inputs/values.h"
#include "plan/variant_settings.h"

static bool list_inputs(ilap_arena *arena, ilap_feed *feeds, size_t count, ilap_error *error) {
    ilap_ports first = {0};
    const ilap_file_format *first_format = NULL;
    for (ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        const ilap_model *model = feed->variant->model;
        ilap_ports ports = ilap_ports_to_feed(arena, model);
        if (!first.count) first = ports, first_format = model->format;
        const char **keys = ilap_keys_for(arena, &first, &ports, model->format != first_format);
        for (size_t i = 0; i < ports.count; i++) {
            const ilap_port *port = &ports.items[i];
            if (port->optional && port->not_tensor) continue;
            if (!ilap_add_input(arena, feed, port, keys[i], error)) return false;
        }
        ILAP_EACH (port, &feed->variant->model->signature.overridable)
            if (ilap_lookup_key(&feed->variant->settings, &ilap_input_setting, port->name) &&
                !ilap_add_input(arena, feed, port, port->name, error))
                return false;
    }
    return true;
}

static void list_target_inputs(ilap_arena *arena, ilap_feed *feeds, size_t count) {
    for (ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        const ilap_feed *declared = ilap_declared_feed_for(feeds, count, feed);
        ILAP_EACH (given, &feed->variant->settings)
            if (ilap_takes_any_input(feed) &&
                (given->setting == &ilap_input_setting || given->setting == &ilap_shape_setting) &&
                !ilap_is_inherited(declared, given))
                ilap_add_target_input(arena, feed, declared, given->key);
    }
}

static void add_names(ilap_arena *arena, const ilap_feed *feed, const ilap_setting *setting,
                      ilap_strings *names) {
    ILAP_EACH (input, &feed->inputs) {
        if (setting != &ilap_dim_setting) ilap_push_unique(arena, names, input->port->name);
        for (size_t axis = 0; setting == &ilap_dim_setting && axis < input->port->rank; axis++)
            if (input->port->dims[axis].name)
                ilap_push_unique(arena, names, input->port->dims[axis].name);
    }
}

/* A name in a flag must be known to some variant, and one in a variant's quotes to that variant. */
static bool check_names(ilap_arena *arena, const ilap_feed *feeds, size_t count,
                        const ilap_setting *setting, ilap_error *error) {
    const char *thing = setting == &ilap_dim_setting ? "free dimension" : "input";
    ilap_strings all = {0};
    for (size_t i = 0; i < count; i++) add_names(arena, &feeds[i], setting, &all);
    for (const ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        ilap_strings own = {0};
        add_names(arena, feed, setting, &own);
        ILAP_EACH (given, &feed->variant->settings) {
            bool alone = given->source == ILAP_FROM_VARIANT || count == 1;
            const ilap_strings *known = alone ? &own : &all;
            if (given->setting != setting || given->is_optional || ilap_contains(known, given->key))
                continue;
            ilap_error_set(error, "%s: %s has %s %s named '%s'", given->origin,
                           alone ? feed->variant->model->name : "no model",
                           alone                          ? "no"
                           : setting == &ilap_dim_setting ? "a"
                                                          : "an",
                           thing, given->key);
            if (setting == &ilap_dim_setting)
                ilap_error_hint(error, "No dimension has a name; --shape sets a whole shape.");
            return ilap_hint_names(error, given->key, known,
                                   ilap_format(arena, "The %ss are", thing));
        }
    }
    return true;
}

ilap_feed *ilap_draft_feeds(ilap_arena *arena, const ilap_plan *plan, ilap_error *error) {
    size_t count = plan->variants.count;
    ilap_feed *feeds = ILAP_NEW(arena, ilap_feed, count);
    for (size_t i = 0; i < count; i++)
        feeds[i] =
            (ilap_feed){&plan->variants.items[i],
                        .seed = (uint64_t)ilap_number_of(&plan->settings, &ilap_seed_setting, 0),
                        .available_bytes = plan->machine.available_bytes};
    if (!list_inputs(arena, feeds, count, error)) return NULL;
    ilap_match_inputs(arena, feeds, count);
    list_target_inputs(arena, feeds, count);
    if (!check_names(arena, feeds, count, &ilap_dim_setting, error) ||
        !check_names(arena, feeds, count, &ilap_shape_setting, error) ||
        !check_names(arena, feeds, count, &ilap_input_setting, error) ||
        !ilap_read_given_inputs(arena, feeds, count, error) ||
        !ilap_read_expected_outputs(arena, feeds, count, error))
        return NULL;
    ilap_follow_peers(arena, feeds, count);
    ilap_share_limits(feeds, count);
    for (ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        feed->declared = ilap_declared_feed_for(feeds, count, feed);
        if (!ilap_find_audio(arena, feed, error)) return NULL;
        ILAP_EACH (input, &feed->inputs) ILAP_PUSH(arena, &feed->blank, *input);
    }
    return feeds;
}

ilap_feed ilap_blank_feed(ilap_arena *arena, const ilap_feed *feed) {
    ilap_feed copy = *feed;
    copy.inputs = (ilap_inputs){0};
    copy.dims = (ilap_dim_choices){0};
    copy.presets = (ilap_presets){0};
    ILAP_EACH (input, &feed->blank) ILAP_PUSH(arena, &copy.inputs, *input);
    ILAP_EACH (preset, &feed->presets) ILAP_PUSH(arena, &copy.presets, *preset);
    return copy;
}

bool ilap_fill_feeds(ilap_arena *arena, ilap_feed *feeds, size_t count, ilap_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!feeds[i].traffic && !ilap_choose_shapes(arena, &feeds[i], error)) return false;
    if (!ilap_choose_values(arena, feeds, count, error)) return false;
    for (size_t i = 0; i < count; i++)
        if (!feeds[i].traffic) ilap_inherit_inputs(arena, &feeds[i], feeds[i].declared);
    return true;
}
