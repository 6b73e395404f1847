/* The settings of `inferlap suite`. */
#pragma once

#include "plan/settings.h"

extern const ilap_setting_group ilap_suite_settings;

extern const ilap_setting ilap_out_setting, ilap_only_setting, ilap_redo_setting,
    ilap_shard_setting, ilap_index_setting, ilap_slurm_setting, ilap_task_setting,
    ilap_partition_setting, ilap_constraint_setting, ilap_gres_setting;
