#include "experiments/tune/shipping.h"

#include <inttypes.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/base/words.h"
#include "plan/command_settings.h"
#include "plan/keys.h"
#include "plan/language.h"
#include "plan/offers.h"
#include "plan/variant_settings.h"

static bool is_in_group(const ilap_setting *setting, const ilap_setting_group *group) {
    for (const ilap_setting *const *member = group->list; *member; member++)
        if (*member == setting) return true;
    return false;
}

/* As against what it was measured on, and how. */
static bool is_shipped(const ilap_setting *setting) {
    if (setting == &ilap_batch_setting || setting == &ilap_ctx_size_setting) return true;
    return !(setting->traits & (ILAP_IS_SECRET | ILAP_UNRECORDED)) &&
           setting != &ilap_device_profile_setting && setting != &ilap_timeout_setting &&
           !is_in_group(setting, &ilap_input_settings) &&
           !is_in_group(setting, &ilap_request_settings) &&
           !is_in_group(setting, &ilap_language_settings);
}

/* The default count of threads is another on another machine, and beside other streams. */
static bool belongs_in_profile(ilap_arena *arena, const ilap_variant *variant,
                               const ilap_assignment *given, const ilap_notes *varying) {
    if (given->setting == &ilap_engine_setting || given->secret) return false;
    if (given->setting == &ilap_threads_setting && !(variant->traits & ILAP_RUNS_USER_CODE))
        return true;
    if (given->source == ILAP_FROM_DEFAULT || given->setting == &ilap_device_profile_setting)
        return false;
    return is_shipped(given->setting) ||
           ilap_find_note(varying, ilap_path_of_setting(arena, given));
}

static ilap_notes list_profile(ilap_arena *arena, const ilap_variant *variant,
                               const ilap_notes *varying) {
    ilap_notes profile = {0};
    ILAP_PUSH(arena, &profile, {ilap_engine_setting.name, variant->backend.engine->name});
    ILAP_EACH_SETTING (setting)
        ILAP_EACH (given, &variant->settings) {
            if (given->setting != setting || !belongs_in_profile(arena, variant, given, varying))
                continue;
            /* In a profile, a path is from the profile's own folder. */
            bool is_path = ilap_names_path(setting, given->text, given->text);
            ILAP_PUSH(arena, &profile,
                      {ilap_path_of_setting(arena, given),
                       is_path ? ilap_path_absolute(arena, given->text) : given->text});
        }
    return profile;
}

static ilap_strings list_shapes(ilap_arena *arena, const ilap_feed *feed) {
    ilap_strings shapes = {0};
    ILAP_EACH (input, &feed->inputs) {
        ilap_tensor sent = ilap_tensor_to_send(arena, input);
        ilap_buffer sizes = {.arena = arena};
        for (size_t axis = 0; axis < sent.rank; axis++)
            ilap_buffer_printf(&sizes, "%s%" PRId64, axis ? ", " : "", sent.shape[axis]);
        ILAP_PUSH(arena, &shapes, ilap_format(arena, "%s=%s", sent.name, ilap_buffer_text(&sizes)));
    }
    return shapes;
}

static void add_comment(ilap_recipe *recipe, const char *text) {
    ilap_add_line(recipe, "%s %s", ilap_equal(recipe->language, "c") ? "//" : "#",
                  ilap_printable(recipe->arena, text));
}

/* What no line of the engine's has. */
static void add_the_rest(ilap_recipe *recipe, const ilap_variant *variant) {
    ilap_arena *arena = recipe->arena;
    const char *batch = ilap_take_setting(recipe, ilap_batch_setting.name);
    ilap_strings words = {0};
    ilap_take_setting(recipe, ilap_streams_setting.name);
    if (batch && !ilap_equal(batch, "1"))
        add_comment(recipe, ilap_format(arena, "Give each call a batch of %s.", batch));
    if (ilap_count_streams(variant) > 1)
        add_comment(recipe,
                    ilap_format(arena, "Keep %zu calls in flight, each from its own thread.",
                                ilap_count_streams(variant)));
    ILAP_EACH (given, &recipe->left)
        if (given->source != ILAP_FROM_DEFAULT && is_shipped(given->setting) &&
            given->setting != &ilap_engine_setting && given->setting != &ilap_runtime_setting &&
            given->setting != variant->backend.engine->location) {
            ilap_assignment one = *given;
            one.is_swept = false;
            ilap_add_flag_words(arena, &one, &words);
        }
    if (words.count)
        add_comment(recipe, ilap_format(arena, "It was also measured with %s",
                                        ilap_quote_words(arena, &words)));
}

void ilap_hand_over(ilap_arena *arena, const ilap_feed *feed, const ilap_notes *varying,
                    ilap_tune_record *tune) {
    const ilap_variant *variant = feed->variant;
    const ilap_model *model = variant->model;
    const ilap_tuning *tuning = variant->backend.engine->tuning;
    tune->profile = list_profile(arena, variant, varying);
    if (!tuning) return;
    /* A hub's file lies in a cache, under a long path. */
    bool is_own_file = ilap_is_file(model->name) || !ilap_starts_with(model->name, "hf:");
    ilap_recipe recipe = {arena, model,
                          is_own_file ? model->file.path : ilap_path_name(model->name),
                          .shapes = list_shapes(arena, feed), .language = "python"};
    ILAP_EACH (given, &variant->settings) ILAP_PUSH(arena, &recipe.left, *given);
    tuning->write_recipe(&recipe);
    add_the_rest(&recipe, variant);
    tune->language = recipe.language;
    tune->code = recipe.lines;
}
