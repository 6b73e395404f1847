#include "formats/weights.h"

#include "core/base/text.h"
#include "inferlap/adapter.h"

#define LEAST_SHARE 0.15

void ilap_count_weights(ilap_arena *arena, ilap_weight_tally *tally, ilap_weight_share share) {
    if (!share.type || !(share.values > 0)) return;
    ILAP_EACH (known, tally) {
        if (!ilap_equal(known->type, share.type)) continue;
        known->values += share.values;
        return;
    }
    ILAP_PUSH(arena, tally, share);
}

ilap_weight_share ilap_weights_of_type(int32_t type, double values) {
    switch (type) {
    case ILAP_FLOAT64: return (ilap_weight_share){"f64", 64, values};
    case ILAP_FLOAT32: return (ilap_weight_share){"f32", 32, values};
    case ILAP_FLOAT16: return (ilap_weight_share){"f16", 16, values};
    case ILAP_BFLOAT16: return (ilap_weight_share){"bf16", 16, values};
    case ILAP_INT16:
    case ILAP_UINT16: return (ilap_weight_share){"int16", 16, values};
    case ILAP_INT8:
    case ILAP_UINT8: return (ilap_weight_share){"int8", 8, values};
    default: return (ilap_weight_share){0};
    }
}

const char *ilap_main_weight_type(const ilap_weight_tally *tally) {
    const ilap_weight_share *main = NULL;
    double values = 0;
    ILAP_EACH (share, tally) values += share->values;
    ILAP_EACH (share, tally)
        if (share->values >= LEAST_SHARE * values && (!main || share->bits < main->bits))
            main = share;
    return main ? main->type : NULL;
}
