/* Settings as a result records them. */
#pragma once

#include "plan/values.h"
#include "result/form.h"

/* One of the values that a setting was given, and where. */
typedef struct ilap_setting_part {
    const char *key, *text;
    ilap_source source;
    const char *origin;
} ilap_setting_part;

typedef struct ilap_recorded_setting {
    const char *name;
    ilap_value requested, effective;
    ilap_source source;
    const char *origin;
    ILAP_LIST(ilap_setting_part) parts;
} ilap_recorded_setting;
typedef ILAP_LIST(ilap_recorded_setting) ilap_recorded_settings;

extern const ilap_form ilap_settings_form;

/* A variant's settings, or the whole command's. A value is effective as requested, unless
 * `reported` has "NAME=VALUE" for it. */
ilap_recorded_settings ilap_describe_settings(ilap_arena *arena, const ilap_assignments *settings,
                                              const ilap_strings *reported, bool per_variant);

/* The same for `inferlap devices`, with where each value came from: for all that are not at their
 * default, and all that belong to the chosen device. */
ilap_recorded_settings ilap_describe_sources(ilap_arena *arena, const ilap_assignments *settings);

/* One with nothing in it if there is none of this name. */
const ilap_recorded_setting *ilap_find_setting(const ilap_recorded_settings *settings,
                                               const char *name);
/* A setting's effective value; 0 unless that is a number. */
double ilap_effective(const ilap_recorded_settings *settings, const char *name);
