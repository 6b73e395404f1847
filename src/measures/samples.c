#include "measures/samples.h"

#include <math.h>

#include "core/stats/summary.h"

void ilap_add_numbers(ilap_arena *arena, ilap_numbers *list, const ilap_numbers *more) {
    ILAP_EACH (number, more) ILAP_PUSH(arena, list, *number);
}

double ilap_median_of(const ilap_numbers *values) {
    return values->count ? ilap_median(values->items, values->count) : NAN;
}

bool ilap_names_requests(const ilap_block *block) {
    return block->requests.count && block->requests.count == block->samples_ns.count;
}

bool ilap_has_requests(const ilap_launches *launches) {
    ILAP_EACH (launch, launches)
        if (launch->blocks.count) return ilap_names_requests(launch->blocks.items);
    return false;
}

void ilap_add_to_series(ilap_arena *arena, ilap_numbers *launch, const ilap_block *block) {
    if (ilap_names_requests(block))
        ilap_add_numbers(arena, launch, &block->samples_ns);
    else if (block->samples_ns.count)
        ILAP_PUSH(arena, launch, ilap_median_of(&block->samples_ns));
}

ilap_series ilap_read_series(ilap_arena *arena, const ilap_variant_result *variant) {
    ilap_series series = {0};
    ILAP_EACH (launch, &variant->launches) {
        ilap_numbers medians = {0};
        ILAP_EACH (block, &launch->blocks) ilap_add_to_series(arena, &medians, block);
        ILAP_PUSH(arena, &series, medians);
    }
    return series;
}

ilap_numbers ilap_read_samples(ilap_arena *arena, const ilap_variant_result *variant) {
    ilap_numbers samples = {0};
    ILAP_EACH_BLOCK (block, variant) ilap_add_numbers(arena, &samples, &block->samples_ns);
    return samples;
}
