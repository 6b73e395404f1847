#include "plan/values.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/address.h"
#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/files.h"
#include "core/tensor/tensor.h"
#include "plan/ranges.h"

enum { MOST_VALUES_IN_ALL = 5000 };

const char *const ilap_source_names[] = {"default", "profile", "environment",
                                         "flag",    "variant", NULL};

bool ilap_parse_value(const ilap_setting *setting, const char *text, double *number,
                      ilap_error *error) {
    int64_t integer = 0;
    bool truth = false, parsed = true;
    switch (setting->type) {
    case ILAP_VALUE_REAL: return ilap_parse_real(text, number, error);
    case ILAP_VALUE_DURATION: return ilap_parse_duration(text, number, error);
    case ILAP_VALUE_PERCENT: return ilap_parse_percent(text, number, error);
    case ILAP_VALUE_SIZE: return ilap_parse_size(text, number, error);
    case ILAP_VALUE_INTEGER: parsed = ilap_parse_integer(text, &integer, error); break;
    case ILAP_VALUE_BOOL: parsed = ilap_parse_bool(text, &truth, error); break;
    case ILAP_VALUE_TEXT:
    case ILAP_VALUE_GRID:
    case ILAP_VALUE_CHOICE: break;
    }
    *number = truth ? 1 : (double)integer;
    return parsed;
}

static const char *format_bound(ilap_arena *arena, const ilap_setting *setting, double bound) {
    if (setting->type == ILAP_VALUE_DURATION) return ilap_format_duration(arena, bound);
    if (setting->type == ILAP_VALUE_SIZE) return ilap_format_size(arena, bound);
    return ilap_format(arena, "%.16g", bound);
}

static bool check_grid(ilap_arena *arena, const char **text, ilap_error *error) {
    ilap_tensor sides = {0};
    if (!ilap_parse_shape(arena, *text, &sides, error) || sides.rank != 2 || !sides.shape[0] ||
        !sides.shape[1])
        return ILAP_FAIL(error, "'%s' is not a grid such as 12x10", *text);
    *text = ilap_format(arena, "%" PRId64 "x%" PRId64, sides.shape[0], sides.shape[1]);
    return true;
}

/* Checks one alternative, and gives it its plain spelling. */
static bool check(ilap_arena *arena, const ilap_setting *setting, const char **text,
                  ilap_error *error) {
    if (setting->type != ILAP_VALUE_TEXT || (setting->traits & ILAP_SWEEPS))
        *text = ilap_trim(arena, *text);
    bool may_be_empty = setting->type == ILAP_VALUE_TEXT && (setting->traits & ILAP_KEYED);
    if (setting->respell) *text = setting->respell(*text);
    if (!**text && !may_be_empty) return ILAP_FAIL(error, "a value is empty");
    if (setting->type == ILAP_VALUE_BOOL && ilap_equal(*text, setting->choices)) return true;
    if (setting->type == ILAP_VALUE_GRID) return check_grid(arena, text, error);
    double number;
    if (!ilap_parse_value(setting, *text, &number, error)) return false;
    if (setting->type == ILAP_VALUE_BOOL) *text = number != 0 ? "true" : "false";
    if (setting->type == ILAP_VALUE_CHOICE) {
        ilap_strings choices = ilap_split(arena, setting->choices, '|');
        *text = ilap_lowercase(arena, *text);
        if (ilap_contains(&choices, *text)) return true;
        ilap_error_set(error, "'%s' is not one of its values", *text);
        return ilap_hint_names(error, *text, &choices, "It takes");
    }
    if (setting->least == setting->most) return true;
    if (setting->type == ILAP_VALUE_SIZE && fabs(number - round(number)) > 1e-3 &&
        !strpbrk(*text, "iIkKmMgGtT"))
        return ILAP_FAIL(error, "%s is not a whole number of bytes", *text);
    if (number < setting->least)
        return ILAP_FAIL(error, "%s is too small: the least is %s", *text,
                         format_bound(arena, setting, setting->least));
    if (number > setting->most)
        return ILAP_FAIL(error, "%s is too large: the most is %s", *text,
                         format_bound(arena, setting, setting->most));
    return true;
}

