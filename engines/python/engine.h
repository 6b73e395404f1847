/* Python targets. Their worker is the user's own interpreter, which loads ours as a library. */
#pragma once

#include "plan/engine.h"

extern const ilap_engine ilap_python;
