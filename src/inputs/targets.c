#include "inputs/targets.h"

#include <ctype.h>
#include <string.h>

#include "core/base/text.h"
#include "plan/variant_settings.h"

const ilap_feed *ilap_declared_feed_for(const ilap_feed *feeds, size_t count,
                                        const ilap_feed *feed) {
    for (const ilap_feed *other = feeds; other < feeds + count; other++)
        if (ilap_takes_any_input(feed) && other->variant->model->signature.is_declared &&
            ilap_equal(other->variant->test, feed->variant->test))
            return other;
    return NULL;
}

bool ilap_is_inherited(const ilap_feed *declared, const ilap_assignment *setting) {
    return declared && setting->source != ILAP_FROM_VARIANT &&
           (!setting->key || ilap_find_input(declared, setting->key));
}

void ilap_add_target_input(ilap_arena *arena, ilap_feed *feed, const ilap_feed *declared,
                           const char *name) {
    const ilap_input *theirs = declared ? ilap_find_input(declared, name) : NULL;
    ilap_port *open = ILAP_NEW(arena, ilap_port, 1);
    ilap_error ignored;
    open->name = name;
    if (!ilap_find_input(feed, name))
        ilap_add_input(arena, feed, theirs ? theirs->port : open, name, &ignored);
}

/* As NumPy reads it: "3" and "0..99" are integers, and "3.0" and "ones" are not. */
static int32_t type_for(const ilap_given *given) {
    if (given->kind == ILAP_GIVEN_TENSOR) return given->tensor.type;
    if (given->kind != ILAP_GIVEN_LITERAL) return ILAP_FLOAT32;
    if (strcasestr(given->text, "true") || strcasestr(given->text, "false")) return ILAP_BOOL;
    for (const char *at = given->text; *at; at++) {
        if (at[0] == '.' && at[1] == '.')
            at++;
        else if (*at == '.' || isalpha((unsigned char)*at))
            return ILAP_FLOAT32;
    }
    return ILAP_INT64;
}

static ilap_tensor natural_shape(const ilap_given *given) {
    size_t listed = given->literal.is_range ? 0 : given->literal.numbers.count;
    if (given->kind == ILAP_GIVEN_TENSOR) return given->tensor;
    if (given->kind == ILAP_GIVEN_PICTURE)
        return (ilap_tensor){
            .rank = 4,
            .shape = {1, 3, (int64_t)given->picture.height, (int64_t)given->picture.width}};
    return (ilap_tensor){.rank = listed > 1, .shape = {(int64_t)listed}};
}

bool ilap_close_ports(ilap_arena *arena, ilap_feed *feed, ilap_error *error) {
    ILAP_EACH (input, &feed->inputs) {
        if (input->port->type) continue;
        const ilap_assignment *asked = ilap_setting_for(feed, input, &ilap_shape_setting);
        ilap_tensor shape = asked ? (ilap_tensor){0} : natural_shape(&input->given);
        if (asked && !ilap_parse_shape(arena, asked->text, &shape, error))
            return ILAP_CONTEXT(error, "%s %s", asked->origin, asked->key);
        ilap_port *port = ILAP_NEW(arena, ilap_port, 1);
        *port = (ilap_port){.name = input->port->name,
                            .type = type_for(&input->given),
                            .has_shape = true,
                            .rank = shape.rank};
        for (size_t axis = 0; axis < shape.rank; axis++) port->dims[axis].size = shape.shape[axis];
        input->port = port;
        input->tensor = (ilap_tensor){.name = port->name, .type = port->type, .rank = shape.rank};
        memcpy(input->tensor.shape, shape.shape, sizeof shape.shape);
    }
    return true;
}

void ilap_inherit_inputs(ilap_arena *arena, ilap_feed *feed, const ilap_feed *declared) {
    ilap_feed own = *feed;
    if (!declared) return;
    feed->inputs.items = NULL;
    feed->inputs.count = feed->inputs.capacity = 0;
    ILAP_EACH (theirs, &declared->inputs) {
        const ilap_input *input = ilap_find_input(&own, theirs->key);
        ILAP_PUSH(arena, &feed->inputs, input ? *input : *theirs);
    }
    ILAP_EACH (input, &own.inputs)
        if (!ilap_find_input(declared, input->key)) ILAP_PUSH(arena, &feed->inputs, *input);
}
