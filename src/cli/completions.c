#include "cli/completions.h"

#include <string.h>

#include "cli/commands.h"
#include "core/base/text.h"
#include "core/base/words.h"

/* Separated by spaces; NULL where the value is free. */
static const char *choices_of(ilap_arena *arena, const ilap_setting *setting) {
    return setting->type == ILAP_VALUE_CHOICE ? ilap_replace_char(arena, setting->choices, '|', ' ')
                                              : NULL;
}

static bool may_be_file(const ilap_setting *setting) {
    return setting->placeholder && setting->type == ILAP_VALUE_TEXT;
}

/* A switch has two. */
static ilap_strings spellings(ilap_arena *arena, const ilap_setting *setting) {
    ilap_strings flags = {0};
    ILAP_PUSH(arena, &flags, ilap_flag_of(arena, setting));
    if (!setting->placeholder)
        ILAP_PUSH(arena, &flags, ilap_format(arena, "--no-%s", flags.items[0] + 2));
    return flags;
}

/* Those that take the setting, or with NULL all of them. */
static const char *list_commands(ilap_arena *arena, const ilap_setting *setting,
                                 bool that_take_it) {
    ilap_strings names = {0};
    for (const ilap_subcommand *command = ilap_subcommands; command->name; command++)
        if (!setting || ilap_subcommand_takes(command, setting) == that_take_it)
            ILAP_PUSH(arena, &names, command->name);
    return ilap_join(arena, &names, " ");
}

void ilap_write_bash(ilap_buffer *out) {
    ilap_arena *arena = out->arena;
    ilap_buffer_puts(out, "_inferlap() {\n  local word=${COMP_WORDS[COMP_CWORD]} "
                          "flag=${COMP_WORDS[COMP_CWORD-1]} words=\n"
                          "  [[ $word == = ]] && word=\n  [[ $flag == = ]] && "
                          "flag=${COMP_WORDS[COMP_CWORD-2]}\n  case $flag in\n");
    ILAP_EACH_SETTING (setting)
        if (choices_of(arena, setting))
            ilap_buffer_printf(out, "    %s) words='%s' ;;\n", ilap_flag_of(arena, setting),
                               choices_of(arena, setting));
    ilap_buffer_puts(out, "  esac\n  [[ $word == -* ]] && case ${COMP_WORDS[1]} in\n");
    /* The default command comes last, as what any other word means. */
    for (const ilap_subcommand *next = ilap_subcommands + 1, *command = NULL;
         command != ilap_subcommands; next++) {
        command = next->name ? next : ilap_subcommands;
        ilap_buffer_printf(out, "    %s) words='--help", next->name ? command->name : "*");
        ILAP_EACH_SETTING (setting) {
            ilap_strings flags = spellings(arena, setting);
            if (ilap_subcommand_takes(command, setting))
                ilap_buffer_printf(out, " %s", ilap_join(arena, &flags, " "));
        }
        ilap_buffer_puts(out, "' ;;\n");
    }
    ilap_buffer_printf(out,
                       "  esac\n  COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
                       "  if ((COMP_CWORD == 1)) && [[ $word != -* ]]; then\n    local "
                       "IFS=$'\\n'\n    compopt -o filenames 2>/dev/null\n"
                       "    COMPREPLY=($(IFS=' '; compgen -W '%s' -- \"$word\"; compgen -f -- "
                       "\"$word\"))\n  fi\n}\ncomplete -o default -F _inferlap inferlap\n",
                       list_commands(arena, NULL, true));
}

static void add_zsh_flag(ilap_buffer *out, const ilap_setting *setting, const char *flag) {
    const char *choices = choices_of(out->arena, setting);
    ilap_buffer spec = {.arena = out->arena};
    ilap_buffer_printf(&spec, "*%s%s[", flag, setting->placeholder ? "=" : "");
    for (const char *at = setting->help; *at; at++)
        ilap_buffer_printf(&spec, "%s%c", strchr("[]:\\", *at) ? "\\" : "", *at);
    ilap_buffer_puts(&spec, "]");
    if (setting->placeholder)
        ilap_buffer_printf(&spec, ":%s:%s", setting->placeholder,
                           choices                ? ilap_format(out->arena, "(%s)", choices)
                           : may_be_file(setting) ? "_files"
                                                  : " ");
    ilap_buffer_printf(
        out, "[[ $name == (%s) ]] && flags+=(%s)\n",
        ilap_replace_char(out->arena, list_commands(out->arena, setting, true), ' ', '|'),
        ilap_quote_word(out->arena, spec.data));
}

