#pragma once

#include "render/text/view.h"

extern const ilap_view ilap_tune_view;
