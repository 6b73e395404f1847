/* "Did you mean". */
#pragma once

#include "core/base/error.h"

/* The name that `typed` most likely stands for, or NULL when none is near. */
const char *ilap_suggest(const char *typed, const ilap_strings *names);

/* Sets the hint to the nearest name, or else to "LEAD a, b, c." Always returns false. */
bool ilap_hint_names(ilap_error *error, const char *typed, const ilap_strings *names,
                     const char *lead);