void ilap_choose(ilap_assignment *assignment, size_t index) {
    ilap_error ignored;
    if (!assignment->sweep.items) return;
    assignment->sweep = (ilap_strings){&assignment->sweep.items[index], 1, 0};
    assignment->text = assignment->sweep.items[0];
    ilap_parse_value(assignment->setting, assignment->text, &assignment->number, &ignored);
}

void ilap_set_text(ilap_arena *arena, ilap_assignment *assignment, const char *text) {
    assignment->text = text;
    assignment->sweep = (ilap_strings){0};
    ILAP_PUSH(arena, &assignment->sweep, text);
}

/* Whether giving it again adds values. A plain switch is simply switched again. */
static bool accumulates(const ilap_assignment *old, const ilap_assignment *added) {
    const ilap_setting *setting = added->setting;
    return (old->is_swept && added->is_swept) ||
           ((setting->traits & (ILAP_SWEEPS | ILAP_REPEATS)) && !added->key &&
            setting->placeholder);
}

/* `old` is for the same setting and key, from the same source. */
static void give_again(ilap_arena *arena, const ilap_assignment *old, ilap_assignment *added) {
    const char *before = ilap_join(arena, &old->sweep, ",");
    ilap_strings values = {0};
    if ((added->setting->traits & ILAP_SWEEPS_IF_REPEATED) && !added->is_swept) {
        ILAP_EACH (value, &old->sweep) ILAP_PUSH(arena, &values, *value);
        ilap_push_unique(arena, &values, added->text);
        added->sweep = values;
        added->is_swept = values.count > 1;
    } else if (accumulates(old, added)) {
        ILAP_EACH (value, &old->sweep) ILAP_PUSH(arena, &values, *value);
        ILAP_EACH (value, &added->sweep) ILAP_PUSH(arena, &values, *value);
        added->sweep = values;
    } else if ((added->setting->traits & ILAP_JOINS) && !old->is_swept && !added->is_swept) {
        ilap_set_text(arena, added, ilap_format(arena, "%s,%s", old->text, added->text));
    } else if (!ilap_equal(before, ilap_join(arena, &added->sweep, ","))) {
        added->replaced =
            old->replaced ? ilap_format(arena, "%s' or '%s", old->replaced, before) : before;
    }
    if (!added->replaced) added->replaced = old->replaced;
    added->replaced_a_sweep = old->is_swept || old->replaced_a_sweep;
}

static bool is_percentage(const char *text) { return strchr(text, '%'); }

/* A percentage replaces only percentages, and an amount only amounts: to add one kind of limit must
 * not take away the other. */
static void keep_other_kind(ilap_arena *arena, const ilap_assignment *old, ilap_assignment *added) {
    if (!(added->setting->traits & ILAP_JOINS)) return;
    ilap_strings olds = ilap_split(arena, old->text, ','),
                 news = ilap_split(arena, added->text, ',');
    ILAP_EACH (part, &olds) {
        bool is_replaced = false;
        ILAP_EACH (other, &news) is_replaced |= is_percentage(*other) == is_percentage(*part);
        if (!is_replaced)
            ilap_set_text(arena, added, ilap_format(arena, "%s,%s", added->text, *part));
    }
}

void ilap_override(ilap_arena *arena, ilap_assignments *list, const ilap_assignment *assignment) {
    ilap_assignment added = *assignment;
    size_t kept = 0;
    ILAP_EACH (old, list) {
        bool same = old->setting == added.setting && ilap_equal(old->key, added.key);
        if (same && old->source == added.source && added.source != ILAP_FROM_DEFAULT)
            give_again(arena, old, &added);
        else if (same)
            keep_other_kind(arena, old, &added);
        if (!same) list->items[kept++] = *old;
    }
    list->count = kept;
    ILAP_PUSH(arena, list, added);
}

