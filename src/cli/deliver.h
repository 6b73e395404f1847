/* Sending a result where the flags say. */
#pragma once

#include "cli/console.h"
#include "plan/arguments.h"
#include "result/result.h"

/* Before measuring: whether every output path can be written, and without harm to a file that the
 * arguments name. */
bool ilap_check_destinations(ilap_arena *arena, const ilap_arguments *arguments, ilap_error *error);
/* Refuses a report's path that is one of these files, under any name. */
bool ilap_check_not_read(ilap_arena *arena, const ilap_assignments *settings,
                         const ilap_strings *files_read, ilap_error *error);

/* Saves the files first, then prints the table unless a report takes its place. False if any of it
 * could not be written, which it has then said. */
bool ilap_deliver(ilap_arena *arena, const ilap_assignments *settings, ilap_result *result);

/* Delivers a result, and gives the exit code for what it holds. With no result, refuses
 * with the error. */
ilap_exit_code ilap_finish(ilap_arena *arena, const ilap_assignments *settings, ilap_result *result,
                           const ilap_error *error);
