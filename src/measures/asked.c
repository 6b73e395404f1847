#include "measures/asked.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"

static bool read_likeness(ilap_arena *arena, ilap_limit *limit, ilap_error *error) {
    limit->text = ilap_lowercase(arena, limit->text);
    limit->kind = ILAP_OF_OUTPUT;
    limit->measure.name = "output";
    limit->likeness = ilap_equal(limit->text, "match") ? ILAP_MATCH : ILAP_CLOSE;
    return ilap_equal(limit->text, ilap_likeness_names[limit->likeness]) ||
           ILAP_FAIL(error, "it takes match or close, not '%s'", limit->text);
}

/* With no sign, a percentage is an allowance for getting worse. */
static bool read_ratio(ilap_limit *limit, bool has_sign, ilap_error *error) {
    double percent;
    if (!ilap_parse_percent(limit->text, &percent, error)) return false;
    if (!has_sign && limit->measure.direction == ILAP_MORE_IS_BETTER) percent = -percent;
    limit->kind = ILAP_RELATIVE;
    limit->bound = 1 + percent / 100;
    return limit->bound > 0 || ILAP_FAIL(error, "nothing can fall by %g%%", -percent);
}

/* How an amount is typed. One that has no `parse` is a bare number. */
static const struct {
    bool (*parse)(const char *text, double *value, ilap_error *error);
    const char *example;
} amounts[] = {[ILAP_NANOSECONDS] = {ilap_parse_duration, "50ms"},
               [ILAP_BYTES] = {ilap_parse_size, "200MiB"},
               [ILAP_JOULES] = {ilap_parse_energy, "250mJ"},
               [ILAP_WATTS] = {ilap_parse_power, "300W"}};

static bool read_amount(ilap_limit *limit, bool has_sign, ilap_error *error) {
    const char *text = limit->text;
    ilap_unit unit = limit->measure.unit;
    bool has_unit = amounts[unit].parse, is_bare = ilap_parse_real(text, &limit->bound, error);
    if (has_sign || (has_unit && is_bare)) {
        ilap_error_set(error,
                       has_sign ? "'%s' has a sign, and a change is given as a percentage"
                                : "'%s' could be an amount or a change",
                       text);
        return ILAP_HINT(error,
                         "Write the amount with no sign, such as %s, or a percentage such as %s.",
                         has_unit ? amounts[unit].example : "40",
                         limit->measure.direction == ILAP_MORE_IS_BETTER ? "-5%" : "+20%");
    }
    bool parsed = has_unit ? amounts[unit].parse(text, &limit->bound, error) : is_bare;
    return parsed && (limit->bound > 0 || ILAP_FAIL(error, "a limit must be above 0"));
}

/* A percentage of a share would be a percentage of a percentage, so here it is the amount itself.
 */
static bool read_share(ilap_limit *limit, bool has_sign, ilap_error *error) {
    double percent;
    if (has_sign || !ilap_parse_percent(limit->text, &percent, error) || percent >= 100 ||
        (percent > 0 && !ilap_ends_with(limit->text, "%")))
        return ILAP_FAIL(error,
                         "it takes a percentage of the requests, such as 1%%, or 0; not '%s'",
                         limit->text);
    limit->bound = percent / 100;
    return true;
}

static bool read_limit(ilap_arena *arena, const char *name, const char *text, ilap_limit *limit,
                       ilap_error *error) {
    *limit = (ilap_limit){.text = text = ilap_trim(arena, text)};
    bool has_sign = *text == '+' || *text == '-';
    if (ilap_equal(ilap_lowercase(arena, name), "output"))
        return read_likeness(arena, limit, error);
    return ilap_find_measure(arena, name, &limit->measure, error) &&
           (limit->measure.unit == ILAP_SHARE ? read_share
            : ilap_ends_with(text, "%")       ? read_ratio
                                              : read_amount)(limit, has_sign, error);
}

/* "1,5%" must not be read as two limits, and only a rate is a bare number. */
static bool check_limits(ilap_arena *arena, const char *key, const char *text, ilap_error *error) {
    ilap_strings texts = ilap_split(arena, text, ',');
    ilap_limit limit;
    ILAP_EACH (one, &texts) {
        size_t length = strlen(*one);
        if (one + 1 < texts.items + texts.count && length &&
            isdigit((unsigned char)(*one)[length - 1]) && isdigit((unsigned char)*one[1])) {
            ilap_error_set(error, "'%s' could be one number or two", text);
            return ILAP_HINT(error, "Write a number with no commas, and a point for decimals.");
        }
        if (!read_limit(arena, key, *one, &limit, error)) return false;
    }
    return true;
}

