#include "plan/command_settings.h"

#include "core/base/units.h"

#define LONGEST_NS (7 * 24 * 3600 * ILAP_S)
#define REPORT .traits = ILAP_UNRECORDED | ILAP_IS_PATH, .commands = ILAP_IN_ALL

const ilap_setting ilap_capture_setting =
    ILAP_SETTING("capture", "DIR",
                 "after the timing, record some calls there: a timeline, and the GPU's own capture",
                 .traits = ILAP_IS_PATH | ILAP_UNRECORDED, .commands = ILAP_IN_STEADY);
const ilap_setting ilap_capture_count_setting =
    ILAP_SETTING("capture_count", "N", "how many calls to record", .default_text = "3",
                 ILAP_BETWEEN(ILAP_VALUE_INTEGER, 1, 10000), .traits = ILAP_UNRECORDED,
                 .commands = ILAP_IN_STEADY);
const ilap_setting ilap_launcher_setting =
    ILAP_SETTING("launcher", "COMMAND",
                 "a profiler to start the capturing worker under, such as 'perf record --'",
                 .traits = ILAP_UNRECORDED | ILAP_IS_COMMAND, .commands = ILAP_IN_STEADY);

static const ilap_setting *const capture_settings_list[] = {
    &ilap_capture_setting, &ilap_capture_count_setting, &ilap_launcher_setting, NULL};
const ilap_setting_group ilap_capture_settings = {"Capture", ILAP_SECTION_SAMPLING,
                                                  capture_settings_list};

const ilap_setting ilap_time_setting =
    ILAP_SETTING("time", "TIME",
                 "the budget for the whole command, or for each job of a suite (default: 9s a "
                 "variant, up to 30s for a slow one, 90s for idle, and from 36s for tune)",
                 ILAP_BETWEEN(ILAP_VALUE_DURATION, ILAP_MS, LONGEST_NS));
const ilap_setting ilap_precision_setting =
    ILAP_SETTING("precision", "PERCENT",
                 "stop when every interval is this narrow on each side (default: 1%, less for a "
                 "close call, more for a large difference)",
                 .commands = ILAP_IN_STEADY, ILAP_BETWEEN(ILAP_VALUE_PERCENT, 0, 100));
const ilap_setting ilap_margin_setting =
    ILAP_SETTING("margin", "PERCENT", "the largest difference that counts as the same",
                 .default_text = "2%", ILAP_BETWEEN(ILAP_VALUE_PERCENT, 0, 100),
                 .commands = ILAP_IN_EXPERIMENTS | ILAP_IN_DIFF | ILAP_IN_HISTORY);
const ilap_setting ilap_timeout_setting = ILAP_SETTING(
    "timeout", "TIME", "the longest that one load or one call may take; 1min for a server",
    .default_text = "10min", ILAP_BETWEEN(ILAP_VALUE_DURATION, ILAP_MS, LONGEST_NS),
    .traits = ILAP_PER_VARIANT);
const ilap_setting ilap_exclusive_setting = ILAP_SETTING(
    "exclusive", NULL,
    "keep one variant loaded at a time (default: when they do not fit in memory together)",
    .commands = ILAP_IN_STEADY, .type = ILAP_VALUE_BOOL);
const ilap_setting ilap_memory_setting =
    ILAP_SETTING("memory", "SIZE",
                 "the memory that loaded variants may take together (default: what is available)",
                 .commands = ILAP_IN_STEADY, ILAP_BETWEEN(ILAP_VALUE_SIZE, 1, 0x1p53));
const ilap_setting ilap_launches_setting =
    ILAP_SETTING("launches", "N", "a fixed number of fresh processes for each variant",
                 ILAP_BETWEEN(ILAP_VALUE_INTEGER, 1, 10000));
const ilap_setting ilap_warmup_setting =
    ILAP_SETTING("warmup", "N", "a fixed number of warm-up calls after each launch's first call",
                 ILAP_BETWEEN(ILAP_VALUE_INTEGER, 0, 1e7));
const ilap_setting ilap_runs_setting =
    ILAP_SETTING("runs", "N", "a fixed number of timed calls for each variant in each launch",
                 ILAP_BETWEEN(ILAP_VALUE_INTEGER, 1, 1e7));

