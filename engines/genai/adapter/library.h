/* The user's GenAI, and its errors. */
#pragma once

#include "api.h"
#include "symbols.h"

typedef struct oga_library {
    OGA_FUNCTIONS(DECLARE_SYMBOL)
    char last_failure[2048];
} oga_library;

extern oga_library oga;

bool oga_load(void);
/* True for success. Otherwise it tells the host `failure`, with GenAI's cause. */
bool oga_check(OgaResult *result, const char *failure);
/* The same for a step that may fail, so it tells the host nothing. */
bool oga_try(OgaResult *result);
/* The providers of the ONNX Runtime that GenAI uses. */
bool oga_list_devices(void);
