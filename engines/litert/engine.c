#include <string.h>
#include <strings.h>

#include "core/base/text.h"
#include "formats/tflite.h"
#include "plan/variant.h"
#include "plan/variant_settings.h"
#include "result/result.h"

extern const ilap_engine ilap_litert;

static const ilap_library library = {
    .name = "litert",
    .file = "libLiteRt",
    .packaged = "ai_edge_litert",
    .distribution = "ai_edge_litert",
    .remedy = "Run 'pip install ai-edge-litert', or name a build with --runtime."};

/* On the CPU too a trial load is needed where f16 is asked for, since only the profiler shows
 * whether XNNPACK uses it. */
static unsigned traits_with(const ilap_assignments *given) {
    const char *device = ilap_text_of(given, &ilap_device_setting);
    bool may_be_half = ilap_equal(ilap_text_of(given, &ilap_dtype_setting), "f16") ||
                       ilap_lookup_key(given, &ilap_engine_option_setting, "flags") ||
                       ilap_lookup_key(given, &ilap_engine_option_setting, "cpu.flags");
    if (strcasecmp(device, "auto") != 0 && strcasecmp(device, "cpu") != 0)
        return ILAP_COMPILES_ON_LOAD;
    return ILAP_STARTS_NO_THREADS | ILAP_LOADS_IN_PARALLEL |
           (may_be_half ? ILAP_COMPILES_ON_LOAD : 0);
}

static bool is_read(ilap_arena *arena, const ilap_variant *variant, const char *key) {
    ilap_strings parts = ilap_split(arena, key, '.'),
                 sections = ilap_split(arena, "cpu gpu runtime", ' ');
    if (ilap_equal(key, "dispatch_library_dir") || ilap_equal(key, "compiler_plugin_dir"))
        return true;
    return (parts.count == 1 || (parts.count == 2 && ilap_contains(&sections, parts.items[0]))) &&
           ilap_library_mentions(variant->backend.library.path, parts.items[parts.count - 1]);
}

/* LiteRT passes over a key that it does not know. */
static void warn_of_unknown_options(ilap_result *result, const ilap_variant *variant,
                                    const ilap_variant_result *measured) {
    (void)measured;
    ILAP_EACH (given, &variant->settings)
        if (given->setting == &ilap_engine_option_setting &&
            !is_read(result->arena, variant, given->key))
            ilap_warn(result, "unknown_option",
                      "the option '%s' may have no effect: LiteRT takes any key, and its library "
                      "does not mention this one. "
                      "Check the spelling, and that it starts with cpu., gpu. or runtime. if it "
                      "has a dot.",
                      given->key);
}

/* Each is a line of TOML. */
static bool check_options(ilap_arena *arena, const ilap_plan *plan, ilap_error *error) {
    (void)arena;
    ILAP_EACH (variant, &plan->variants)
        ILAP_EACH (given, &variant->settings)
            if (variant->backend.engine == &ilap_litert &&
                given->setting == &ilap_engine_option_setting &&
                (strchr(given->key, '\n') || strchr(given->text, '\n')))
                return ILAP_FAIL(error, "%s: LiteRT cannot take an option with a line break in it",
                                 given->origin);
    return true;
}

const ilap_engine ilap_litert = {.name = "litert",
                                 .formats = {&ilap_tflite_format},
                                 .traits = ILAP_HAS_LIBRARY | ILAP_TAKES_TENSORS |
                                           ILAP_TAKES_REQUESTS | ILAP_TAKES_DEVICE |
                                           ILAP_TAKES_OPTIONS | ILAP_HAS_PROFILER,
                                 .traits_with = traits_with,
                                 .check_plan = check_options,
                                 .add_warnings = warn_of_unknown_options,
                                 .library = &library,
                                 .adapter = "litert.so"};
