/* ONNX Runtime refuses weights behind a link that leaves the model's folder. Such a folder's files
 * are gathered in the scratch folder. The setting "model_file" names each, from the folder
 * "model_folder". */
#pragma once

#include <stdbool.h>

/* Call it before the load is timed. */
bool oga_gather_model(void);
/* The gathered configuration, if there is one; else `path`. */
const char *oga_path_to_load(const char *path);
