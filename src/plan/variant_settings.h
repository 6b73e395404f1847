/* The settings that variants of several engines take. */
#pragma once

#include "plan/settings.h"

extern const ilap_setting_group ilap_variant_settings, ilap_input_settings, ilap_request_settings;

extern const ilap_setting ilap_name_setting, ilap_runtime_setting, ilap_threads_setting,
    ilap_streams_setting, ilap_cpus_setting, ilap_env_setting, ilap_allow_fallback_setting,
    ilap_device_profile_setting, ilap_param_setting, ilap_engine_setting, ilap_dtype_setting,
    ilap_engine_option_setting;
extern const ilap_setting ilap_dim_setting, ilap_shape_setting, ilap_input_setting,
    ilap_inputs_setting, ilap_image_scale_setting, ilap_seed_setting, ilap_expect_setting,
    ilap_rtol_setting, ilap_atol_setting, ilap_min_cosine_setting;
extern const ilap_setting ilap_requests_setting, ilap_tokenizer_setting, ilap_field_setting,
    ilap_max_tokens_setting, ilap_batch_setting, ilap_rotate_setting, ilap_items_setting,
    ilap_audio_rate_setting, ilap_audio_setting;
