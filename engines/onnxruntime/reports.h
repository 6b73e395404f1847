/* The files in which ONNX Runtime and its providers say where nodes ran, and for how long. */
#pragma once

#include "measuring/runner/recording.h"
#include "measuring/runner/timeline.h"

/* The adapter links no JSON library, so it names these files in notes. */
bool ilap_read_onnxruntime_placement(ilap_arena *arena, const ilap_fact *fact,
                                     ilap_variant_record *record);

extern const ilap_timeline_format ilap_onnxruntime_timeline;
