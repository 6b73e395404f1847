#include "inputs/given.h"

#include <string.h>

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "inputs/files.h"
#include "inputs/keys.h"
#include "inputs/targets.h"
#include "plan/variant_settings.h"

static bool looks_like_a_file(const char *text) {
    static const char *const endings[] = {".npy", ".npz", ".pb", ".png", ".jpg", ".jpeg"};
    for (size_t i = 0; i < ILAP_COUNT(endings); i++)
        if (ilap_ends_with(text, endings[i])) return true;
    return ilap_is_file(text);
}

static bool read_one(ilap_arena *arena, ilap_file_cache *cache, const char *text, ilap_input *input,
                     ilap_error *error) {
    ilap_given *given = &input->given;
    *given = (ilap_given){.text = text};
    if (input->port->type != ILAP_STRING && ilap_parse_literal(arena, text, &given->literal)) {
        given->kind = ILAP_GIVEN_LITERAL;
        return true;
    }
    if (!looks_like_a_file(text) && ilap_path_name(text) == text &&
        input->port->type != ILAP_STRING) {
        ilap_error_set(error, "'%s' is neither a value nor a file", text);
        return ILAP_HINT(error, "It takes ones, zeros, a number, a range such as 0..99, a list "
                                "such as 0.5,1,2, or a .npy, .pb, PNG or JPEG file.");
    }
    given->kind = ILAP_GIVEN_TEXT;
    if (input->port->type == ILAP_STRING && !looks_like_a_file(text)) return true;

    ilap_file_content content;
    if (!ilap_read_tensor_file(arena, cache, text, NULL, &content, error)) return false;
    given->kind = content.picture.rgba ? ILAP_GIVEN_PICTURE : ILAP_GIVEN_TENSOR;
    given->picture = content.picture;
    if (content.picture.rgba) return true;
    const ilap_tensor *tensor = content.tensors.count == 1
                                    ? content.tensors.items
                                    : ilap_find_tensor(&content.tensors, input->port->name);
    if (!tensor)
        return ILAP_FAIL(error, "%s holds several arrays, and none is named '%s'", text,
                         input->port->name);
    given->tensor = *tensor;
    return true;
}

static bool read_set(ilap_arena *arena, ilap_file_cache *cache, const ilap_assignment *setting,
                     const char *prefix, ilap_tensors *set, ilap_error *error) {
    ilap_file_content content;
    if (!ilap_read_tensor_file(arena, cache, setting->text, prefix, &content, error))
        return ILAP_CONTEXT(error, "%s", setting->origin);
    *set = content.tensors;
    if (!content.picture.rgba) return true;
    ilap_error_set(error, "%s: %s is an image, not a set of tensors", setting->origin,
                   setting->text);
    return ILAP_HINT(error, "An image goes to one input, with --input NAME=FILE.");
}

/* A file may hold more than a model takes, such as labels. That is a mistake only when a port is
 * left without a tensor too, as a misspelt name leaves one. */
static bool check_leftovers(ilap_arena *arena, const ilap_assignment *setting,
                            const ilap_feed *feed, const ilap_tensors *set, const bool *used,
                            const ilap_strings *unserved, ilap_error *error) {
    const char *thing = setting->setting == &ilap_expect_setting ? "output" : "input";
    for (size_t i = 0; i < set->count; i++) {
        const char *name = set->items[i].name;
        if (used[i] || (!unserved->count && *name)) continue;
        ilap_error_set(error, "%s: %s has %s, for which %s has no %s", setting->origin,
                       setting->text,
                       *name ? ilap_format(arena, "a tensor named '%s'", name)
                             : ilap_format(arena, "a tensor number %zu", i),
                       feed->variant->model->name, thing);
        return ilap_hint_names(error, name, unserved,
                               ilap_format(arena, "The %ss without one are", thing));
    }
    return true;
}

