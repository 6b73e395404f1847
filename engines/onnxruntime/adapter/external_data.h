/* A model whose weights lie behind links, as they do in Hugging Face's cache.
 *
 * From 1.24.1 on, ONNX Runtime refuses a data file whose real path leaves the model's folder. Such
 * a model's files are gathered in the scratch folder. The settings "model" and "data_file" name
 * them, the latter from the model's folder. */
#pragma once

#include "library.h"

/* Call it before the load is timed. */
bool ort_gather_model(void);
/* The gathered model, if there is one; else `path`. */
const char *ort_path_to_load(const char *path);
