/* What inferlap's own adapters share: the host, their settings, and failing. */
#pragma once

#include <inferlap/adapter.h>

#include <stdbool.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A served language model and its file both answer this, unless the user gave requests. */
#define ANSWERED_PROMPT "The capital of France is"
enum { ANSWER_TOKENS = 16 };

extern const ilap_host *host;

/* Tells the host why, and returns false. */
bool fail(const char *hint, const char *format, ...) __attribute__((format(__printf__, 2, 3)));

/* An empty string for a setting that is not set. */
const char *setting(const char *name);
bool setting_is(const char *name, const char *value);
long setting_number(const char *name);
/* Whether the user set it, and did not leave it at its default. */
bool was_given(const char *name);

/* For an output whose type or rank an ilap_tensor cannot have. */
void warn_of_unread_output(const char *name);
void report_number(const char *name, long value);
/* Says what its streams share, if it has several: "one session". */
void note_sharing(const char *shared);

/* Zeroed, and never NULL: a worker without memory can only die. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Gives an array of `count` items room for one more. */
void *make_room(void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

/* Adds to a list of names in a fixed buffer. */
void list_add(char *list, size_t capacity, const char *separator, const char *name);

/* The --engine-option at this index; false past the last. */
typedef struct engine_option {
    char key[256];
    const char *value;
} engine_option;
bool read_engine_option(size_t index, engine_option *option);

/* What --device asks for, in lowercase; `otherwise` where it is left to inferlap. */
typedef struct device_name {
    char text[128];
} device_name;
device_name lowercase_name(const char *name);
device_name asked_device(const char *otherwise);
