#include "options.h"

#include <stdlib.h>
#include <string.h>

static char *copy(const char *text, size_t length) {
    return memcpy(allocate(length + 1, 1), text, length);
}

static char **with_room_for_one(char **items, size_t count) {
    char **grown = (char **)realloc((void *)items, (count + 1) * sizeof *items);
    if (!grown) abort();
    return grown;
}

static size_t index_of(const ort_options *options, const char *key) {
    size_t index = 0;
    while (index < options->count && strcmp(options->keys[index], key) != 0) index++;
    return index;
}

const char *ort_option(const ort_options *options, const char *key) {
    size_t index = index_of(options, key);
    return index < options->count ? options->values[index] : NULL;
}

void ort_set_option(ort_options *options, const char *key, const char *value) {
    size_t index = index_of(options, key);
    if (index < options->count) {
        free(options->values[index]);
    } else {
        options->keys = with_room_for_one(options->keys, index);
        options->values = with_room_for_one(options->values, index);
        options->keys[options->count++] = copy(key, strlen(key));
    }
    options->values[index] = copy(value, strlen(value));
}

void ort_remove_option(ort_options *options, const char *key) {
    size_t index = index_of(options, key);
    if (index == options->count) return;
    free(options->keys[index]);
    free(options->values[index]);
    options->count--;
    options->keys[index] = options->keys[options->count];
    options->values[index] = options->values[options->count];
}

void ort_default_option(ort_options *options, const char *key, const char *value) {
    if (!ort_option(options, key)) ort_set_option(options, key, value);
}

bool ort_means_on(const char *value) { return value && !strchr("0fF", *value); }

ort_options ort_read_options(const char *name) {
    ort_options options = {0};
    const char *pair;
    for (size_t i = 0; (pair = host->setting(name, i)); i++) {
        size_t length = strcspn(pair, "=");
        char *key = copy(pair, length);
        ort_set_option(&options, key, pair + length + (pair[length] != '\0'));
        free(key);
    }
    return options;
}

void ort_free_options(ort_options *options) {
    for (size_t i = 0; i < options->count; i++) {
        free(options->keys[i]);
        free(options->values[i]);
    }
    free((void *)options->keys);
    free((void *)options->values);
    *options = (ort_options){0};
}
