/* LiteRT's Interpreter, which its wheel offers only to Python. */
#pragma once

#include "plan/engine.h"

extern const ilap_engine ilap_tflite;
