/* The libraries that a GPU provider needs, where pip installed them beside ONNX Runtime. */
#pragma once

#include "core/base/arena.h"

/* Adds their folders to the end of a worker's loader path, if there are any. `library` is one
 * in a wheel: ONNX Runtime's own, or a plugin's. */
void ilap_add_wheel_folders(ilap_arena *arena, const char *library, ilap_strings *environment);
