/* Sending a result where the flags say. */
#pragma once

#include "cli/console.h"
#include "result/json.h"

/* Before measuring: whether every output path can be written, and without harm. */
bool ilap_check_destinations(ilap_arena *arena, const ilap_assignments *settings,
                             ilap_error *error);

/* Saves the files first, then prints `table` unless a report takes its place. False if any of it
 * could not be written, which it has then said. */
bool ilap_deliver(ilap_arena *arena, const ilap_assignments *settings, const json_t *result,
                  const ilap_page *table);
