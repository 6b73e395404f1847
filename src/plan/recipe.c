#include "plan/recipe.h"

#include <stdarg.h>

#include "core/base/buffer.h"
#include "core/base/text.h"

void ilap_add_line(ilap_recipe *recipe, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ILAP_PUSH(recipe->arena, &recipe->lines, ilap_format_list(recipe->arena, format, arguments));
    va_end(arguments);
}

const char *ilap_take_key(ilap_recipe *recipe, const char *name, const char *key) {
    const ilap_setting *setting = ilap_setting_named(name);
    const ilap_assignment *given = ilap_lookup_key(&recipe->left, setting, key);
    const char *text = given ? given->text : NULL;
    ilap_unset(&recipe->left, setting, key);
    return text;
}

const char *ilap_take_setting(ilap_recipe *recipe, const char *name) {
    return ilap_take_key(recipe, name, NULL);
}

ilap_strings ilap_take_pairs(ilap_recipe *recipe, const char *name) {
    const ilap_setting *setting = ilap_setting_named(name);
    ilap_strings pairs = ilap_values_of(recipe->arena, &recipe->left, setting);
    ilap_unset(&recipe->left, setting, NULL);
    return pairs;
}

const char *ilap_recipe_text(ilap_recipe *recipe, const char *text) {
    return ilap_in_double_quotes(recipe->arena, text);
}

const char *ilap_recipe_map(ilap_recipe *recipe, const ilap_strings *pairs) {
    ilap_strings entries = {0};
    ILAP_EACH (pair, pairs)
        ILAP_PUSH(recipe->arena, &entries,
                  ilap_format(recipe->arena, "%s: %s",
                              ilap_recipe_text(recipe, ilap_pair_key(recipe->arena, *pair)),
                              ilap_recipe_text(recipe, ilap_pair_value(*pair))));
    return ilap_format(recipe->arena, "{%s}", ilap_join(recipe->arena, &entries, ", "));
}
