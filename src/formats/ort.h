/* ONNX Runtime's own format, a FlatBuffer. Only its inputs and outputs are read. */
#pragma once

#include "formats/format.h"

extern const ilap_file_format ilap_ort_format;
