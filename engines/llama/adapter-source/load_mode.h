/* How the model's file is read: -lm and -lzm, and the older -mmp and --mlock. */
#pragma once

#include "log.h"

/* Fails for a mode that this build lacks. */
bool set_load_mode(struct llama_model_params *params);

/* After loading: reports the modes that really held, and warns where one was not got. */
void report_load_mode(void);
