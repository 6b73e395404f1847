#include "cli/commands.h"

const ilap_subcommand ilap_subcommands[] = {
    {"run", "VARIANT...", "latency of each, and speedup against the first", ILAP_IN_RUN,
     ilap_command_measure},
    {"idle", "VARIANT...", "latency after pauses", ILAP_IN_IDLE, ilap_command_measure},
    {"phases", "VARIANT...", "where the time of one call goes, on the host", ILAP_IN_PHASES,
     ilap_command_measure},
    {"profile", "VARIANT...", "time and placement by operator", ILAP_IN_PROFILE,
     ilap_command_measure},
    {"dispatch", "[DEVICE...]", "what one graph node costs on a ggml device", ILAP_IN_DISPATCH,
     ilap_command_measure},
    {"devices", "", "the runtimes found, their devices, and the settings", ILAP_IN_DEVICES,
     ilap_command_devices},
    {"suite", "FILE.yaml", "many jobs, here or through Slurm", ILAP_IN_SUITE, ilap_command_suite},
    {"report", "RESULT|FOLDER...", "a result in another format, or shares of a suite merged",
     ILAP_IN_REPORT, ilap_command_report},
    {"diff", "OLD.json NEW.json", "two results that were measured apart", ILAP_IN_DIFF,
     ilap_command_diff},
    {"generate", "man|bash|zsh|fish", "print the manual page, or completions for a shell", 0,
     ilap_command_generate},
    {0},
};
