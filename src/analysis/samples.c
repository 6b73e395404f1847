#include "analysis/samples.h"

#include "result/json.h"
#include "stats/summary.h"

void ilap_read_numbers(ilap_arena *arena, const json_t *array, ilap_numbers *numbers) {
    ILAP_EACH_JSON (number, array) ILAP_PUSH(arena, numbers, json_number_value(number));
}

ilap_series ilap_read_series(ilap_arena *arena, const json_t *variant) {
    ilap_series series = {0};
    ilap_numbers samples = {0};
    ILAP_EACH_JSON (launch, ilap_get(variant, "launches")) {
        ilap_numbers medians = {0};
        ILAP_EACH_JSON (block, ilap_get(launch, "blocks")) {
            samples.count = 0;
            ilap_read_numbers(arena, ilap_get(block, "samples_ns"), &samples);
            if (samples.count)
                ILAP_PUSH(arena, &medians, ilap_median(samples.items, samples.count));
        }
        ILAP_PUSH(arena, &series, medians);
    }
    return series;
}

ilap_numbers ilap_read_samples(ilap_arena *arena, const json_t *variant) {
    ilap_numbers samples = {0};
    ILAP_EACH_JSON (launch, ilap_get(variant, "launches"))
        ILAP_EACH_JSON (block, ilap_get(launch, "blocks"))
            ilap_read_numbers(arena, ilap_get(block, "samples_ns"), &samples);
    return samples;
}

ilap_numbers ilap_read_launch_field(ilap_arena *arena, const json_t *variant, const char *key) {
    ilap_numbers values = {0};
    ILAP_EACH_JSON (launch, ilap_get(variant, "launches"))
        if (json_is_number(ilap_get(launch, key)))
            ILAP_PUSH(arena, &values, ilap_get_number(launch, key));
    return values;
}