void ilap_unset(ilap_assignments *list, const ilap_setting *setting, const char *key) {
    size_t kept = 0;
    ILAP_EACH (given, list)
        if (given->setting != setting || (key && !ilap_equal(given->key, key)))
            list->items[kept++] = *given;
    list->count = kept;
}

void ilap_replace(ilap_arena *arena, ilap_assignments *list, const ilap_assignment *assignment) {
    ilap_assignment added = *assignment;
    const ilap_assignment *old = ilap_lookup_key(list, added.setting, added.key);
    if (old) keep_other_kind(arena, old, &added);
    ilap_unset(list, added.setting, added.key);
    ILAP_PUSH(arena, list, added);
}

/* "32,768" could be two values, but "1,000" and "1,5GB" are surely one. */
static bool has_grouped_digits(const char *text) {
    size_t whole = strspn(text, "0123456789");
    if (!whole || text[whole] != ',') return false;
    const char *rest = text + whole + 1;
    size_t digits = strspn(rest, "0123456789");
    return (digits == 3 && *rest == '0') ||
           (digits && *text != '0' && isalpha((unsigned char)rest[digits + (rest[digits] == ' ')]));
}

/* At commas, but for those after a backslash. */
static ilap_strings split_alternatives(ilap_arena *arena, const char *text) {
    ilap_strings pieces = ilap_split(arena, text, ','), values = {0};
    ILAP_EACH (piece, &pieces) {
        const char **last = values.count ? &values.items[values.count - 1] : NULL;
        if (last && ilap_ends_with(*last, "\\"))
            *last = ilap_format(arena, "%.*s,%s", (int)strlen(*last) - 1, *last, *piece);
        else
            ILAP_PUSH(arena, &values, *piece);
    }
    return values;
}

/* Turns an assignment of --sweep into one of the setting that its key names. */
static bool find_swept(ilap_arena *arena, ilap_assignment *added, ilap_error *error) {
    const char *path = added->key + strspn(added->key, "-"), *dot = strchr(path, '.'),
               *name = ilap_replace_char(arena, ilap_strndup(arena, path, strcspn(path, ".")), '-',
                                         '_');
    const ilap_setting *found = NULL;
    ilap_strings names = {0};
    ILAP_EACH_SETTING (setting) {
        if (setting->traits & ILAP_NAMES_ANOTHER) continue;
        if (ilap_equal(name, setting->name) || ilap_equal(name, setting->alias)) found = setting;
        if (setting->traits & ILAP_PER_VARIANT) ILAP_PUSH(arena, &names, setting->name);
    }
    if (!found) {
        const char *nearest = ilap_suggest(name, &names);
        ilap_error_set(error, "%s: there is no setting named '%s'", added->origin, name);
        return nearest ? ILAP_HINT(error, "Did you mean '%s'?", nearest)
                       : ILAP_HINT(error, "For a target's parameter, write param.%s.", path);
    }
    if (!(found->traits & ILAP_PER_VARIANT)) {
        ilap_error_set(error, "%s: %s is for the whole command, so variants cannot differ in it",
                       added->origin, ilap_flag_of(arena, found));
        return ILAP_HINT(error, "A suite's matrix makes a job for each value.");
    }
    if (found->traits & ILAP_IS_SECRET) {
        ilap_error_set(error, "%s: the values of %s are secret, so they cannot name variants",
                       added->origin, ilap_flag_of(arena, found));
        return ILAP_HINT(error, "Quote each with its address and a --name.");
    }
    bool is_keyed = found->traits & ILAP_KEYED;
    if (is_keyed ? !dot || !dot[1] : dot != NULL)
        return ILAP_FAIL(error, "%s: write %s%s=A,B", added->origin, found->name,
                         is_keyed ? ".KEY" : "");
    *added = (ilap_assignment){.setting = found,
                               .source = added->source,
                               .origin = ilap_format(arena, "%s %s", added->origin, found->name),
                               .key = dot ? dot + 1 : NULL,
                               .is_swept = true};
    return true;
}

