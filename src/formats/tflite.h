/* .tflite files, whose mark is "TFL3". */
#pragma once

#include "formats/format.h"

extern const ilap_file_format ilap_tfl3_format;
