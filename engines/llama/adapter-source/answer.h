/* What llama-server would answer, as the output of a model that is held against a server. */
#pragma once

#include "workload.h"

/* Whether a server stands beside this model, and the model can answer as that does. */
bool answers_as_server(const workload *work);
bool report_answer(workload *work);