static bool list_alternatives(ilap_arena *arena, ilap_assignment *added, const char *text,
                              ilap_error *error) {
    const ilap_setting *setting = added->setting;
    if ((!(setting->traits & ILAP_SWEEPS) && !added->is_swept) ||
        (setting->is_one_value && setting->is_one_value(text))) {
        ILAP_PUSH(arena, &added->sweep, text);
        return true;
    }
    /* Text has no units, so "1,5x" is surely two values there. */
    if ((setting->type != ILAP_VALUE_TEXT || !added->is_swept) && has_grouped_digits(text)) {
        ilap_error_set(error, "%s: '%s' could be one number or a sweep", added->origin, text);
        return ILAP_HINT(error, "Write a number with no commas, and a point for decimals.");
    }
    if (setting->type == ILAP_VALUE_INTEGER)
        return ilap_expand_integers(arena, text, &added->sweep, error) ||
               ILAP_CONTEXT(error, "%s", added->origin);
    added->sweep = split_alternatives(arena, text);
    ILAP_EACH (value, &added->sweep) *value = ilap_trim(arena, *value);
    return true;
}

/* It takes "KEY: VALUE" too, as curl does. No message may quote it. */
static bool assign_secret(ilap_arena *arena, ilap_assignments *list, ilap_assignment added,
                          const char *text, ilap_error *error) {
    const ilap_setting *setting = added.setting;
    size_t length = strcspn(text, "=:");
    if (!length || !text[length])
        return ILAP_FAIL(error, "%s takes %s", added.origin, setting->placeholder);
    added.key = ilap_trim(arena, ilap_strndup(arena, text, length));
    added.secret = ilap_trim(arena, text + length + 1);
    if (setting->check && !setting->check(arena, added.key, added.secret, error))
        return ILAP_CONTEXT(error, "%s", added.origin);
    ilap_set_text(arena, &added, ILAP_HIDDEN);
    ilap_override(arena, list, &added);
    return true;
}

bool ilap_assign(ilap_arena *arena, ilap_assignments *list, const ilap_setting *setting,
                 ilap_source source, const char *origin, const char *text, ilap_error *error) {
    ilap_assignment added = {.setting = setting, .source = source, .origin = origin};
    if (setting->traits & ILAP_IS_SECRET) return assign_secret(arena, list, added, text, error);
    if (setting->traits & ILAP_KEYED) {
        added.key = ilap_trim(arena, ilap_pair_key(arena, text));
        if (!*added.key || !strchr(text, '='))
            return ILAP_FAIL(error, "%s takes %s, not '%s'", origin, setting->placeholder, text);
        text = ilap_pair_value(text);
        if ((setting->traits & ILAP_NAMES_ANOTHER) && !find_swept(arena, &added, error))
            return false;
    }
    if (!list_alternatives(arena, &added, text, error)) return false;
    setting = added.setting;
    origin = added.origin;

    ILAP_EACH (value, &added.sweep) {
        if (check(arena, setting, value, error) &&
            (!setting->check || setting->check(arena, added.key, *value, error)))
            continue;
        if (added.key && strchr(*value, '='))
            ilap_error_hint(error, "Give %s once for each name.", origin);
        return ILAP_CONTEXT(error, "%s%s%s", origin, added.key ? " " : "",
                            added.key ? added.key : "");
    }
    ilap_strings alternatives = added.sweep;
    ilap_choose(&added, 0);
    added.sweep = alternatives;
    ilap_override(arena, list, &added);
    size_t values = 0;
    ILAP_EACH (given, list) values += given->sweep.count;
    if (list->items[list->count - 1].sweep.count > ILAP_MOST_VALUES)
        return ILAP_FAIL(error, "%s: it has more than %d values, which is the limit", origin,
                         ILAP_MOST_VALUES);
    return values <= MOST_VALUES_IN_ALL ||
           ILAP_FAIL(error, "%s: the settings have more than %d values in all, which is the limit",
                     origin, MOST_VALUES_IN_ALL);
}

