#include "render/text/profile.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/base/text.h"
#include "render/text/measures.h"
#include "render/text/phrases.h"

static const char *as_yaml(ilap_arena *arena, const char *text) {
    bool is_plain = isalnum((unsigned char)*text) && strcasecmp(text, "null") != 0;
    for (const char *at = text; *at; at++)
        is_plain &= isalnum((unsigned char)*at) || strchr("_.-", *at);
    return is_plain ? text : ilap_in_double_quotes(arena, text);
}

/* A profile's reader expands variables, and takes commas for a sweep. */
static const char *as_value(ilap_arena *arena, const ilap_setting *setting, const char *text) {
    bool would_sweep = setting && (setting->traits & ILAP_SWEEPS) &&
                       !(setting->is_one_value && setting->is_one_value(text));
    ilap_buffer value = {.arena = arena};
    for (const char *at = text; *at; at++)
        ilap_buffer_printf(&value, *at == '$' || (*at == ',' && would_sweep) ? "\\%c" : "%c", *at);
    return as_yaml(arena, ilap_buffer_text(&value));
}

static void add_comment(ilap_buffer *out, const char *label, const char *text) {
    if (text) ilap_buffer_printf(out, "# %s%s\n", label, ilap_printable(out->arena, text));
}

static void add_heading(ilap_buffer *out, const ilap_result *result) {
    const ilap_tune_record *tune = &result->tune;
    const ilap_variant_result *best = tune->best ? ilap_find_variant(result, tune->best) : NULL;
    add_comment(out, "", result->command);
    add_comment(out, "On: ", ilap_phrase_cpu(out->arena, &result->host));
    if (best) add_comment(out, "For: ", best->model.source ? best->model.source : best->model.path);
    if (!tune->best)
        add_comment(out, "", "Not confirmed: these led when the search was interrupted.");
    else if (ilap_equal(tune->best, tune->challenger))
        add_comment(out,
                    ilap_format(out->arena, "Against the default, %s: ",
                                ilap_printable(out->arena, tune->goal)),
                    ilap_phrase_figure(out->arena, tune->gain.change.ratio, "ratio"));
    else
        add_comment(out, "", "Nothing surely beat these, which are the default.");
}

void ilap_report_profile(ilap_buffer *out, const ilap_result *result) {
    ilap_arena *arena = out->arena;
    const char *previous = NULL;
    add_heading(out, result);
    ILAP_EACH (entry, &result->tune.profile) {
        size_t length = strcspn(entry->name, ".");
        const char *name = ilap_strndup(arena, entry->name, length),
                   *value = as_value(arena, ilap_setting_named(name), entry->text);
        if (!entry->name[length]) {
            ilap_buffer_printf(out, "%s: %s\n", as_yaml(arena, name), value);
            continue;
        }
        if (!ilap_equal(name, previous)) ilap_buffer_printf(out, "%s:\n", as_yaml(arena, name));
        ilap_buffer_printf(out, "  %s: %s\n", as_yaml(arena, entry->name + length + 1), value);
        previous = name;
    }
}
