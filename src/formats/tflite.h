/* LiteRT's and TensorFlow Lite's files. */
#pragma once

#include "formats/format.h"

extern const ilap_file_format ilap_tflite_format;
