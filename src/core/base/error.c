#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ilap_error_set(ilap_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->hint[0] = '\0';
}

void ilap_error_hint(ilap_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->hint, sizeof error->hint, format, arguments);
    va_end(arguments);
}

void ilap_error_context(ilap_error *error, const char *format, ...) {
    char joined[2 * sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(joined, sizeof error->message / 2, format, arguments);
    va_end(arguments);
    size_t used = strlen(joined);
    snprintf(joined + used, sizeof joined - used, ": %s", error->message);
    size_t length = ILAP_MIN(strlen(joined), sizeof error->message - 1);
    memcpy(error->message, joined, length);
    error->message[length] = '\0';
}
