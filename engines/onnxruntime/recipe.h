/* The Python that makes a session as the adapter does. */
#pragma once

#include "plan/recipe.h"

void ilap_write_onnxruntime_recipe(ilap_recipe *recipe);
