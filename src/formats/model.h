/* Opening a model's file, and checking it before anything is measured. */
#pragma once

#include "formats/format.h"

/* Fills in a model that has its name. An hf: name is downloaded if need be. */
bool ilap_open_model(ilap_arena *arena, ilap_model *model, ilap_error *error);

/* Fills in the hashes. Apart from opening, since it is slow and mistakes should show first. */
bool ilap_hash_model(ilap_arena *arena, ilap_model *model, ilap_error *error);