void ilap_write_zsh(ilap_buffer *out) {
    ilap_arena *arena = out->arena;
    ilap_buffer_printf(
        out,
        "#compdef inferlap\nlocal name=$words[2]\nlocal -a flags names\n[[ $name == (%s) ]] || "
        "name=run\n",
        ilap_replace_char(arena, list_commands(arena, NULL, true), ' ', '|'));
    for (const ilap_subcommand *command = ilap_subcommands; command->name; command++)
        ilap_buffer_printf(out, "names+=(%s)\n",
                           ilap_quote_word(arena, ilap_format(arena, "%s:%s", command->name,
                                                              command->usage.purpose)));
    ILAP_EACH_SETTING (setting) {
        ilap_strings flags = spellings(arena, setting);
        ILAP_EACH (flag, &flags) add_zsh_flag(out, setting, *flag);
    }
    ilap_buffer_puts(out, "((CURRENT == 2)) && _describe command names\n_arguments $flags "
                          "'--help[show the help]' '*:file:_files'\n");
}

void ilap_write_fish(ilap_buffer *out) {
    ilap_arena *arena = out->arena;
    for (const ilap_subcommand *command = ilap_subcommands; command->name; command++)
        ilap_buffer_printf(out, "complete -c inferlap -n __fish_use_subcommand -a %s -d %s\n",
                           command->name, ilap_quote_word(arena, command->usage.purpose));
    ILAP_EACH_SETTING (setting) {
        const char *choices = choices_of(arena, setting);
        bool is_usual = ilap_subcommand_takes(ilap_subcommands, setting);
        ilap_strings flags = spellings(arena, setting);
        ILAP_EACH (flag, &flags)
            ilap_buffer_printf(
                out, "complete -c inferlap -n '%s__fish_seen_subcommand_from %s' -l %s%s%s -d %s\n",
                is_usual ? "not " : "", list_commands(arena, setting, !is_usual), *flag + 2,
                may_be_file(setting)   ? " -r"
                : setting->placeholder ? " -x"
                                       : "",
                choices ? ilap_format(arena, " -a '%s'", choices) : "",
                ilap_quote_word(arena, setting->help));
    }
}

/* In ASCII, since Windows PowerShell reads a program's output in the console's code page. */
static const char *quote_for_powershell(ilap_arena *arena, const char *text) {
    ilap_buffer quoted = {.arena = arena};
    for (const char *at = text; *at; at++)
        if (*at >= ' ' && *at <= '~') ilap_buffer_printf(&quoted, *at == '\'' ? "''" : "%c", *at);
    return ilap_format(arena, "'%s'", ilap_buffer_text(&quoted));
}

static void add_powershell_row(ilap_buffer *out, const char *word, const char *help,
                               const char *commands, const char *choices) {
    ilap_buffer_printf(out, "    @{ Word = '%s'; Help = %s; Commands = '%s'; Choices = '%s' }\n",
                       word, quote_for_powershell(out->arena, help), commands,
                       choices ? choices : "");
}

/* Where it offers nothing, PowerShell offers files. */
void ilap_write_powershell(ilap_buffer *out) {
    ilap_arena *arena = out->arena;
    ilap_buffer_puts(out, "Register-ArgumentCompleter -Native -CommandName inferlap, inferlap.exe "
                          "-ScriptBlock {\n  param($word, $line, $cursor)\n  $commands = @(\n");
    for (const ilap_subcommand *command = ilap_subcommands; command->name; command++)
        add_powershell_row(out, command->name, command->usage.purpose, "", NULL);
    ilap_buffer_puts(out, "  )\n  $flags = @(\n");
    add_powershell_row(out, "--help", "show the help", list_commands(arena, NULL, true), NULL);
    ILAP_EACH_SETTING (setting) {
        ilap_strings flags = spellings(arena, setting);
        ILAP_EACH (flag, &flags)
            add_powershell_row(out, *flag, setting->help, list_commands(arena, setting, true),
                               choices_of(arena, setting));
    }
    ilap_buffer_puts(
        out,
        "  )\n"
        "  $before = @($line.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } |\n"
        "    ForEach-Object { $_.Extent.Text })\n"
        "  $name = if ($commands.Word -ccontains $before[1]) { $before[1] } else { 'run' }\n"
        "  $flag, $start = $before[-1], ''\n"
        "  if ($word -match '^(--[^=]+)=') { $flag, $start = $Matches[1], $Matches[0] }\n"
        "  $choices = ($flags | Where-Object { $_.Word -ceq $flag }).Choices\n"
        "  $offered = if ($choices) { -split $choices | ForEach-Object { @{ Word = $start + $_; "
        "Help = $_ } } }\n"
        "    elseif ($word.StartsWith('-')) { $flags | Where-Object { -split $_.Commands -contains "
        "$name } }\n"
        "    elseif ($before.Count -eq 1 -and $word -and -not (Test-Path \"$word*\")) { $commands "
        "}\n"
        "  $offered | Where-Object { $_ -and $_.Word.StartsWith($word) } | ForEach-Object {\n"
        "    [Management.Automation.CompletionResult]::new($_.Word, $_.Word, 'ParameterValue', "
        "$_.Help)\n"
        "  }\n}\n");
}
