/* The result: a JSON document that holds everything. docs/results.md lists its fields. */
#pragma once

#include "inputs/feed.h"
#include "result/recording.h"

#include <jansson.h>

enum { ILAP_RESULT_FORMAT = 1 };

/* What was asked and what was observed; analysis adds the figures. The caller owns the result. */
json_t *ilap_build_result(const char *experiment, const char *command, const ilap_plan *plan,
                          const ilap_feed *feeds, const ilap_recording *recording);

/* The fields that every kind of result starts with. `machine` may be NULL. */
json_t *ilap_begin_result(const char *experiment, const char *command, const ilap_machine *machine);
