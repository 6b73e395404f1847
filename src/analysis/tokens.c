#include "analysis/tokens.h"

#include "analysis/figures.h"
#include "base/units.h"
#include "result/json.h"

#include <math.h>

static void add_token_times(json_t *variant) {
    ilap_arena arena = {0};
    ilap_numbers first_ns = {0}, later_ns = {0};
    ILAP_EACH_JSON (launch, ilap_get(variant, "launches"))
        ILAP_EACH_JSON (block, ilap_get(launch, "blocks"))
            ILAP_EACH_JSON (call, ilap_get(block, "token_ns"))
                ILAP_EACH_JSON (token, call)
                    ILAP_PUSH(&arena, token_index ? &later_ns : &first_ns,
                              json_number_value(token));
    ilap_estimate none = {NAN, NAN, NAN};
    ilap_set(variant, "first_token_ns", ilap_describe_times(&first_ns, none));
    ilap_set(variant, "token_ns", ilap_describe_times(&later_ns, none));
    ilap_arena_free(&arena);
}

void ilap_add_token_figures(json_t *result) {
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        if (!ilap_variant_is_ok(variant)) continue;
        double scale = ilap_get_number(variant, "tokens") * ILAP_S;
        ilap_estimate call_ns = ilap_get_estimate(ilap_get(variant, "latency_ns"), "median");
        if (scale > 0)
            ilap_set_estimate(
                ilap_set(variant, "tokens_per_second", json_object()), "value",
                (ilap_estimate){scale / call_ns.value, scale / call_ns.high, scale / call_ns.low});
        add_token_times(variant);
    }
}
