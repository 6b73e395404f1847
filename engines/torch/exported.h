/* What torch.export.save writes: an archive with the graph in JSON. */
#pragma once

#include "formats/format.h"

extern const ilap_file_format ilap_torch_exported_format;
