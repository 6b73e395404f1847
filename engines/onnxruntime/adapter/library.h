/* The user's ONNX Runtime, loaded at run time. A worker has one. */
#pragma once

#include "kit.h"
#include "links.h"
#include "slots.h"

#include <limits.h>
#include <stdbool.h>

#define ORT_DECLARE_CONSTANT(ours, theirs, value) ours = (value),
enum { ORT_CONSTANTS(ORT_DECLARE_CONSTANT) };

#define ORT_DECLARE_SLOT(index, result, name, parameters) result(*name) parameters;

enum { ORT_MOST_COMPLAINTS = 8 };

typedef struct ort_library {
    void *library;
    const char *version;
    long minor_version;
    OrtEnv *env;
    OrtAllocator *allocator;
    char last_failure[2048];
    _Atomic bool provider_used_cpu; /* the log shows that a provider fell back inside itself */
    /* What the log said of options that were ignored, as the session was made. */
    char complaints[ORT_MOST_COMPLAINTS][400];
    size_t complaint_count;
    /* A function that this version lacks is NULL. */
    ORT_SLOTS_16(ORT_DECLARE_SLOT)
    ORT_SLOTS_17(ORT_DECLARE_SLOT)
    ORT_SLOTS_18(ORT_DECLARE_SLOT)
    ORT_SLOTS_22(ORT_DECLARE_SLOT)
    ORT_SLOTS_23(ORT_DECLARE_SLOT)
    ORT_SLOTS_24(ORT_DECLARE_SLOT)
} ort_library;

extern ort_library ort;

/* Loads the library that the "runtime" setting names. */
bool ort_load(void);

/* The latest error that this thread logged; or empty. */
const char *ort_logged_error(void);

/* Each of these tells the host why it failed, and returns false. */
bool ort_fail(const char *hint, const char *format, ...) __attribute__((format(__printf__, 2, 3)));
/* True if `status` is NULL; else it is released. `failure` leads the runtime's own message. */
bool ort_check(OrtStatus *status, const char *failure);
/* The same, for a failure that the host need not hear of. */
bool ort_succeeds(OrtStatus *status);

/* Where ONNX Runtime looks for the library of a provider such as "cuda": beside its own. */
file_path ort_provider_library(const char *name);

/* NULL equals nothing. */
bool ort_equal(const char *a, const char *b);
bool ort_is_among(const char *text, const char *const *list, size_t count);
/* Whether a boolean setting is set, and true. */
bool ort_is_on(const char *name);
