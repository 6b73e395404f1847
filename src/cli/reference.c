#include "cli/reference.h"

#include <string.h>

#include "cli/wording.h"
#include "core/base/text.h"
#include "measures/measure.h"
#include "render/text/escape.h"

static const char *roff(ilap_arena *arena, const char *text) {
    ilap_buffer out = {.arena = arena};
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n')) ilap_buffer_puts(&out, "\\&");
        if (strchr("-'\\", *at))
            ilap_buffer_puts(&out, *at == '-' ? "\\-" : *at == '\'' ? "\\(aq" : "\\e");
        else
            ilap_buffer_add(&out, at, 1);
    }
    return ilap_buffer_text(&out);
}

static void add_roff_entry(ilap_buffer *out, const char *name, const char *text) {
    ilap_buffer_printf(out, ".TP\n\\fB%s\\fR\n%s\n", roff(out->arena, name),
                       roff(out->arena, text));
}

void ilap_write_manual(ilap_buffer *out) {
    ilap_arena *arena = out->arena;
    ilap_buffer_printf(out,
                       ".TH INFERLAP 1 \"\" \"inferlap " ILAP_VERSION
                       "\"\n.nh\n.ad l\n.SH NAME\ninferlap \\- %s\n.SH SYNOPSIS\n",
                       roff(arena, ilap_tagline));
    for (const ilap_subcommand *command = ilap_subcommands; command->name; command++)
        add_roff_entry(out,
                       ilap_format(arena, "inferlap %s %s", command->name, command->usage.operands),
                       command->usage.purpose);
    ilap_buffer_printf(out,
                       ".SH DESCRIPTION\nWith no command, it is \\fBrun\\fR.\n%s\n.SH OPTIONS\n",
                       roff(arena, ilap_about_variants));
    ILAP_EACH_SETTING (setting) {
        const ilap_setting_group *group = ilap_group_of(setting);
        if (group->list[0] == setting)
            ilap_buffer_printf(out, ".SS %s\n", roff(arena, group->title));
        add_roff_entry(out, ilap_phrase_flag(arena, setting, true),
                       ilap_phrase_flag_help(arena, setting));
    }
    ilap_buffer_puts(out, ".SH MEASURES\n");
    for (const ilap_measure *measure = ilap_measures; measure->name; measure++)
        if (measure->meaning) add_roff_entry(out, measure->name, measure->meaning);
    ilap_buffer_printf(out, ".SH ENVIRONMENT\n%s\n.SH EXIT STATUS\n",
                       roff(arena, ilap_about_environment));
    for (size_t i = 0; ilap_exit_codes[i][0]; i++)
        add_roff_entry(out, ilap_exit_codes[i][0], ilap_exit_codes[i][1]);
    ilap_buffer_puts(out, ".SH EXAMPLES\n.nf\n");
    for (const ilap_subcommand *command = ilap_subcommands; command->name; command++)
        for (size_t i = 0; i < ILAP_MOST_EXAMPLES && command->usage.examples[i]; i++)
            ilap_buffer_printf(out, "inferlap %s\n", roff(arena, command->usage.examples[i]));
    ilap_buffer_puts(out, ".fi\n");
}

/* A row of a table whose first cell is code. */
static void add_row(ilap_buffer *out, const char *code, const char *text, const char *last) {
    ilap_buffer_puts(out, "| `");
    for (const char *at = code; *at; at++) ilap_buffer_printf(out, *at == '|' ? "\\%c" : "%c", *at);
    ilap_buffer_puts(out, "` | ");
    ilap_add_markdown(out, text);
    if (last) ilap_buffer_printf(out, " | %s", last);
    ilap_buffer_puts(out, " |\n");
}

/* "those that measure, diff" */
static const char *phrase_takers(ilap_arena *arena, const ilap_setting *setting) {
    ilap_strings measuring = {0}, others = {0};
    size_t all_measuring = 0;
    for (const ilap_subcommand *command = ilap_subcommands; command->name; command++) {
        bool measures = command->function == ilap_command_measure;
        all_measuring += measures && command->runs_models;
        if (ilap_is_own_flag(command, setting))
            ILAP_PUSH(arena, measures ? &measuring : &others, command->name);
    }
    if (setting->commands == ILAP_IN_ALL) return "all";
    if (measuring.count >= all_measuring) {
        measuring.count = 0;
        ILAP_PUSH(arena, &measuring, "those that measure");
    }
    ILAP_EACH (name, &others) ILAP_PUSH(arena, &measuring, *name);
    return ilap_join(arena, &measuring, ", ");
}

void ilap_write_reference(ilap_buffer *out) {
    ilap_arena *arena = out->arena;
    ilap_buffer_puts(out, "# Commands, measures and flags\n\n`inferlap generate markdown` writes "
                          "this page from the program's own "
                          "tables.\n\n## Commands\n\n| Command | Tells |\n|---|---|\n");
    for (const ilap_subcommand *command = ilap_subcommands; command->name; command++)
        add_row(
            out,
            ilap_trim(arena, ilap_format(arena, "%s %s", command->name, command->usage.operands)),
            command->usage.purpose, NULL);
    ilap_buffer_puts(out, "\n## Exit codes\n\n| Code | Meaning |\n|---|---|\n");
    for (size_t i = 0; ilap_exit_codes[i][0]; i++)
        add_row(out, ilap_exit_codes[i][0], ilap_exit_codes[i][1], NULL);
    ilap_buffer_puts(out, "\n## Measures\n\n| Measure | Meaning | In `history` |\n|---|---|---|\n");
    for (const ilap_measure *measure = ilap_measures; measure->name; measure++)
        if (measure->meaning)
            add_row(out, measure->name, measure->meaning,
                    measure->unit == ILAP_SHARE ? "never"
                    : measure->is_followed      ? "always"
                                                : "if asked for");
    ilap_buffer_puts(out, "\n## Flags\n\n");
    ilap_add_markdown(out,
                      ilap_format(arena, "%s %s", ilap_about_variants, ilap_about_environment));
    ilap_buffer_puts(out, "\n");
    ILAP_EACH_SETTING (setting) {
        const ilap_setting_group *group = ilap_group_of(setting);
        if (group->list[0] == setting)
            ilap_buffer_printf(out, "\n### %s\n\n| Flag | Meaning | Commands |\n|---|---|---|\n",
                               group->title);
        add_row(out, ilap_phrase_flag(arena, setting, true), ilap_phrase_flag_help(arena, setting),
                phrase_takers(arena, setting));
    }
}
