#include "suite/settings.h"

#include "plan/command_settings.h"

#define SUITE_SWITCH(usual)                                                                        \
    .type = ILAP_VALUE_BOOL, .default_text = (usual), .traits = ILAP_UNRECORDED,                   \
    .commands = ILAP_IN_SUITE
#define SUITE_TEXT .traits = ILAP_UNRECORDED, .commands = ILAP_IN_SUITE

const ilap_setting ilap_out_setting =
    ILAP_SETTING("out", "DIR",
                 "the folder for results (default: FILE-results, beside the suite); for report, "
                 "where to merge folders",
                 .traits = ILAP_UNRECORDED, .commands = ILAP_IN_SUITE | ILAP_IN_REPORT);

const ilap_setting ilap_only_setting =
    ILAP_SETTING("only", "JOB", "run just this job; give it again for more",
                 .traits = ILAP_UNRECORDED | ILAP_REPEATS, .commands = ILAP_IN_SUITE);
const ilap_setting ilap_redo_setting =
    ILAP_SETTING("redo", NULL, "measure finished jobs again", SUITE_SWITCH("false"));
const ilap_setting ilap_shard_setting =
    ILAP_SETTING("shard", "I/N", "run share I of N, counted from 1", SUITE_TEXT);
const ilap_setting ilap_index_setting =
    ILAP_SETTING("index", NULL, "write the index page and the summary", SUITE_SWITCH("true"));
const ilap_setting ilap_slurm_setting = ILAP_SETTING(
    "slurm", NULL, "submit the jobs as an array, each on a node of its own, and follow them",
    SUITE_SWITCH("false"));
const ilap_setting ilap_task_setting = ILAP_SETTING(
    "task", "JOB", "what a Slurm task runs: measure exactly this job, here, and write no index",
    SUITE_TEXT);
const ilap_setting ilap_partition_setting =
    ILAP_SETTING("partition", "NAME", "the Slurm partition", SUITE_TEXT);
const ilap_setting ilap_constraint_setting =
    ILAP_SETTING("constraint", "FEATURES", "the features that a node must have", SUITE_TEXT);
const ilap_setting ilap_gres_setting =
    ILAP_SETTING("gres", "LIST", "generic resources, such as gpu:1", SUITE_TEXT);

static const ilap_setting *const suite_settings_list[] = {
    &ilap_out_setting,       &ilap_dry_run_setting,    &ilap_only_setting,  &ilap_redo_setting,
    &ilap_shard_setting,     &ilap_index_setting,      &ilap_slurm_setting, &ilap_task_setting,
    &ilap_partition_setting, &ilap_constraint_setting, &ilap_gres_setting,  NULL};
const ilap_setting_group ilap_suite_settings = {"Suites (flags that measure go to every job)",
                                                ILAP_SECTION_COMMANDS, suite_settings_list};