static const ilap_setting *const sampling_settings_list[] = {
    &ilap_time_setting,      &ilap_precision_setting,
    &ilap_margin_setting,    &ilap_timeout_setting,
    &ilap_exclusive_setting, &ilap_memory_setting,
    &ilap_launches_setting,  &ilap_warmup_setting,
    &ilap_runs_setting,      NULL};
const ilap_setting_group ilap_sampling_settings = {"Sampling", ILAP_SECTION_SAMPLING,
                                                   sampling_settings_list};

const ilap_setting ilap_dry_run_setting = ILAP_SETTING(
    "dry_run", NULL, "list a suite's jobs, or the candidates of tune, and the time they may take",
    .type = ILAP_VALUE_BOOL, .default_text = "false",
    .traits = ILAP_UNRECORDED | ILAP_NOT_IN_SUITES, .commands = ILAP_IN_SUITE,
    .experiment = "tune|suite");
const ilap_setting ilap_save_profile_setting = ILAP_SETTING(
    "save_profile", "FILE", "save the best settings, for --device-profile",
    .traits = ILAP_UNRECORDED | ILAP_IS_PATH | ILAP_NOT_IN_SUITES, .experiment = "tune|report");

const ilap_setting ilap_json_setting =
    ILAP_SETTING("json", "PATH", "save the whole result", REPORT);
const ilap_setting ilap_html_setting =
    ILAP_SETTING("html", "PATH", "one self-contained page, with plots", REPORT);
const ilap_setting ilap_markdown_setting =
    ILAP_SETTING("markdown", "PATH", "for a pull request", REPORT);
const ilap_setting ilap_csv_setting = ILAP_SETTING("csv", "PATH", "for a spreadsheet", REPORT);
const ilap_setting ilap_bmf_setting =
    ILAP_SETTING("bmf", "PATH", "the main figures, in Bencher's metric format",
                 .traits = ILAP_UNRECORDED | ILAP_IS_PATH | ILAP_NOT_IN_SUITES,
                 .commands = ILAP_IN_ALL & ~(unsigned)(ILAP_IN_DEVICES | ILAP_IN_DIFF));
const ilap_setting ilap_label_setting =
    ILAP_SETTING("label", "TEXT", "a name for this result, such as a version, which history shows",
                 .traits = ILAP_UNRECORDED);
const ilap_setting ilap_commit_setting =
    ILAP_SETTING("commit", "TEXT", "the commit to record (default: that of the Git checkout here)",
                 .traits = ILAP_UNRECORDED);
const ilap_setting ilap_trace_setting =
    ILAP_SETTING("trace", "PATH", "calls, phases and operators on one timeline, for Perfetto",
                 .traits = ILAP_UNRECORDED | ILAP_IS_PATH | ILAP_NOT_IN_SUITES,
                 .commands = ILAP_IN_EXPERIMENTS | ILAP_IN_REPORT);
const ilap_setting ilap_color_setting =
    ILAP_SETTING("color", "WHEN", "'auto' colours a terminal, unless NO_COLOR is set",
                 .default_text = "auto", .type = ILAP_VALUE_CHOICE, .choices = "auto|always|never",
                 .traits = ILAP_UNRECORDED, .commands = ILAP_IN_ALL);
const ilap_setting ilap_progress_setting =
    ILAP_SETTING("progress", NULL, "show a progress bar on a terminal", .type = ILAP_VALUE_BOOL,
                 .default_text = "true", .traits = ILAP_UNRECORDED);
const ilap_setting ilap_verbose_setting =
    ILAP_SETTING("verbose", NULL, "show every figure and input, and what the runtimes print",
                 .alias = "v", .type = ILAP_VALUE_BOOL, .default_text = "false",
                 .traits = ILAP_UNRECORDED, .commands = ILAP_IN_ALL);

static const ilap_setting *const report_settings_list[] = {
    &ilap_json_setting,  &ilap_html_setting,     &ilap_markdown_setting, &ilap_csv_setting,
    &ilap_bmf_setting,   &ilap_trace_setting,    &ilap_label_setting,    &ilap_commit_setting,
    &ilap_color_setting, &ilap_progress_setting, &ilap_verbose_setting,  NULL};
const ilap_setting_group ilap_report_settings = {
    "Reporting (- prints a report in place of the table)", ILAP_SECTION_REPORTS,
    report_settings_list};
