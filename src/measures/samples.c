#include "measures/samples.h"

#include <math.h>

#include "core/stats/summary.h"

void ilap_add_numbers(ilap_arena *arena, ilap_numbers *list, const ilap_numbers *more) {
    ILAP_EACH (number, more) ILAP_PUSH(arena, list, *number);
}

double ilap_median_of(const ilap_numbers *values) {
    return values->count ? ilap_median(values->items, values->count) : NAN;
}

ilap_series ilap_read_series(ilap_arena *arena, const ilap_variant_result *variant) {
    ilap_series series = {0};
    ILAP_EACH (launch, &variant->launches) {
        ilap_numbers medians = {0};
        ILAP_EACH (block, &launch->blocks)
            if (block->samples_ns.count)
                ILAP_PUSH(arena, &medians, ilap_median_of(&block->samples_ns));
        ILAP_PUSH(arena, &series, medians);
    }
    return series;
}

ilap_numbers ilap_read_samples(ilap_arena *arena, const ilap_variant_result *variant) {
    ilap_numbers samples = {0};
    ILAP_EACH_BLOCK (block, variant) ilap_add_numbers(arena, &samples, &block->samples_ns);
    return samples;
}
