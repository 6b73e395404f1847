/* ONNX files, whose graph is read without the weights. */
#pragma once

#include "formats/format.h"

extern const ilap_file_format ilap_onnx_format;
