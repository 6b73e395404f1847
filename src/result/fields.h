/* The form of a whole result, and what follows from it. */
#pragma once

#include "core/platform/system.h"
#include "result/result.h"

extern const ilap_form ilap_result_form, ilap_comparison_form, ilap_gate_check_form, ilap_job_form;

/* A result that has only its format and its experiment. */
ilap_result *ilap_new_result(ilap_arena *arena, const char *experiment);
/* The same with the fields that a command's result starts with. `machine` may be NULL. */
ilap_result *ilap_begin_result(ilap_arena *arena, const char *experiment, const char *command,
                               const ilap_machine *machine);

/* Gives a variant room for its experiment's fields. */
void ilap_make_own(const ilap_result *result, ilap_own *own);
/* The pointer is valid until the next variant is added. */
ilap_variant_result *ilap_add_variant(ilap_result *result, const char *name);

/* Makes a result what it would be if it were saved and read back, so that its reports are the same
 * then: text is UTF-8, and a number that is not finite is absent. */
void ilap_tidy_result(ilap_result *result);
/* A copy that lies wholly in `arena`. */
ilap_launch ilap_copy_launch(ilap_arena *arena, ilap_launch launch);
/* A copy that has no samples, and lies wholly in `arena`. */
ilap_result *ilap_copy_figures(ilap_arena *arena, const ilap_result *result);

/* What keys joined by dots lead to, for tables of columns. */
ilap_slot ilap_follow(ilap_slot from, const char *path);
