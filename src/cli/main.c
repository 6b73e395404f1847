#include <string.h>
#include <unistd.h>

#include "catalog/catalog.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "core/base/suggest.h"
#include "core/base/words.h"
#include "core/platform/guardian.h"
#include "core/platform/signals.h"
#include "plan/secrets.h"

static bool check_flags(const ilap_subcommand *chosen, const ilap_assignments *settings,
                        ilap_error *error) {
    ILAP_EACH (given, settings)
        if (given->source == ILAP_FROM_FLAG && !ilap_subcommand_takes(chosen, given->setting))
            return ILAP_FAIL(error, "%s does not apply to 'inferlap %s'", given->origin,
                             chosen->name);
    return true;
}

/* Removes the command's name from the words. A bare word that is no file may be a mistyped one. */
static const ilap_subcommand *take_command(ilap_arena *arena, ilap_strings *words,
                                           ilap_error *error) {
    const char *first = words->count ? words->items[0] : "";
    const ilap_subcommand *named = ilap_find_subcommand(first);
    if (named) {
        *words = (ilap_strings){words->items + 1, words->count - 1, 0};
        return named;
    }
    ilap_strings names = {0};
    for (const ilap_subcommand *known = ilap_subcommands; known->name; known++)
        ILAP_PUSH(arena, &names, known->name);
    if (strpbrk(first, "-./\\: ") || ilap_is_file(first) || !ilap_suggest(first, &names))
        return ilap_subcommands;
    ilap_error_set(error, "there is no command or file named '%s'", first);
    ilap_hint_names(error, first, &names, "The commands are");
    return NULL;
}

/* `is_said` is false where there is an error instead. */
static ilap_exit_code print_information(const ilap_page *page, bool is_said, ilap_error *error) {
    return is_said && ilap_print(STDOUT_FILENO, &page->text, error)
               ? ILAP_EXIT_OK
               : ilap_refuse(page->text.arena, &(ilap_assignments){0}, error);
}

/* `inferlap help`, perhaps with a command or a topic. */
static ilap_exit_code show_topic(ilap_arena *arena, const char *topic) {
    ilap_page page = ilap_page_for(arena, STDOUT_FILENO, &(ilap_assignments){0});
    ilap_error error;
    bool is_topic = topic && *topic != '-' && !ilap_find_subcommand(topic);
    if (!is_topic) ilap_say_help(&page, ilap_find_subcommand(topic), true);
    return print_information(&page, !is_topic || ilap_say_topic(&page, topic, &error), &error);
}

static ilap_exit_code show_information(ilap_arena *arena, const ilap_subcommand *command,
                                       const ilap_arguments *arguments) {
    ilap_page page = ilap_page_for(arena, STDOUT_FILENO, &arguments->settings);
    if (arguments->wants_help)
        ilap_say_help(&page, command, arguments->wants_whole_help);
    else
        ilap_buffer_puts(&page.text, "inferlap " ILAP_VERSION "\n");
    return print_information(&page, true, &(ilap_error){0});
}

static ilap_exit_code run_command(ilap_arena *arena, int argc, char **argv) {
    ilap_strings words = {0};
    if (argc > 1 && strcmp(argv[1], "help") == 0) return show_topic(arena, argv[2]);
    for (int i = 1; i < argc; i++) ILAP_PUSH(arena, &words, argv[i]);
    ilap_invocation invocation = {
        .arena = arena,
        .command_line = ilap_format(arena, "inferlap %s", ilap_show_command(arena, &words))};
    const ilap_arguments *arguments = &invocation.arguments;
    ilap_error error;
    const ilap_subcommand *chosen = take_command(arena, &words, &error);
    if (!chosen || !ilap_parse_arguments(arena, &words, &invocation.arguments, &error) ||
        !check_flags(chosen, &arguments->settings, &error))
        return ilap_refuse(arena, &arguments->settings, &error);
    if (arguments->wants_help || arguments->wants_version)
        return show_information(arena, argc > 2 ? chosen : NULL, arguments);

    invocation.command = chosen->name;
    invocation.scratch = ilap_guardian_start(arena, &error);
    if (!invocation.scratch) return ilap_refuse(arena, &arguments->settings, &error);
    ilap_exit_code code = chosen->function(&invocation);
    ilap_guardian_finish();
    return code;
}

int main(int argc, char **argv) {
    ilap_arena arena = {0};
    ilap_error error;
    bool is_supported = ilap_signals_install(&error);
    ilap_register_all();
    ilap_list_commands();
    ilap_exit_code code = is_supported ? run_command(&arena, argc, argv)
                                       : ilap_refuse(&arena, &(ilap_assignments){0}, &error);
    ilap_arena_free(&arena);
    return (int)code;
}
