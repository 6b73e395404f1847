#include "core/base/units.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *name;
    double factor;
} unit;

static const char *skip_spaces(const char *text) {
    while (isspace((unsigned char)*text)) text++;
    return text;
}

static bool is_word(const char *text, const char *word) {
    size_t length = strlen(word);
    text = skip_spaces(text);
    return strncasecmp(text, word, length) == 0 && !*skip_spaces(text + length);
}

static bool refuse(const char *text, const char *wanted, ilap_error *error) {
    ilap_error_set(error, "'%s' is not %s", text, wanted);
    if (strchr(text, ','))
        ilap_error_hint(error, "This takes one value, with a point for decimals and no commas.");
    return false;
}

static bool parse_with_unit(const char *text, const unit *units, size_t count, const char *wanted,
                            double *value, ilap_error *error) {
    char *end;
    double number = strtod(text, &end);
    bool is_hex =
        memchr(text, 'x', (size_t)(end - text)) || memchr(text, 'X', (size_t)(end - text));
    for (size_t i = 0; end != text && !is_hex && i < count; i++) {
        *value = number * units[i].factor;
        if (is_word(end, units[i].name) && isfinite(*value)) return true;
    }
    return refuse(text, wanted, error);
}

bool ilap_parse_integer(const char *text, int64_t *value, ilap_error *error) {
    char *end;
    errno = 0;
    *value = strtoll(text, &end, 10);
    if (end == text || *skip_spaces(end)) return refuse(text, "a whole number", error);
    return errno == 0 || ILAP_FAIL(error, "%s is too large", text);
}

bool ilap_parse_real(const char *text, double *value, ilap_error *error) {
    static const unit none = {"", 1};
    return parse_with_unit(text, &none, 1, "a number", value, error);
}

bool ilap_parse_duration(const char *text, double *ns, ilap_error *error) {
    static const unit units[] = {
        {"", ILAP_S},        {"ns", 1},          {"us", ILAP_US},      {"µs", ILAP_US},
        {"μs", ILAP_US},     {"ms", ILAP_MS},    {"s", ILAP_S},        {"sec", ILAP_S},
        {"seconds", ILAP_S}, {"m", 60 * ILAP_S}, {"min", 60 * ILAP_S}, {"minutes", 60 * ILAP_S},
        {"h", 3600 * ILAP_S}};
    return parse_with_unit(text, units, ILAP_COUNT(units), "a time such as 500ms, 30s or 2min", ns,
                           error);
}

bool ilap_parse_percent(const char *text, double *percent, ilap_error *error) {
    static const unit units[] = {{"", 1}, {"%", 1}};
    return parse_with_unit(text, units, ILAP_COUNT(units), "a percentage such as 2%", percent,
                           error);
}

bool ilap_parse_size(const char *text, double *bytes, ilap_error *error) {
    static const unit units[] = {{"", 1},         {"B", 1},        {"kB", 1e3},     {"MB", 1e6},
                                 {"GB", 1e9},     {"TB", 1e12},    {"KiB", 0x1p10}, {"MiB", 0x1p20},
                                 {"GiB", 0x1p30}, {"TiB", 0x1p40}, {"K", 0x1p10},   {"M", 0x1p20},
                                 {"G", 0x1p30},   {"T", 0x1p40}};
    return parse_with_unit(text, units, ILAP_COUNT(units), "a size such as 512MiB or 1.5GB", bytes,
                           error);
}

bool ilap_parse_energy(const char *text, double *joules, ilap_error *error) {
    static const unit units[] = {{"", 1},      {"nJ", 1e-9}, {"uJ", 1e-6}, {"µJ", 1e-6},
                                 {"μJ", 1e-6}, {"mJ", 1e-3}, {"J", 1},     {"kJ", 1e3},
                                 {"mWh", 3.6}, {"Wh", 3600}};
    return parse_with_unit(text, units, ILAP_COUNT(units), "an energy such as 250mJ or 3J", joules,
                           error);
}

bool ilap_parse_power(const char *text, double *watts, ilap_error *error) {
    static const unit units[] = {{"", 1}, {"mW", 1e-3}, {"W", 1}, {"kW", 1e3}};
    return parse_with_unit(text, units, ILAP_COUNT(units), "a power such as 300W", watts, error);
}

bool ilap_parse_bool(const char *text, bool *value, ilap_error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < ILAP_COUNT(words); i++) {
        *value = i % 2;
        if (is_word(text, words[i])) return true;
    }
    return ILAP_FAIL(error, "'%s' is neither true nor false", text);
}

static int decimals_for(double value) { return value < 9.995 ? 2 : value < 99.95 ? 1 : 0; }

ilap_time_unit ilap_time_unit_for(double ns) {
    static const unit units[] = {{"µs", ILAP_US}, {"ms", ILAP_MS}, {"s", ILAP_S}};
    ilap_time_unit chosen = {"ns", 1, 0};
    for (size_t i = 0; i < ILAP_COUNT(units); i++) {
        double value = fabs(ns) / units[i].factor;
        if (value >= 0.9995)
            chosen = (ilap_time_unit){units[i].name, units[i].factor, decimals_for(value)};
    }
    return chosen;
}

const char *ilap_format_duration(ilap_arena *arena, double ns) {
    ilap_time_unit shown = ilap_time_unit_for(ns);
    return ilap_format(arena, "%.*f %s", shown.decimals, ns / shown.ns, shown.name);
}

const char *ilap_format_pause(ilap_arena *arena, double ns) {
    ilap_time_unit shown = ilap_time_unit_for(ns);
    return ns > 0 ? ilap_format(arena, "%.4g %s", ns / shown.ns, shown.name) : "0";
}

const char *ilap_format_size(ilap_arena *arena, double bytes) {
    static const char *const names[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    size_t step = 0;
    for (; bytes >= 1024 && step + 1 < ILAP_COUNT(names); step++) bytes /= 1024;
    return ilap_format(arena, "%.*f %s", step ? decimals_for(bytes) : 0, bytes, names[step]);
}
