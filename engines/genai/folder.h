/* ONNX Runtime GenAI's models: a folder whose genai_config.json names ONNX files. */
#pragma once

#include "formats/format.h"

extern const ilap_file_format ilap_genai_format;
