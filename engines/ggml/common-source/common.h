/* What the adapters for llama.cpp and ggml share.
 *
 * Those libraries pass structs by value and change them between builds, so inferlap compiles these
 * sources against the user's own headers. It defines HEADER_HAS_x for each identifier x that is
 * asked about in them and stands in the headers. */
#pragma once

#include <inferlap/adapter.h>

#include <ggml-backend.h>

#include <stdbool.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

extern const ilap_host *host;

/* Tells the host why, and returns false. */
bool fail(const char *hint, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* An empty string for a setting that is not set. */
const char *setting(const char *name);
bool setting_is(const char *name, const char *value);
long setting_number(const char *name);
/* Whether the user set it, and did not leave it at its default. */
bool was_given(const char *name);

void report_number(const char *name, long value);

/* Zeroed, and never NULL: a worker without memory can only die. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Adds to a list of names in a fixed buffer. */
void list_add(char *list, size_t capacity, const char *separator, const char *name);
