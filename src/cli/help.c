#include "cli/help.h"

#include <string.h>

#include "cli/wording.h"
#include "core/base/suggest.h"
#include "core/base/text.h"
#include "measures/measure.h"

/* Where the text beside a command or a flag starts. Lines beyond the widest are hard to read. */
enum { COMMAND_COLUMN = 14, FLAG_COLUMN = 28, INDENT = 2, WIDEST = 100 };

static void say_entry(ilap_page *page, const char *name, size_t column, const char *text) {
    column = ILAP_MIN(column, ilap_columns_of(page) / 2);
    ilap_say(page, ILAP_PLAIN, "%*s", INDENT, "");
    ilap_say(page, ILAP_BOLD, "%s", name);
    size_t taken = INDENT + strlen(name);
    if (taken + 2 > column) {
        ilap_end_line(page);
        taken = 0;
    } else {
        page->hanging = column - INDENT;
    }
    ILAP_SAY_LINE(page, ILAP_PLAIN, "%*s%s", (int)(column - taken), "", text);
}

static void say_paragraph(ilap_page *page, const char *text) {
    ilap_end_line(page);
    ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", text);
}

static void say_examples(ilap_page *page, const ilap_usage *usage) {
    ilap_strings lines = {0};
    for (size_t i = 0; i < ILAP_MOST_EXAMPLES && usage->examples[i]; i++)
        ILAP_PUSH(page->text.arena, &lines,
                  ilap_format(page->text.arena, "inferlap %s", usage->examples[i]));
    ilap_end_line(page);
    ilap_say_code(page, "sh", &lines);
}

/* With no `command`, those of all. */
static ilap_strings list_topics(ilap_arena *arena, const ilap_subcommand *command) {
    ilap_strings topics = {0};
    if (!command) ILAP_PUSH(arena, &topics, "measures");
    ILAP_EACH_SETTING (setting)
        if (ilap_group_of(setting)->topic && (!command || ilap_is_own_flag(command, setting)))
            ilap_push_unique(arena, &topics, ilap_group_of(setting)->topic);
    return topics;
}

static void say_overview(ilap_page *page, bool is_whole) {
    ilap_arena *arena = page->text.arena;
    ilap_strings topics = list_topics(arena, NULL);
    ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", ilap_tagline);
    ilap_say_title(page, "Usage: inferlap [COMMAND] MODEL... [FLAGS]");
    for (const ilap_subcommand *command = ilap_subcommands; command->name; command++)
        say_entry(page, command->name, COMMAND_COLUMN,
                  ilap_format(arena, command == ilap_subcommands ? "%s (the default)" : "%s",
                              command->usage.purpose));
    say_examples(page, &ilap_subcommands->usage);
    say_paragraph(page, "'inferlap COMMAND -h' has its main flags, and --help all of them.");
    if (!is_whole) return;
    ILAP_SAY_LINE(page, ILAP_PLAIN,
                  "'inferlap help TOPIC' has the %s, or the flags of one engine: %s. --version has "
                  "the version.",
                  topics.items[0],
                  ilap_join(arena, &(ilap_strings){topics.items + 1, topics.count - 1, 0}, ", "));
    say_paragraph(page, ilap_about_variants);
    say_paragraph(page, ilap_about_environment);
    ilap_say_title(page, "Exit codes:");
    for (size_t i = 0; ilap_exit_codes[i][0]; i++)
        say_entry(page, ilap_exit_codes[i][0], COMMAND_COLUMN / 2, ilap_exit_codes[i][1]);
}

/* NULL if it is none of the command's, or there is no command. */
static const ilap_main_flag *find_main_flag(const ilap_subcommand *command,
                                            const ilap_setting *setting) {
    for (size_t i = 0; command && i < ILAP_MOST_MAIN_FLAGS; i++)
        if (ilap_equal(command->usage.main_flags[i].setting, setting->name))
            return &command->usage.main_flags[i];
    return NULL;
}

/* Those of a topic, or with NULL those that are of none and the command's main ones. */
static void say_flags(ilap_page *page, const ilap_subcommand *command, const char *topic) {
    ilap_arena *arena = page->text.arena;
    const ilap_setting_group *said = NULL;
    ILAP_EACH_SETTING (setting) {
        const ilap_setting_group *group = ilap_group_of(setting);
        const ilap_main_flag *own = find_main_flag(command, setting);
        bool is_wanted = own || ilap_equal(group->topic, topic);
        if (!is_wanted || (command && !ilap_is_own_flag(command, setting))) continue;
        if (group != said) ilap_say_title(page, ilap_format(arena, "%s:", group->title));
        said = group;
        say_entry(page, ilap_phrase_flag(arena, setting, true), FLAG_COLUMN,
                  own && own->is_particular ? own->help : ilap_phrase_flag_help(arena, setting));
    }
}

static void say_command(ilap_page *page, const ilap_subcommand *command, bool is_whole) {
    ilap_arena *arena = page->text.arena;
    const ilap_usage *usage = &command->usage;
    ilap_strings topics = list_topics(arena, command);
    ILAP_SAY_LINE(page, ILAP_BOLD, "Usage: inferlap %s%s%s%s", command->name,
                  *usage->operands ? " " : "", usage->operands, command->kinds ? " [FLAGS]" : "");
    ILAP_SAY_LINE(page, ILAP_PLAIN, "%s%s.",
                  ilap_uppercase(arena, ilap_strndup(arena, usage->purpose, 1)),
                  usage->purpose + 1);
    say_examples(page, usage);
    ilap_end_line(page);
    for (size_t i = 0; !is_whole && i < ILAP_MOST_MAIN_FLAGS && usage->main_flags[i].setting; i++)
        say_entry(page,
                  ilap_phrase_flag(arena, ilap_setting_named(usage->main_flags[i].setting), false),
                  FLAG_COLUMN, usage->main_flags[i].help);
    if (!is_whole && command->kinds)
        say_paragraph(page,
                      ilap_format(arena, "'inferlap %s --help' has all its flags.", command->name));
    if (!is_whole) return;
    if (command->runs_models) say_paragraph(page, ilap_about_variants);
    say_flags(page, command, NULL);
    if (topics.count)
        say_paragraph(page, ilap_format(arena, "'inferlap help ENGINE' has the flags of %s.",
                                        ilap_join(arena, &topics, ", ")));
}

void ilap_say_help(ilap_page *page, const ilap_subcommand *command, bool is_whole) {
    page->columns = ILAP_MIN(page->columns, WIDEST);
    if (command)
        say_command(page, command, is_whole);
    else
        say_overview(page, is_whole);
    ilap_end_page(page);
}

bool ilap_say_topic(ilap_page *page, const char *topic, ilap_error *error) {
    ilap_strings topics = list_topics(page->text.arena, NULL);
    page->columns = ILAP_MIN(page->columns, WIDEST);
    if (!ilap_contains(&topics, topic)) {
        for (const ilap_subcommand *command = ilap_subcommands; command->name; command++)
            ILAP_PUSH(page->text.arena, &topics, command->name);
        ilap_error_set(error, "there is no help on '%s'", topic);
        return ilap_hint_names(error, topic, &topics, "There is help on");
    }
    say_flags(page, NULL, topic);
    if (!ilap_equal(topic, topics.items[0])) return true;
    ilap_say_title(page, "Measures, for --measure, --limit and --goal:");
    for (const ilap_measure *measure = ilap_measures; measure->name; measure++)
        if (measure->meaning) say_entry(page, measure->name, FLAG_COLUMN, measure->meaning);
    return true;
}
