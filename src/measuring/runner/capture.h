/* --capture: a last worker for each variant, after all timing, whose calls are recorded. */
#pragma once

#include "measuring/runner/runner.h"

/* Before measuring: makes the folder, and finds the launcher. */
bool ilap_check_capture(ilap_arena *arena, const ilap_assignments *settings, ilap_error *error);

/* Does nothing without --capture. A failure here leaves the variant's times standing. */
void ilap_capture_variants(ilap_runner *runner);
