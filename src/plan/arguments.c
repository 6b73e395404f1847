#include "plan/arguments.h"

#include <ctype.h>
#include <string.h>

#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/base/words.h"
#include "core/platform/layout.h"
#include "plan/layers.h"
#include "plan/secrets.h"

static bool is_flag(const char *word) { return word[0] == '-' && word[1]; }

static const char *negation_of(ilap_arena *arena, const ilap_setting *setting) {
    return ilap_format(arena, "--no-%s", ilap_flag_of(arena, setting) + 2);
}

/* Finds the setting that a flag names. `implied` is the value that the spelling itself carries. */
static bool find_flag(ilap_arena *arena, const char *typed, const ilap_setting **found,
                      const char **implied, ilap_error *error) {
    const char *flag = ilap_replace_char(arena, typed, '_', '-');
    ilap_strings known = {0};
    ILAP_PUSH(arena, &known, "--help");
    ILAP_PUSH(arena, &known, "--version");
    ILAP_EACH_SETTING (setting) {
        bool is_bool = setting->type == ILAP_VALUE_BOOL;
        size_t alias_length = setting->alias ? strlen(setting->alias) : 0;
        bool has_alias = alias_length && strncmp(flag + 1, setting->alias, alias_length) == 0;
        const char *attached = has_alias ? flag + 1 + alias_length : "";
        *found = setting;
        *implied = isdigit((unsigned char)*attached) ? attached : NULL;
        if (strcmp(flag, ilap_flag_of(arena, setting)) == 0 ||
            (has_alias && (!*attached || *implied)))
            return true;
        *implied = "false";
        if (is_bool && strcmp(flag, negation_of(arena, setting)) == 0) return true;
        ILAP_PUSH(arena, &known, ilap_flag_of(arena, setting));
        if (is_bool) ILAP_PUSH(arena, &known, negation_of(arena, setting));
    }
    ILAP_EACH (name, &known) *name += 2;
    const char *nearest = ilap_suggest(flag + strspn(flag, "-"), &known);
    ilap_error_set(error, "there is no flag %s", typed);
    if (nearest) return ILAP_HINT(error, "Did you mean '--%s'?", nearest);
    return ILAP_HINT(error, "'inferlap COMMAND --help' lists a command's flags.");
}

/* Some switches take a value, as in "-fa 1", and also work with none. */
static bool is_switch_value(ilap_arena *arena, const ilap_setting *setting, const char *word) {
    const char *first = ilap_split(arena, word, ',').items[0];
    ilap_error ignored;
    bool value;
    if (setting->respell) first = setting->respell(first);
    return setting->placeholder && !ilap_is_file(word) &&
           (ilap_parse_bool(first, &value, &ignored) || ilap_equal(first, setting->choices) ||
            (*first && !first[strspn(first, "0123456789")]));
}

/* Reads the flag at `*index`, and leaves the index at its last word. */
static bool read_flag(ilap_arena *arena, const ilap_strings *words, size_t *index,
                      ilap_source source, ilap_assignments *list, ilap_error *error) {
    const char *word = words->items[*index], *flag = ilap_pair_key(arena, word), *value;
    const ilap_setting *setting;
    if (!find_flag(arena, flag, &setting, &value, error)) return false;
    if (source == ILAP_FROM_VARIANT && !(setting->traits & ILAP_PER_VARIANT)) {
        ilap_error_set(error, "%s is for the whole command, not for one variant", flag);
        return ILAP_HINT(error, "Move it outside the quotes.");
    }
    if (strchr(word, '=')) {
        if (value) return ILAP_FAIL(error, "%s takes no further value", flag);
        value = ilap_pair_value(word);
    }
    if (!value && setting->type == ILAP_VALUE_BOOL &&
        !(*index + 1 < words->count && is_switch_value(arena, setting, words->items[*index + 1])))
        value = "true";
    if (!value) {
        value = *index + 1 < words->count ? words->items[++*index] : NULL;
        if (!value || (value[0] == '-' && (value[1] == '-' || isalpha((unsigned char)value[1]))))
            return ILAP_FAIL(error, "%s needs a value: %s %s", flag, flag, setting->placeholder);
    }
    return ilap_assign(arena, list, setting, source, ilap_flag_of(arena, setting), value, error);
}

