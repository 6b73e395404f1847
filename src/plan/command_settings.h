/* The settings of a whole command that several commands take. */
#pragma once

#include "plan/settings.h"

extern const ilap_setting_group ilap_capture_settings, ilap_sampling_settings, ilap_report_settings;

extern const ilap_setting ilap_capture_setting, ilap_capture_count_setting, ilap_launcher_setting;
extern const ilap_setting ilap_time_setting, ilap_precision_setting, ilap_margin_setting,
    ilap_timeout_setting, ilap_exclusive_setting, ilap_memory_setting, ilap_launches_setting,
    ilap_warmup_setting, ilap_runs_setting;
extern const ilap_setting ilap_json_setting, ilap_html_setting, ilap_markdown_setting,
    ilap_csv_setting, ilap_bmf_setting, ilap_label_setting, ilap_commit_setting, ilap_trace_setting,
    ilap_color_setting, ilap_progress_setting, ilap_verbose_setting;
extern const ilap_setting ilap_dry_run_setting, ilap_save_profile_setting;
