#include "base/suggest.h"
#include "base/text.h"
#include "base/words.h"
#include "cli/commands.h"
#include "cli/help.h"
#include "platform/files.h"
#include "platform/guardian.h"
#include "platform/signals.h"

#include <string.h>
#include <unistd.h>

typedef struct {
    const char *name;
    ilap_exit_code (*function)(ilap_invocation *invocation);
    unsigned bit;
} command;

/* The first is the one that runs when none is named. */
static const command commands[] = {
    {"run", ilap_command_run, ILAP_IN_RUN},
    {"idle", ilap_command_idle, ILAP_IN_IDLE},
    {"phases", ilap_command_phases, ILAP_IN_PHASES},
    {"profile", ilap_command_profile, ILAP_IN_PROFILE},
    {"dispatch", ilap_command_dispatch, ILAP_IN_DISPATCH},
    {"devices", ilap_command_devices, ILAP_IN_DEVICES},
    {"report", ilap_command_report, ILAP_IN_REPORT},
    {"diff", ilap_command_diff, ILAP_IN_DIFF},
};

static bool check_flags(const command *chosen, const ilap_assignments *settings,
                        ilap_error *error) {
    ILAP_EACH (given, settings)
        if (given->source == ILAP_FROM_FLAG && !ilap_command_takes(chosen->bit, given->id))
            return ILAP_FAIL(error, "%s does not apply to 'inferlap %s'", given->origin,
                             chosen->name);
    return true;
}

/* Removes the command's name from the words. A bare word that is no file may be a mistyped one. */
static const command *take_command(ilap_arena *arena, ilap_strings *words, ilap_error *error) {
    const char *first = words->count ? words->items[0] : "";
    ilap_strings names = {0};
    for (const command *known = commands; known < commands + ILAP_COUNT(commands); known++) {
        if (strcmp(first, known->name) == 0) {
            *words = (ilap_strings){words->items + 1, words->count - 1, 0};
            return known;
        }
        ILAP_PUSH(arena, &names, known->name);
    }
    if (strcmp(first, "help") == 0) words->items[0] = "--help";
    if (strpbrk(first, "-./: ") || ilap_is_file(first) || !ilap_suggest(first, &names))
        return commands;
    ilap_error_set(error, "there is no command or file named '%s'", first);
    ilap_hint_names(error, first, &names, "The commands are");
    return NULL;
}

static ilap_exit_code show_information(ilap_arena *arena, const ilap_arguments *arguments) {
    ilap_page page = ilap_page_for(arena, STDOUT_FILENO, &arguments->settings);
    ilap_error error;
    if (arguments->wants_help)
        ilap_say_help(&page);
    else
        ilap_buffer_puts(&page.text, "inferlap " ILAP_VERSION "\n");
    return ilap_print(STDOUT_FILENO, &page.text, &error)
               ? ILAP_EXIT_OK
               : ilap_refuse(arena, &arguments->settings, &error);
}

static ilap_exit_code dispatch(ilap_arena *arena, int argc, char **argv) {
    ilap_strings words = {0}, quoted = {0};
    ILAP_PUSH(arena, &quoted, "inferlap");
    for (int i = 1; i < argc; i++) {
        ILAP_PUSH(arena, &words, argv[i]);
        ILAP_PUSH(arena, &quoted, ilap_quote_word(arena, argv[i]));
    }
    ilap_invocation invocation = {.arena = arena, .command_line = ilap_join(arena, &quoted, " ")};
    const ilap_arguments *arguments = &invocation.arguments;
    ilap_error error;
    const command *chosen = take_command(arena, &words, &error);
    if (!chosen || !ilap_parse_arguments(arena, &words, &invocation.arguments, &error) ||
        !check_flags(chosen, &arguments->settings, &error))
        return ilap_refuse(arena, &arguments->settings, &error);
    if (arguments->wants_help || arguments->wants_version)
        return show_information(arena, arguments);

    invocation.scratch = ilap_guardian_start(arena, &error);
    if (!invocation.scratch) return ilap_refuse(arena, &arguments->settings, &error);
    ilap_exit_code code = chosen->function(&invocation);
    ilap_guardian_finish();
    return code;
}

int main(int argc, char **argv) {
    ilap_arena arena = {0};
    ilap_signals_install();
    ilap_exit_code code = dispatch(&arena, argc, argv);
    ilap_arena_free(&arena);
    return (int)code;
}
