#include "measures/work.h"

#include "core/base/text.h"
#include "core/tensor/layout.h"

/* Their names and shapes, which is all that pairing them takes. */
static ilap_tensors shapes_of(ilap_arena *arena, const ilap_tensor_records *records,
                              double *values) {
    ilap_tensors tensors = {0};
    ILAP_EACH (record, records) {
        ilap_tensor tensor = {.name = record->name};
        double count = 1;
        ILAP_EACH (size, &record->shape) {
            if (tensor.rank < ILAP_MAX_RANK)
                tensor.shape[tensor.rank++] = *size < 0x1p62 ? (int64_t)*size : -1;
            count *= *size;
        }
        *values += count;
        ILAP_PUSH(arena, &tensors, tensor);
    }
    return tensors;
}

typedef struct {
    bool in_shape, in_number;
    double values, their_values;
} difference;

static difference compare(const ilap_tensor_records *own_records,
                          const ilap_tensor_records *their_records) {
    ilap_arena arena = {0};
    difference d = {0};
    ilap_tensors own = shapes_of(&arena, own_records, &d.values),
                 theirs = shapes_of(&arena, their_records, &d.their_values);
    const ilap_tensor **counterparts = ilap_pair_tensors(&arena, &theirs, &own);
    bool any_paired = false;
    for (size_t i = 0; i < theirs.count; i++) {
        any_paired |= counterparts[i] != NULL;
        d.in_shape |=
            counterparts[i] && !ilap_is_same_but_for_layout(&theirs.items[i], counterparts[i]);
    }
    ilap_arena_free(&arena);
    d.in_shape |= own.count && theirs.count && !any_paired;
    d.in_number = own.count && theirs.count && own.count != theirs.count;
    return d;
}

bool ilap_check_work(ilap_result *result, const ilap_variant_result *variant, const char *name,
                     const ilap_variant_result *baseline, const char *baseline_name) {
    ILAP_EACH_SETTING (setting) {
        const char *own = ilap_find_setting(&variant->settings, setting->name)->requested.json,
                   *theirs = ilap_find_setting(&baseline->settings, setting->name)->requested.json;
        if (!(setting->traits & ILAP_SETS_WORK) || !own || !theirs || ilap_equal(own, theirs))
            continue;
        ilap_warn(result, "different_work",
                  "%s and %s do different amounts of work: their %s is %s and %s.", name,
                  baseline_name, setting->name, own, theirs);
        return true;
    }
    if (!ilap_equal(variant->requests.sha256, baseline->requests.sha256) ||
        (variant->requests.sha256 && variant->requests.batch != baseline->requests.batch)) {
        ilap_warn(result, "different_work",
                  "%s and %s do different amounts of work: they did not meet the same requests in "
                  "the same batches.",
                  name, baseline_name);
        return true;
    }
    /* The test says what such a pair did. One has text to show for it, and one may have logits. */
    if (variant->test && (variant->model.address || baseline->model.address)) return false;
    difference inputs = compare(&variant->inputs, &baseline->inputs),
               d = inputs.in_shape ? inputs : compare(&variant->outputs, &baseline->outputs);
    if (d.in_shape || d.in_number)
        ilap_warn(
            result, "different_work",
            "%s and %s do different amounts of work: their %s differ in %s, and hold %.0f and "
            "%.0f values.%s",
            name, baseline_name, inputs.in_shape ? "inputs" : "outputs",
            d.in_shape ? "shape" : "number", d.values, d.their_values,
            inputs.in_shape ? " Unless that is the point, match them with --dim or --shape." : "");
    return d.in_shape;
}
