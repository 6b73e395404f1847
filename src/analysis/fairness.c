#include "analysis/fairness.h"

#include "base/text.h"
#include "result/json.h"

static double count_values(const json_t *tensors) {
    double total = 0;
    ILAP_EACH_JSON (tensor, tensors) {
        double count = 1;
        ILAP_EACH_JSON (size, ilap_get(tensor, "shape")) count *= json_number_value(size);
        total += count;
    }
    return total;
}

static const json_t *counterpart(const json_t *own, size_t index, const json_t *theirs) {
    ILAP_EACH_JSON (other, theirs)
        if (ilap_is(other, "name", ilap_get_text(json_array_get(own, index), "name"))) return other;
    return json_array_size(own) == json_array_size(theirs) ? json_array_get(theirs, index) : NULL;
}

static bool check_work(json_t *result, const json_t *variant, const json_t *baseline,
                       const char *list) {
    const json_t *own = ilap_get(variant, list), *theirs = ilap_get(baseline, list);
    bool are_inputs = ilap_equal(list, "inputs"), reshaped = false;
    ILAP_EACH_JSON (tensor, own) {
        const json_t *other = counterpart(own, tensor_index, theirs);
        reshaped |= other && !json_equal(ilap_get(tensor, "shape"), ilap_get(other, "shape"));
    }
    double values = count_values(own), their_values = count_values(theirs);
    bool more_outputs = !are_inputs && json_array_size(own) != json_array_size(theirs);
    if (!json_array_size(own) || !json_array_size(theirs) || !(reshaped || more_outputs))
        return false;
    ilap_warn(result, "different_work",
              "%s and %s do different amounts of work: their %s differ in %s, and hold %.0f and "
              "%.0f values.%s",
              ilap_get_text(variant, "name"), ilap_get_text(baseline, "name"), list,
              reshaped ? "shape" : "number", values, their_values,
              are_inputs ? " Unless that is the point, match them with --dim or --shape." : "");
    return true;
}

static void check_variant(json_t *result, const json_t *variant) {
    const char *name = ilap_get_text(variant, "name"),
               *baseline_name = ilap_get_text(variant, "speedup.baseline");
    const json_t *baseline = baseline_name ? ilap_find_variant(result, baseline_name) : NULL;
    if (baseline && !check_work(result, variant, baseline, "inputs"))
        check_work(result, variant, baseline, "outputs");
    if (baseline && ilap_get(variant, "model.draws_random") &&
        !ilap_is(variant, "output.verdict", "match"))
        ilap_warn(result, "random_outputs",
                  "%s draws random numbers, so its outputs, and perhaps its work, change from call "
                  "to call.",
                  name);
    const json_t *unchecked = ilap_get(variant, "output.unchecked");
    if (baseline && unchecked)
        ilap_warn(result, "unchecked_output",
                  "%s has no counterpart for %zu of the outputs of %s, such as '%s', so the check "
                  "leaves those out.",
                  name, json_array_size(unchecked), baseline_name,
                  json_string_value(json_array_get(unchecked, 0)));
    if (ilap_get(variant, "fallback"))
        ilap_warn(result, "fallback", "%s is not a measurement of %s: %s.", name,
                  ilap_get_text(variant, "fallback.asked"),
                  ilap_get_text(variant, "fallback.reason"));
    ILAP_EACH_JSON (output, ilap_get(variant, "outputs")) {
        if (!ilap_get(output, "nans") || ilap_get(variant, "expect")) continue;
        ilap_warn(result, "nan_output",
                  "the output '%s' of %s has NaN in it, so its inputs may not suit it. Give real "
                  "ones with --input or --inputs.",
                  ilap_get_text(output, "name"), name);
        break;
    }
}

void ilap_add_fairness_warnings(json_t *result) {
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        if (ilap_variant_is_ok(variant)) check_variant(result, variant);
}
