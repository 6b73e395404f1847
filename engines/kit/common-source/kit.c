#include "kit.h"

#include <ctype.h>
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

void warn_of_unread_output(const char *name) {
    char message[512];
    snprintf(message, sizeof message,
             "the output check cannot read '%s', for its type or its rank.", name);
    host->warn("unchecked_output", message);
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

void *make_room(void *items, size_t count, size_t *capacity, size_t size) {
    if (items && count < *capacity) return items;
    *capacity = 2 * *capacity + 1024;
    void *larger = allocate(*capacity, size);
    if (items) memcpy(larger, items, count * size);
    free(items);
    return larger;
}

void list_add(char *list, size_t capacity, const char *separator, const char *name) {
    size_t used = strlen(list);
    snprintf(list + used, capacity - used, "%s%s", used ? separator : "", name);
}

bool read_engine_option(size_t index, engine_option *option) {
    const char *pair = host->setting("engine_option", index);
    if (!pair) return false;
    option->value = strchr(pair, '=') + 1;
    snprintf(option->key, sizeof option->key, "%.*s", (int)(option->value - pair - 1), pair);
    return true;
}

device_name lowercase_name(const char *name) {
    device_name lower = {0};
    for (size_t i = 0; name[i] && i + 1 < sizeof lower.text; i++)
        lower.text[i] = (char)tolower((unsigned char)name[i]);
    return lower;
}

device_name asked_device(const char *otherwise) {
    device_name name = lowercase_name(setting("device"));
    return !*name.text || strcmp(name.text, "auto") == 0 ? lowercase_name(otherwise) : name;
}

void note_sharing(const char *shared) {
    if (setting_number("streams") > 1) host->note("streams_share", shared);
}
