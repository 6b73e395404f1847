/* TorchScript: what torch.jit.save writes. */
#pragma once

#include "formats/format.h"

extern const ilap_file_format ilap_torch_script_format;