static bool read_own_flags(ilap_arena *arena, const ilap_strings *words, size_t first,
                           ilap_variant_argument *variant, ilap_error *error) {
    for (size_t i = first; i < words->count; i++) {
        if (!is_flag(words->items[i])) {
            const ilap_assignment *last =
                variant->own.count ? &variant->own.items[variant->own.count - 1] : NULL;
            if (last && last->secret)
                ilap_error_set(error, "the value of %s has spaces, and no quotes", last->origin);
            else
                ilap_error_set(error, "'%s' is neither a flag nor a flag's value", words->items[i]);
            return ILAP_HINT(error, "A variant is one model and its flags. Put a value that has "
                                    "spaces in quotes of its own.");
        }
        if (!read_flag(arena, words, &i, ILAP_FROM_VARIANT, &variant->own, error)) return false;
    }
    return true;
}

/* Where the flags start in "my model's.onnx -t 1", if what precedes them is a file as it stands. */
static const char *flags_after_file(ilap_arena *arena, const char *text) {
    for (const char *at = strstr(text, " -"); at; at = strstr(at + 1, " -"))
        if (ilap_is_file(ilap_strndup(arena, text, (size_t)(at - text)))) return at;
    return NULL;
}

bool ilap_read_variant(ilap_arena *arena, const char *text, ilap_variant_argument *variant,
                       ilap_error *error) {
    *variant = (ilap_variant_argument){.model = text};
    if (ilap_is_file(text) || ilap_is_folder(text)) return true;
    const char *flags = flags_after_file(arena, text);
    ilap_strings words = {0};
    if (!ilap_split_words(arena, flags ? flags : text, &words, error)) return false;
    size_t first_flag = 0;
    while (first_flag < words.count && !is_flag(words.items[first_flag])) first_flag++;

    if (flags) {
        variant->model = ilap_strndup(arena, text, (size_t)(flags - text));
    } else {
        variant->model = ilap_join(arena, &(ilap_strings){words.items, first_flag, 0}, " ");
    }
    return read_own_flags(arena, &words, first_flag, variant, error);
}

/* The files of "*.onnx", where the shell leaves that to programs. */
static bool add_matching_files(ilap_arena *arena, const char *word, ilap_arguments *arguments) {
    const char *name = ilap_path_name(word);
    if (ilap_layout.shell_expands_wildcards || !strpbrk(name, "*?")) return false;
    ilap_strings paths = ilap_glob(arena, ilap_strndup(arena, word, (size_t)(name - word)), name);
    ILAP_EACH (path, &paths) ILAP_PUSH(arena, &arguments->variants, {.model = *path});
    return paths.count;
}

bool ilap_parse_arguments(ilap_arena *arena, const ilap_strings *words, ilap_arguments *arguments,
                          ilap_error *error) {
    *arguments = (ilap_arguments){0};
    for (size_t i = 0; i < words->count && strcmp(words->items[i], "--") != 0; i++) {
        const char *word = words->items[i];
        arguments->wants_whole_help |= strcmp(word, "--help") == 0;
        arguments->wants_help |= arguments->wants_whole_help || strcmp(word, "-h") == 0;
        arguments->wants_version |= strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0;
    }
    if (arguments->wants_help || arguments->wants_version) return true;

    bool flags_ended = false;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        ilap_variant_argument variant;
        if (!flags_ended && strcmp(word, "--") == 0) {
            flags_ended = true;
        } else if (!flags_ended && is_flag(word) && word[strcspn(word, "= ")] != ' ') {
            bool was_read = false;
            ILAP_EACH (engine, &ilap_engines)
                if (!was_read && (*engine)->read_flag &&
                    !(*engine)->read_flag(arena, words, &i, arguments, &was_read, error))
                    return false;
            if (!was_read &&
                !read_flag(arena, words, &i, ILAP_FROM_FLAG, &arguments->settings, error))
                return false;
        } else if (add_matching_files(arena, word, arguments)) {
            continue;
        } else if (ilap_read_variant(arena, word, &variant, error)) {
            ILAP_PUSH(arena, &arguments->variants, variant);
        } else {
            return ILAP_CONTEXT(error, "in the variant '%s'", ilap_hide_in_argument(arena, word));
        }
    }
    ilap_assignments typed = arguments->settings;
    return ilap_layer_settings(arena, &typed, NULL, &arguments->settings, error);
}
