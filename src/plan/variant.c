#include "plan/variant.h"

#include "plan/variant_settings.h"

bool ilap_is_language_model(const ilap_variant *variant) {
    return variant->tokens || (variant->traits & ILAP_TAKES_PROMPTS);
}

bool ilap_rotates(const ilap_assignments *settings, const ilap_assignment *given) {
    const ilap_setting *setting = given->setting;
    return ilap_is_on(settings, &ilap_rotate_setting) && given->sweep.count > 1 &&
           (setting == &ilap_dim_setting || setting == &ilap_shape_setting ||
            setting == &ilap_batch_setting);
}

size_t ilap_count_streams(const ilap_variant *variant) {
    return (size_t)ilap_number_of(&variant->settings, &ilap_streams_setting, 1);
}
