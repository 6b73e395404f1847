/* Numbers with units, read and written. Parsers take the whole text or fail. */
#pragma once

#include <stdint.h>

#include "core/base/error.h"

#define ILAP_US 1e3
#define ILAP_MS 1e6
#define ILAP_S 1e9

bool ilap_parse_integer(const char *text, int64_t *value, ilap_error *error);
/* A finite number. */
bool ilap_parse_real(const char *text, double *value, ilap_error *error);
/* "250ms", "1.5 s", "2min". A bare number is seconds. */
bool ilap_parse_duration(const char *text, double *ns, ilap_error *error);
/* "5%" or "5"; either gives 5. */
bool ilap_parse_percent(const char *text, double *percent, ilap_error *error);
/* "192MiB", "1.5GB", "4G" (binary). A bare number is bytes. */
bool ilap_parse_size(const char *text, double *bytes, ilap_error *error);
/* "250mJ", "1.5 J", "2Wh"; and "300W". A bare number is joules, or watts. */
bool ilap_parse_energy(const char *text, double *joules, ilap_error *error);
bool ilap_parse_power(const char *text, double *watts, ilap_error *error);
/* true, yes, on or 1, and their opposites. */
bool ilap_parse_bool(const char *text, bool *value, ilap_error *error);

typedef struct ilap_time_unit {
    const char *name;
    double ns;
    int decimals;
} ilap_time_unit;

/* The unit and decimals that show this time to three figures. */
ilap_time_unit ilap_time_unit_for(double ns);
const char *ilap_format_duration(ilap_arena *arena, double ns);
/* A pause is a round number, so it is shown whole: "1.05 s", not "1.1 s". */
const char *ilap_format_pause(ilap_arena *arena, double ns);
const char *ilap_format_size(ilap_arena *arena, double bytes);
