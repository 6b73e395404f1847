/* ONNX Runtime's profiles, as GenAI has it write them. */
#pragma once

#include "workload.h"

/* Tells the host of a profile of one step, which shows where each node runs. False if this ONNX
 * Runtime cannot profile a single run. */
bool oga_note_placement(oga_workload *work);

/* After the session has ended. Its profile has a run for each step, and this has one for each call.
 */
bool oga_write_profile(const oga_run_kind *runs, size_t count, const char *path);
