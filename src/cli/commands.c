#include "cli/commands.h"

#include "core/base/text.h"
#include "measuring/job/experiment.h"
#include "plan/command_settings.h"

static const ilap_subcommand others[] = {
    {"history",
     {"PATH...",
      "when it got slower, from saved results",
      {"history nightly/", "history nightly/ --limit median=+10% --limit memory=+10%"},
      {{"limit", "gate the newest result against the level before it", true},
       {"measure", "more measures to follow, such as p95", true},
       {"margin", "the least change to report (default: 2%)", true},
       {"html", "one page, with plots"},
       {"markdown", "for a CI job's summary"},
       {"json", "save the whole result"},
       {"verbose", "show every series, and what else changed", true}}},
     ILAP_IN_HISTORY,
     ilap_command_history},
    {"diff",
     {"OLD.json NEW.json",
      "two results that were measured apart",
      {"diff old.json new.json --limit median=+5%"},
      {{"limit", "a gate, such as median=+5% or p99=50ms"},
       {"measure", "more measures, such as p99,memory"},
       {"markdown", "for a pull request"},
       {"html", "one page, with plots"}}},
     ILAP_IN_DIFF,
     ilap_command_diff},
    {"report",
     {"RESULT|FOLDER...",
      "a saved result in any format, or a suite's shares merged",
      {"report result.json --verbose", "report result.json --html result.html"},
      {{"verbose", "show every figure"},
       {"html", "one page, with plots"},
       {"markdown", "for a pull request"},
       {"csv", "for a spreadsheet"},
       {"bmf", "for Bencher"},
       {"measure", "more measures, from the saved samples"},
       {"limit", "a gate, such as median=+5% or p99=50ms"},
       {"out", "the folder to merge shares into"}}},
     ILAP_IN_REPORT,
     ilap_command_report},
    {"suite",
     {"FILE.yaml",
      "many jobs, here or through Slurm",
      {"suite nightly.yaml --out nightly/2026-12-08", "suite nightly.yaml --slurm"},
      {{"out", "the folder for the results"},
       {"only", "run just this job"},
       {"dry_run", "list the jobs, and measure nothing"},
       {"redo", "measure finished jobs again"},
       {"slurm", "submit the jobs to Slurm"},
       {"shard", "run one share of the jobs"},
       {"label", "a name for these results, which history shows"}}},
     ILAP_IN_SUITE,
     ilap_command_suite},
    {"devices",
     {"",
      "the runtimes found, their devices, and the settings",
      {"devices", "devices --engine openvino"},
      {{"engine", "just this engine, or how to get it"},
       {"runtime", "just this build"},
       {"device_profile", "show a profile's settings"},
       {"json", "save the whole result"}}},
     ILAP_IN_DEVICES,
     ilap_command_devices},
    {"generate",
     {"man|markdown|SHELL",
      "the manual page, the reference, or a shell's completions",
      {"generate man", "generate bash"}},
     0,
     ilap_command_generate},
    {0},
};

const ilap_subcommand *ilap_subcommands;

void ilap_list_commands(void) {
    ILAP_LIST(ilap_subcommand) all = {0};
    ILAP_EACH (item, &ilap_experiments) {
        const ilap_experiment *experiment = *item;
        ILAP_PUSH(&ilap_registry_arena, &all,
                  {experiment->kind.name, experiment->usage, ilap_kinds_of(experiment),
                   ilap_command_measure, !experiment->has_own_operands});
    }
    for (size_t i = 0; i < ILAP_COUNT(others); i++)
        ILAP_PUSH(&ilap_registry_arena, &all, others[i]);
    ilap_subcommands = all.items;
}

bool ilap_subcommand_takes(const ilap_subcommand *command, const ilap_setting *setting) {
    return ilap_command_takes(command->name, command->kinds, setting);
}

bool ilap_is_own_flag(const ilap_subcommand *command, const ilap_setting *setting) {
    if (command->kinds == ILAP_IN_SUITE && !(setting->commands & ILAP_IN_SUITE))
        return setting == &ilap_label_setting || setting == &ilap_commit_setting;
    /* Such a flag may name no experiment, and go by its engine. */
    ILAP_EACH (experiment, &ilap_experiments)
        if ((*experiment)->has_own_operands && (*experiment)->settings == ilap_group_of(setting))
            return ilap_equal((*experiment)->kind.name, command->name);
    return ilap_subcommand_takes(command, setting) &&
           (command->runs_models || ilap_group_of(setting)->section != ILAP_SECTION_INPUTS);
}

const ilap_subcommand *ilap_find_subcommand(const char *name) {
    for (const ilap_subcommand *known = ilap_subcommands; known->name; known++)
        if (ilap_equal(known->name, name)) return known;
    return NULL;
}
