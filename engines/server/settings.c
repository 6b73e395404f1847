#include "engines/server/settings.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/files.h"
#include "plan/variant_settings.h"

#define CAPITALS "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"
#define LETTERS CAPITALS "abcdefghijklmnopqrstuvwxyz"

static bool has_only(const char *text, const char *allowed) { return !text[strspn(text, allowed)]; }

static bool is_one_line(const char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ' && *text != '\t') return false;
    return true;
}

static bool check_header(ilap_arena *arena, const char *key, const char *text, ilap_error *error) {
    (void)arena;
    if (!has_only(key, LETTERS "-."))
        return ILAP_FAIL(error, "a header's name has only letters, digits and dashes");
    return is_one_line(text) ||
           ILAP_FAIL(error, "the value of %s has a line break or another control character", key);
}

/* What is typed here by mistake is the key itself, so it is never quoted. */
static bool check_variable(ilap_arena *arena, const char *key, const char *text,
                           ilap_error *error) {
    (void)arena, (void)key;
    if (*text && has_only(text, LETTERS) && (has_only(text, CAPITALS) || getenv(text))) return true;
    ilap_error_set(error, "it takes the name of a variable that is set, and not the key itself");
    return ILAP_HINT(error, "Write it with no $, as in --api-key-env OPENAI_API_KEY.");
}

#define REMOTE .traits = ILAP_PER_VARIANT, .engine_traits = ILAP_IS_REMOTE
#define OF_PROMPTS .engine_traits = ILAP_PROMPTS_ARE_TEXT

static const ilap_setting api_key_env_setting = ILAP_SETTING(
    "api_key_env", "VARIABLE", "the variable that holds a key, to send as a bearer token",
    .check = check_variable, REMOTE);
static const ilap_setting ca_cert_setting =
    ILAP_SETTING("ca_cert", "FILE", "the certificates to trust, in place of the system's",
                 .traits = ILAP_PER_VARIANT | ILAP_IS_PATH, .engine_traits = ILAP_IS_REMOTE);
const ilap_setting ilap_wait_setting =
    ILAP_SETTING("wait", "TIME",
                 "how long to wait for it to be ready (default: 2s if it refuses or lacks the "
                 "model, 10s if it is silent, and 10min while it says that it is loading)",
                 ILAP_BETWEEN(ILAP_VALUE_DURATION, ILAP_MS, 24 * 3600 * ILAP_S),
                 .traits = ILAP_PER_VARIANT | ILAP_UNRECORDED, .engine_traits = ILAP_IS_REMOTE);

static const ilap_setting *const setting_list[] = {
    ILAP_LISTED("served_model", "NAME",
                "the model to ask for (default: the one in the address, or the only one that the "
                "server lists)",
                REMOTE),
    ILAP_LISTED("header", "KEY=VALUE", "a header to send; its value is never shown or saved",
                .check = check_header, .traits = ILAP_PER_VARIANT | ILAP_KEYED | ILAP_IS_SECRET,
                .engine_traits = ILAP_IS_REMOTE),
    &api_key_env_setting,
    &ca_cert_setting,
    &ilap_wait_setting,
    ILAP_LISTED("max_reply", "SIZE", "the most that one reply may hold", .default_text = "64MiB",
                ILAP_BETWEEN(ILAP_VALUE_SIZE, 1024, 0x1p32), REMOTE),
    ILAP_LISTED("tensors", "binary|json",
                "how tensors are sent (default: binary, if the server takes that)",
                .type = ILAP_VALUE_CHOICE, .choices = "binary|json",
                .traits = ILAP_PER_VARIANT | ILAP_SWEEPS,
                .engine_traits = ILAP_IS_REMOTE | ILAP_TAKES_TENSORS),
    ILAP_LISTED("streaming", NULL, "have tokens sent as they are made", .type = ILAP_VALUE_BOOL,
                .default_text = "true", .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, OF_PROMPTS),
    ILAP_LISTED("vary_prompts", NULL, "start each prompt differently, so that no cache answers",
                .type = ILAP_VALUE_BOOL, .default_text = "true",
                .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, OF_PROMPTS),
    ILAP_LISTED("body", "KEY=JSON", "a further field for each request, such as temperature=0.7",
                .traits = ILAP_PER_VARIANT | ILAP_KEYED, OF_PROMPTS),
    NULL};
const ilap_setting_group ilap_server_settings = {"Servers", ILAP_SECTION_ENGINES, setting_list,
                                                 "servers"};

static bool check_key(ilap_arena *arena, const ilap_variant *variant, ilap_error *error) {
    const ilap_assignment *named = ilap_lookup(&variant->settings, &api_key_env_setting);
    if (!named) return true;
    if (ilap_lookup_key(&variant->settings, &ilap_env_setting, named->text)) {
        ilap_error_set(error, "--env %s would save the key in the result", named->text);
        return ILAP_HINT(error, "Set the variable before inferlap starts.");
    }
    const char *key = getenv(named->text);
    key = ilap_trim(arena, key ? key : "");
    if (!*key)
        return ILAP_FAIL(error, "%s: that variable is %s", named->origin,
                         getenv(named->text) ? "empty" : "not set");
    return is_one_line(key) ||
           ILAP_FAIL(error, "%s: the key in %s has a line break or another control character",
                     named->origin, named->text);
}

bool ilap_check_server_settings(ilap_arena *arena, const ilap_plan *plan, ilap_error *error) {
    ILAP_EACH (variant, &plan->variants) {
        const ilap_assignment *certificates = ilap_lookup(&variant->settings, &ca_cert_setting);
        if (certificates && !ilap_is_file(certificates->text))
            return ILAP_FAIL(error, "%s: %s does not exist", certificates->origin,
                             certificates->text);
        if (!check_key(arena, variant, error)) return false;
    }
    return true;
}
