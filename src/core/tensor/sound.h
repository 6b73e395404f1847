/* Audio files as samples. */
#pragma once

#include "core/base/error.h"

typedef struct ilap_sound {
    float *samples; /* from -1 to 1, with the file's channels averaged */
    size_t count, channels;
    double rate;
} ilap_sound;

/* Any format that libsndfile reads. Errors do not name the file. */
bool ilap_read_sound(ilap_arena *arena, const char *path, ilap_sound *sound, ilap_error *error);
bool ilap_change_rate(ilap_arena *arena, ilap_sound *sound, double rate, ilap_error *error);
