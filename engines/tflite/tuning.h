#pragma once

#include "plan/offers.h"

extern const ilap_tuning ilap_tflite_tuning;
