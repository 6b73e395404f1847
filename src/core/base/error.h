/* A function that can fail returns false and fills an error. */
#pragma once

#include <stdbool.h>

#include "core/base/arena.h"

typedef struct ilap_error {
    char message[4096]; /* the thing and the cause */
    char hint[1024];    /* the next step; may be empty */
} ilap_error;

/* Sets the message and clears the hint. */
void ilap_error_set(ilap_error *error, const char *format, ...) ILAP_PRINTF(2);
void ilap_error_hint(ilap_error *error, const char *format, ...) ILAP_PRINTF(2);
/* Puts "CONTEXT: " before the message. */
void ilap_error_context(ilap_error *error, const char *format, ...) ILAP_PRINTF(2);

/* The same three as expressions that are false, for `return`. */
#define ILAP_FAIL(error, ...) (ilap_error_set(error, __VA_ARGS__), false)
#define ILAP_HINT(error, ...) (ilap_error_hint(error, __VA_ARGS__), false)
#define ILAP_CONTEXT(error, ...) (ilap_error_context(error, __VA_ARGS__), false)
