"""Holds an adapter's own declarations against its runtime's real headers.

The tests do so for OpenVINO, whose wheel has headers. For the others, name a copy of the source:
    python tests/declarations.py litert LiteRT/ LiteRT/build/include
    python tests/declarations.py genai onnxruntime-genai/src
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

PRELUDE = """
#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#define FUNCTION(result, name, parameters) _Static_assert( \\
    __builtin_types_compatible_p(__typeof__(name), result parameters), #name " has another type");
#define CONSTANT(ours, theirs, value) \\
    _Static_assert((int)(theirs) == (int)(value), #theirs " has another value");
#define SIZE(ours, theirs) _Static_assert(sizeof(ours) == sizeof(theirs), #ours " differs in size");
#define MEMBER(ours, theirs, name) SIZE(ours, theirs) _Static_assert( \\
    offsetof(ours, name) == offsetof(theirs, name) && \\
    sizeof(((ours *)0)->name) == sizeof(((theirs *)0)->name), #name " lies elsewhere");
"""

CHECKS = {
    "openvino": """
        #include <openvino/c/openvino.h>
        #define VINO_REAL_HEADERS
        #include "api.h"
        VINO_FUNCTIONS(FUNCTION)
        #ifndef IS_OLD
        VINO_OPTIONAL_FUNCTIONS(FUNCTION)
        #endif
        #define TYPE(ours, theirs, number, bytes) CONSTANT(ours, theirs, number + F32 - 4)
        VINO_TYPES(TYPE)
        CONSTANT(, EXECUTED, VINO_EXECUTED)
        MEMBER(vino_version, ov_version_t, buildNumber)
        MEMBER(vino_devices, ov_available_devices_t, size)
        MEMBER(vino_shape, ov_shape_t, dims)
        MEMBER(vino_dimension, ov_dimension_t, max)
        MEMBER(vino_partial_shape, ov_partial_shape_t, dims)
        MEMBER(vino_node_time, ov_profiling_info_t, real_time)
        MEMBER(vino_node_time, ov_profiling_info_t, node_name)
        MEMBER(vino_node_time, ov_profiling_info_t, node_type)
        MEMBER(vino_node_times, ov_profiling_info_list_t, size)
    """,
    "litert": """
        #include "litert/c/internal/litert_accelerator.h"
        #include "litert/c/litert_compiled_model.h"
        #include "litert/c/litert_environment.h"
        #include "litert/c/litert_model.h"
        #include "litert/c/litert_opaque_options.h"
        #include "litert/c/litert_options.h"
        #include "litert/c/litert_profiler.h"
        #include "litert/c/litert_tensor_buffer.h"
        #define LRT_REAL_HEADERS
        #include "api.h"
        LRT_FUNCTIONS(FUNCTION)
        LRT_LISTING_FUNCTIONS(FUNCTION)
        LRT_CONSTANTS(CONSTANT)
        LRT_TYPES(CONSTANT)
        MEMBER(lrt_layout, LiteRtLayout, dimensions)
        MEMBER(lrt_tensor_type, LiteRtRankedTensorType, layout)
        MEMBER(lrt_environment_option, LiteRtEnvOption, value.str_value)
        MEMBER(lrt_event, ProfiledEventData, event_type)
        MEMBER(lrt_event, ProfiledEventData, elapsed_time_us)
        MEMBER(lrt_event, ProfiledEventData, event_metadata1)
    """,
    "genai": """
        #include "ort_genai_c.h"
        #include "api.h"
        OGA_FUNCTIONS(FUNCTION)
        CONSTANT(, OgaElementType_float32, 1)
    """,
}


def api_of(engine):
    return ROOT / "engines" / engine / "adapter" / "api.h"


def declared_functions(engine):
    return set(re.findall(r"X\([^,()]+, (\w+),\s*\\?\s*\(", api_of(engine).read_text()))


def complaints(engine, folders, flags=(), api=None):
    """Empty if every signature, constant and layout agrees."""
    includes = [f"-I{folder}" for folder in ((api or api_of(engine)).parent, *folders)]
    command = ["cc", "-fsyntax-only", "-w", *flags, *includes, "-x", "c", "-"]
    source = PRELUDE + CHECKS[engine]
    return subprocess.run(command, input=source, capture_output=True, text=True).stderr


if __name__ == "__main__":
    sys.exit(complaints(sys.argv[1], sys.argv[2:]) or None)
