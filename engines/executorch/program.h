/* ExecuTorch's .pte files. */
#pragma once

#include "formats/format.h"

extern const ilap_file_format ilap_executorch_format;
