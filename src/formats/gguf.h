/* GGUF files, whose header is read without the weights. */
#pragma once

#include "formats/format.h"

extern const ilap_file_format ilap_gguf_format;
