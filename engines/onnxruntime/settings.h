#pragma once

#include "plan/engine.h"

extern const ilap_engine ilap_onnxruntime;
extern const ilap_setting_group ilap_onnxruntime_settings;
extern const ilap_setting ilap_provider_setting, ilap_provider_option_setting,
    ilap_provider_library_setting, ilap_session_option_setting;
