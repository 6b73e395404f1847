#include "replay.h"

#include "replay_keys.h"

#include <stdio.h>

static void find_switch(const char *name, const char *prefix, ort_name *found) {
    ort_options options = ort_read_options(name);
    for (size_t i = 0; i < options.count; i++)
        if (strncmp(options.keys[i], prefix, strlen(prefix)) == 0 &&
            ort_turns_on_replay(options.keys[i], options.values[i]))
            *found = ort_make_name(options.keys[i]);
    ort_free_options(&options);
}

ort_name ort_find_replay_option(const char *provider) {
    ort_name found = {""};
    /* TensorRT RTX captures within a plain call, and again when an address or a shape changes. */
    if (ort_equal(provider, "cpu") || ort_equal(provider, "nvtensorrtrtx")) return found;
    char prefix[sizeof(ort_name) + 3];
    snprintf(prefix, sizeof prefix, "ep.%s", provider);
    find_switch("session_option", prefix, &found);
    find_switch("provider_option", "", &found);
    return found;
}

bool ort_allow_replay(const char *option) {
    if (!*option) return true;
    if (setting_number("streams") > 1)
        return ort_fail("Use --streams 1, or leave that option out.",
                        "%s replays on one set of tensors, which streams cannot share", option);
    return host->mode() != ILAP_MODE_PROFILE ||
           ort_fail("Profile without that option.",
                    "%s replays the whole graph at once, so the profiler sees no node", option);
}
