/* OpenVINO's own format: a graph in XML, and its weights in a .bin file beside it. */
#pragma once

#include "formats/format.h"

extern const ilap_file_format ilap_openvino_ir_format;
