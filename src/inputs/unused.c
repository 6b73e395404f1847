#include "inputs/unused.h"

#include "core/base/text.h"
#include "plan/variant_settings.h"

static bool is_taken(const ilap_feed *feeds, size_t count, const char *path, const char *name) {
    for (const ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        const ilap_assignments *settings = &feed->variant->settings;
        const ilap_input *input = ilap_find_input(feed, name);
        if (ilap_equal(ilap_text_of(settings, &ilap_expect_setting), path) ||
            (input && ilap_equal(ilap_text_of(settings, &ilap_inputs_setting), path)))
            return true;
        ILAP_EACH (own, &feed->inputs)
            if (ilap_equal(own->given.text, path) && ilap_equal(own->given.tensor.name, name))
                return true;
    }
    return false;
}

static bool has_image(const ilap_feed *first, const ilap_feed *end) {
    for (const ilap_feed *feed = first; feed < end; feed++)
        ILAP_EACH (input, &feed->inputs)
            if (input->given.kind == ILAP_GIVEN_PICTURE || input->given.is_picture) return true;
    return false;
}

void ilap_list_unused_inputs(ilap_arena *arena, const ilap_feed *feeds, size_t count,
                             ilap_strings *sentences) {
    for (const ilap_feed *feed = feeds; feed < feeds + count; feed++) {
        const ilap_assignments *settings = &feed->variant->settings;
        const char *path = ilap_text_of(settings, &ilap_inputs_setting);
        ilap_strings names = {0};
        ILAP_EACH (name, &feed->leftovers)
            if (!is_taken(feeds, count, path, *name)) ILAP_PUSH(arena, &names, *name);
        if (names.count)
            ilap_push_unique(arena, sentences,
                             ilap_format(arena,
                                         "%s also holds '%s', which no model takes as an input.",
                                         path, ilap_join(arena, &names, "', '")));
        const ilap_assignment *scale = ilap_lookup(settings, &ilap_image_scale_setting);
        bool is_own = scale && scale->source == ILAP_FROM_VARIANT;
        if (scale && !scale->is_optional &&
            !has_image(is_own ? feed : feeds, is_own ? feed + 1 : feeds + count))
            ilap_push_unique(arena, sentences,
                             ilap_format(arena, "%s has no effect: no input is a PNG or JPEG file.",
                                         scale->origin));
    }
}
