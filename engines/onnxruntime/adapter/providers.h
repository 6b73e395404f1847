/* Execution providers: finding one by name, and adding it to a session. */
#pragma once

#include "plugin.h"

#define ORT_EMULATED "emulated NPU"

/* The provider that the settings ask for: the one named, else the plugin's, else "cpu". */
ort_name ort_asked_provider(void);

/* With the user's options, a compile cache and threads. `hardware` becomes what it runs on, or
 * empty if that is not known. Fails if this build lacks the provider, or it cannot start; `session`
 * is then spoiled. */
bool ort_append_provider(OrtSessionOptions *session, const char *provider, ort_name *hardware);

/* Reports each provider and device to the host. */
bool ort_list_providers(void);
