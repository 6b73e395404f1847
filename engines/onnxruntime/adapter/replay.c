#include "replay.h"

#include <stdio.h>
#include <string.h>

ort_name ort_find_replay_option(const char *provider) {
    ort_name found = {""};
    /* TensorRT RTX captures within a plain call, and again when an address or a shape changes. */
    if (ort_equal(provider, "cpu") || ort_equal(provider, "nvtensorrtrtx")) return found;
    char prefix[sizeof(ort_name) + 3];
    snprintf(prefix, sizeof prefix, "ep.%s", provider);
    const char *key;
    for (size_t i = 0; (key = host->setting("replay_option", i)); i++)
        if (!strchr(key, '.') || strncmp(key, prefix, strlen(prefix)) == 0)
            found = ort_make_name(key);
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
