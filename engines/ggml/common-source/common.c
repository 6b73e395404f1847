#include "common.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const ilap_host *host;

bool fail(const char *hint, const char *format, ...) {
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    host->fail(message, hint);
    return false;
}

const char *setting(const char *name) {
    const char *value = host->setting(name, 0);
    return value ? value : "";
}

bool setting_is(const char *name, const char *value) { return strcmp(setting(name), value) == 0; }

long setting_number(const char *name) { return strtol(setting(name), NULL, 10); }

bool was_given(const char *name) {
    const char *given;
    for (size_t i = 0; (given = host->setting("given", i)); i++)
        if (strcmp(given, name) == 0) return true;
    return false;
}

void report_number(const char *name, long value) {
    char text[24];
    snprintf(text, sizeof text, "%ld", value);
    host->effective(name, text);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) abort();
    return memory;
}

void list_add(char *list, size_t capacity, const char *separator, const char *name) {
    size_t used = strlen(list);
    snprintf(list + used, capacity - used, "%s%s", used ? separator : "", name);
}
