/* Loading a GenAI folder with inferlap's settings. */
#pragma once

#include "library.h"

/* `path` is that of its genai_config.json. Falls back to the CPU only with --allow-fallback. */
bool oga_load_model(const char *path, OgaModel **model, bool *is_on_device);

/* The start of the name of the file that a profiling worker's session writes as it ends. */
#define OGA_PROFILE_PREFIX "/session"
