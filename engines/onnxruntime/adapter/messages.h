/* Making ONNX Runtime's error messages useful to someone who has not read its source. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Copies a message, leaving out each source position and the C++ signature after it. */
void ort_tidy_message(const char *message, char *tidied, size_t capacity);

/* Whether a line of the log says that a provider passed over an option or its value. */
bool ort_is_about_option(const char *message);

/* The next step for a message; NULL if none is known. */
const char *ort_hint_for(const char *message);
