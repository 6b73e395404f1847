/* What differs between two results, other than their figures. A fact is a field with its text,
 * which is NULL where the result has none. */
#pragma once

#include "result/result.h"

ilap_notes ilap_list_host_facts(ilap_arena *arena, const ilap_result *result);
ilap_notes ilap_list_variant_facts(ilap_arena *arena, const ilap_variant_result *variant);
/* `name` is the variant's, or NULL. */
void ilap_compare_facts(ilap_arena *arena, const char *name, const ilap_notes *before,
                        const ilap_notes *after, ilap_differences *differences);

/* These add to a diff's. */
void ilap_note_host_differences(ilap_result *diff, const ilap_result *older,
                                const ilap_result *newer);
void ilap_note_variant_differences(ilap_result *diff, const ilap_variant_result *before,
                                   const ilap_variant_result *after);