static bool take_from_set(ilap_arena *arena, ilap_file_cache *cache, ilap_feed *feed,
                          const ilap_feed *declared, const ilap_assignment *setting,
                          ilap_error *error) {
    if (ilap_is_inherited(declared, setting)) return true;
    const ilap_signature *signature = &feed->variant->model->signature;
    ilap_tensors set;
    if (!read_set(arena, cache, setting, "input", &set, error)) return false;
    /* With no names of its own, a target gets the declared ones, or else of the files. */
    for (size_t i = 0; ilap_takes_any_input(feed) && i < set.count; i++) {
        ilap_tensor *tensor = &set.items[i];
        if (!*tensor->name)
            tensor->name = declared && i < declared->inputs.count
                               ? declared->inputs.items[i].port->name
                               : ilap_format(arena, "input_%zu", i);
        ilap_add_target_input(arena, feed, declared, tensor->name);
    }
    ILAP_EACH (port, &signature->overridable)
        if (ilap_find_tensor(&set, port->name) && !ilap_find_input(feed, port->name) &&
            !ilap_add_input(arena, feed, port, port->name, error))
            return false;

    bool *used = ILAP_NEW(arena, bool, set.count);
    ilap_strings unserved = {0};
    ILAP_EACH (input, &feed->inputs) {
        const ilap_port *listed = ilap_find_port(&signature->inputs, input->port->name);
        const ilap_tensor *tensor =
            listed ? ilap_tensor_for(&set, &signature->inputs,
                                     (size_t)(listed - signature->inputs.items), input->key)
                   : ilap_find_tensor(&set, input->port->name);
        if (tensor) {
            used[tensor - set.items] = true;
            input->given =
                (ilap_given){.kind = ILAP_GIVEN_TENSOR, .text = setting->text, .tensor = *tensor};
        } else if (!ilap_setting_for(feed, input, &ilap_input_setting)) {
            ILAP_PUSH(arena, &unserved, input->port->name);
        }
    }
    for (size_t i = 0; i < set.count; i++)
        if (!used[i]) ILAP_PUSH(arena, &feed->leftovers, set.items[i].name);
    return check_leftovers(arena, setting, feed, &set, used, &unserved, error);
}

bool ilap_read_given_inputs(ilap_arena *arena, ilap_feed *feeds, size_t count, ilap_error *error) {
    ilap_file_cache cache = {0};
    for (ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        const ilap_assignment *set = ilap_lookup(&feed->variant->settings, &ilap_inputs_setting);
        if (set && !take_from_set(arena, &cache, feed, ilap_declared_feed_for(feeds, count, feed),
                                  set, error))
            return false;
        ILAP_EACH (input, &feed->inputs) {
            const ilap_assignment *own = ilap_setting_for(feed, input, &ilap_input_setting);
            bool outranked = own && set && input->given.kind && set->source > own->source;
            if (own && !outranked && !read_one(arena, &cache, own->text, input, error))
                return ILAP_CONTEXT(error, "%s %s", own->origin, own->key);
        }
        if (!ilap_close_ports(arena, feed, error)) return false;
    }
    return true;
}

static bool match_outputs(ilap_arena *arena, ilap_feed *feed, const ilap_model *first,
                          const ilap_assignment *setting, const ilap_tensors *set,
                          ilap_error *error) {
    const ilap_ports *ports = &feed->variant->model->signature.outputs;
    bool *used = ILAP_NEW(arena, bool, set->count);
    ilap_strings unserved = {0};
    const char **keys = ilap_keys_for(arena, &first->signature.outputs, ports,
                                      first->format != feed->variant->model->format);
    for (size_t i = 0; i < ports->count; i++) {
        const ilap_tensor *tensor = ilap_tensor_for(set, ports, i, keys[i]);
        if (!tensor) {
            ILAP_PUSH(arena, &unserved, ports->items[i].name);
            continue;
        }
        used[tensor - set->items] = true;
        ILAP_PUSH(arena, &feed->expected, *tensor);
        feed->expected.items[feed->expected.count - 1].name = ports->items[i].name;
    }
    /* One file may hold the inputs too. Any other tensor in it is an output that the model lacks.
     */
    for (size_t i = 0; i < set->count; i++) {
        used[i] |= ilap_find_input(feed, set->items[i].name) != NULL;
        if (!used[i]) ILAP_PUSH(arena, &feed->expected, set->items[i]);
    }
    return check_leftovers(arena, setting, feed, set, used, &unserved, error);
}

bool ilap_read_expected_outputs(ilap_arena *arena, ilap_feed *feeds, size_t count,
                                ilap_error *error) {
    ilap_file_cache cache = {0};
    for (ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        const ilap_assignment *setting =
            ilap_lookup(&feed->variant->settings, &ilap_expect_setting);
        ilap_tensors set;
        if (!setting) continue;
        if (!read_set(arena, &cache, setting, "output", &set, error)) return false;
        /* Only a running adapter can name its outputs. */
        if (!feed->variant->model->signature.outputs.count)
            feed->expected = set;
        else if (!match_outputs(arena, feed, feeds[0].variant->model, setting, &set, error))
            return false;
    }
    return true;
}
