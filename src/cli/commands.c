#include "cli/commands.h"

#include "measuring/job/experiment.h"

static const ilap_subcommand others[] = {
    {"devices", "", "the runtimes found, their devices, and the settings", ILAP_IN_DEVICES,
     ilap_command_devices},
    {"suite", "FILE.yaml", "many jobs, here or through Slurm", ILAP_IN_SUITE, ilap_command_suite},
    {"report", "RESULT|FOLDER...", "a result in another format, or shares of a suite merged",
     ILAP_IN_REPORT, ilap_command_report},
    {"diff", "OLD.json NEW.json", "two results that were measured apart", ILAP_IN_DIFF,
     ilap_command_diff},
    {"generate", "man|SHELL", "the manual page, or bash, zsh, fish or powershell completions", 0,
     ilap_command_generate},
    {0},
};

const ilap_subcommand *ilap_subcommands;

void ilap_list_commands(void) {
    ILAP_LIST(ilap_subcommand) all = {0};
    ILAP_EACH (item, &ilap_experiments) {
        const ilap_experiment *experiment = *item;
        ILAP_PUSH(&ilap_registry_arena, &all,
                  {experiment->kind.name,
                   experiment->own_operands ? experiment->own_operands : "VARIANT...",
                   experiment->help, ilap_kinds_of(experiment), ilap_command_measure});
    }
    for (size_t i = 0; i < ILAP_COUNT(others); i++)
        ILAP_PUSH(&ilap_registry_arena, &all, others[i]);
    ilap_subcommands = all.items;
}

bool ilap_subcommand_takes(const ilap_subcommand *command, const ilap_setting *setting) {
    return ilap_command_takes(command->name, command->kinds, setting);
}
