/* A variant's launches, in the forms that statistics take. */
#pragma once

#include "result/variant.h"

void ilap_add_numbers(ilap_arena *arena, ilap_numbers *list, const ilap_numbers *more);
/* NaN for none. */
double ilap_median_of(const ilap_numbers *values);

/* Whether each call of the block is of a request that it names. */
bool ilap_names_requests(const ilap_block *block);
bool ilap_has_requests(const ilap_launches *launches);

/* Adds what stands for a block in a series: its median, or with requests each call's own time. */
void ilap_add_to_series(ilap_arena *arena, ilap_numbers *launch, const ilap_block *block);

ilap_series ilap_read_series(ilap_arena *arena, const ilap_variant_result *variant);
ilap_numbers ilap_read_samples(ilap_arena *arena, const ilap_variant_result *variant);

/* Loops over the blocks of all of a variant's launches. `break` leaves only the launch. */
#define ILAP_EACH_BLOCK(block, variant)                                                            \
    ILAP_EACH (block##_launch, &(variant)->launches)                                               \
        ILAP_EACH (block, &block##_launch->blocks)