const char *ilap_path_of_setting(ilap_arena *arena, const ilap_assignment *given) {
    const char *name = given->setting->name;
    return given->key ? ilap_format(arena, "%s.%s", name, given->key) : name;
}

void ilap_add_flag_words(ilap_arena *arena, const ilap_assignment *given, ilap_strings *words) {
    if (given->is_swept) {
        ilap_strings escaped = {0};
        ILAP_EACH (value, &given->sweep) {
            ilap_strings pieces = ilap_split(arena, *value, ',');
            ILAP_PUSH(arena, &escaped, ilap_join(arena, &pieces, "\\,"));
        }
        ILAP_PUSH(arena, words,
                  ilap_format(arena, "--sweep=%s=%s", ilap_path_of_setting(arena, given),
                              ilap_join(arena, &escaped, ",")));
        return;
    }
    const char *joined = ilap_join(arena, &given->sweep, ",");
    ilap_strings values =
        given->setting->traits & ILAP_REPEATS ? given->sweep : (ilap_strings){&joined, 1, 0};
    ILAP_EACH (value, &values)
        ILAP_PUSH(arena, words,
                  ilap_format(arena, "%s=%s%s%s", ilap_flag_of(arena, given->setting),
                              given->key ? given->key : "", given->key ? "=" : "", *value));
}

const ilap_assignment *ilap_lookup(const ilap_assignments *list, const ilap_setting *setting) {
    for (size_t i = list->count; i-- > 0;)
        if (list->items[i].setting == setting) return &list->items[i];
    return NULL;
}

const ilap_assignment *ilap_lookup_key(const ilap_assignments *list, const ilap_setting *setting,
                                       const char *key) {
    ILAP_EACH (assignment, list)
        if (assignment->setting == setting && ilap_equal(assignment->key, key)) return assignment;
    return NULL;
}

const char *ilap_text_of(const ilap_assignments *list, const ilap_setting *setting) {
    const ilap_assignment *found = ilap_lookup(list, setting);
    return found ? found->text : NULL;
}

double ilap_number_of(const ilap_assignments *list, const ilap_setting *setting, double otherwise) {
    const ilap_assignment *found = ilap_lookup(list, setting);
    return found ? found->number : otherwise;
}

bool ilap_is_on(const ilap_assignments *list, const ilap_setting *setting) {
    return ilap_number_of(list, setting, 0) != 0;
}

ilap_strings ilap_values_of(ilap_arena *arena, const ilap_assignments *list,
                            const ilap_setting *setting) {
    ilap_strings values = {0};
    ILAP_EACH (given, list)
        if (given->setting == setting)
            ILAP_PUSH(arena, &values,
                      given->key ? ilap_format(arena, "%s=%s", given->key, given->text)
                                 : given->text);
    return values;
}

void ilap_list_named_files(ilap_arena *arena, const ilap_assignments *settings,
                           ilap_strings *paths) {
    ILAP_EACH (given, settings) {
        unsigned traits = given->setting->traits;
        /* Reports are for the whole command. A key's value may name a file, as a variable's may. */
        bool is_read = (traits & ILAP_PER_VARIANT) &&
                       (traits & (ILAP_IS_PATH | ILAP_MAY_BE_PATH | ILAP_KEYED));
        ILAP_EACH (value, &given->sweep)
            if (is_read && ilap_is_file(*value))
                ILAP_PUSH(arena, paths, ilap_path_absolute(arena, *value));
    }
}

bool ilap_set_default(ilap_arena *arena, ilap_assignments *settings, const ilap_setting *setting,
                      const char *value, ilap_error *error) {
    const ilap_assignment *given = ilap_lookup(settings, setting);
    if (given && given->source != ILAP_FROM_DEFAULT) return true;
    return ilap_assign(arena, settings, setting, ILAP_FROM_DEFAULT, ilap_flag_of(arena, setting),
                       value, error);
}
