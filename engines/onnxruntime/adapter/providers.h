/* Execution providers: finding one by name, and adding it to a session. */
#pragma once

#include "options.h"

/* "vitisai", for "VitisAI" and "VitisAIExecutionProvider" too. */
typedef struct ort_name {
    char text[64];
} ort_name;

ort_name ort_short_name(const char *name);

/* Registers the plugin that "provider_library" names, if it names one. */
bool ort_register_plugin(void);

/* The provider that the settings ask for: the one named, else the plugin's, else "cpu". */
ort_name ort_asked_provider(void);

/* Fails if this build lacks the provider, or it cannot start. `session` is then spoiled. */
bool ort_append_provider(OrtSessionOptions *session, const char *provider,
                         const ort_options *options);

/* Reports each provider and device to the host. */
bool ort_list_providers(void);