static bool check_measures(ilap_arena *arena, const char *key, const char *text,
                           ilap_error *error) {
    ilap_strings names = ilap_split(arena, text, ',');
    ilap_measure measure;
    (void)key;
    ILAP_EACH (name, &names)
        if (!ilap_find_measure(arena, *name, &measure, error)) return false;
    return true;
}

enum { COMMANDS = ILAP_IN_EXPERIMENTS | ILAP_IN_REPORT | ILAP_IN_DIFF };

const ilap_setting ilap_measure_setting = ILAP_SETTING(
    "measure", "NAMES",
    "more measures, with their intervals and changes, such as p99,memory; a run samples until they "
    "hold. 'inferlap help measures' lists them",
    .check = check_measures, .traits = ILAP_REPEATS, .commands = COMMANDS | ILAP_IN_HISTORY);
const ilap_setting ilap_limit_setting = ILAP_SETTING(
    "limit", "MEASURE=VALUE",
    "exit 1 if a variant is surely beyond this, and 4 if that cannot be ruled out: p99=50ms, "
    "memory=+10% against its baseline, output=match or output=close",
    .check = check_limits, .traits = ILAP_KEYED | ILAP_JOINS,
    .commands = COMMANDS | ILAP_IN_HISTORY);
const ilap_setting ilap_fail_slower_setting =
    ILAP_SETTING("fail_slower", "PERCENT",
                 "as --limit median=+PERCENT; it also exits 1 if the mean is surely beyond that",
                 ILAP_BETWEEN(ILAP_VALUE_PERCENT, 0, 1e6), .commands = COMMANDS);

static const ilap_setting *const setting_list[] = {&ilap_measure_setting, &ilap_limit_setting,
                                                   &ilap_fail_slower_setting, NULL};
const ilap_setting_group ilap_asked_settings = {"Measures and the gate", ILAP_SECTION_REPORTS,
                                                setting_list};

ilap_limits ilap_read_limits(ilap_arena *arena, const ilap_assignment *given) {
    ilap_strings texts = ilap_split(arena, given->text, ',');
    ilap_limits limits = {0};
    ilap_limit limit;
    ilap_error ignored;
    ILAP_EACH (text, &texts)
        if (read_limit(arena, given->key, *text, &limit, &ignored))
            ILAP_PUSH(arena, &limits, limit);
    return limits;
}

static void add_measure(ilap_arena *arena, ilap_asked *asked, const ilap_measure *measure) {
    if (measure->statistic && !ilap_is_asked(asked, measure->name))
        ILAP_PUSH(arena, &asked->measures, *measure);
}

ilap_asked ilap_read_asked(ilap_arena *arena, const ilap_assignments *settings) {
    ilap_asked asked = {.fail_slower_percent =
                            ilap_number_of(settings, &ilap_fail_slower_setting, NAN)};
    const ilap_assignment *measures = ilap_lookup(settings, &ilap_measure_setting);
    ilap_strings names = {0};
    if (measures) names = ilap_split(arena, ilap_join(arena, &measures->sweep, ","), ',');
    ilap_measure measure;
    ilap_error ignored;
    ILAP_EACH (name, &names)
        if (ilap_find_measure(arena, *name, &measure, &ignored))
            add_measure(arena, &asked, &measure);
    ILAP_EACH (given, settings) {
        if (given->setting != &ilap_limit_setting) continue;
        ilap_limits limits = ilap_read_limits(arena, given);
        ILAP_EACH (limit, &limits) {
            ILAP_PUSH(arena, &asked.limits, *limit);
            add_measure(arena, &asked, &limit->measure);
        }
    }
    return asked;
}

ilap_asked ilap_usual_part(ilap_arena *arena, const ilap_asked *asked,
                           const ilap_result_kind *kind) {
    if (!kind || !kind->has_measure) return *asked;
    ilap_asked usual = {.fail_slower_percent = NAN};
    ILAP_EACH (measure, &asked->measures)
        if (!kind->has_measure(measure)) ILAP_PUSH(arena, &usual.measures, *measure);
    ILAP_EACH (limit, &asked->limits)
        if (limit->kind == ILAP_OF_OUTPUT || !kind->has_measure(&limit->measure))
            ILAP_PUSH(arena, &usual.limits, *limit);
    return usual;
}

bool ilap_has_gate(const ilap_asked *asked) {
    return asked->limits.count || !isnan(asked->fail_slower_percent);
}

bool ilap_is_asked(const ilap_asked *asked, const char *measure) {
    ILAP_EACH (known, &asked->measures)
        if (ilap_equal(known->name, measure)) return true;
    return false;
}
