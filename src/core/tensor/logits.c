#include "core/tensor/logits.h"

#include <math.h>

#include "core/tensor/tensor.h"

typedef struct {
    size_t best;
    double normaliser; /* the log of the sum of the exponentials */
} row_summary;

static row_summary summarise(const ilap_tensor *tensor, size_t start, size_t width) {
    size_t best = 0;
    double largest = -INFINITY, sum = 0;
    for (size_t i = 0; i < width; i++) {
        double logit = ilap_get_value(tensor, start + i).real;
        if (logit > largest) best = i, largest = logit;
    }
    for (size_t i = 0; i < width; i++) sum += exp(ilap_get_value(tensor, start + i).real - largest);
    return (row_summary){best, largest + log(sum)};
}

ilap_prediction_gap ilap_compare_logits(const ilap_tensor *reference, const ilap_tensor *actual) {
    size_t count = ilap_element_count(reference),
           width = (size_t)reference->shape[reference->rank - 1];
    double divergence = 0, agreeing = 0, rows = 0;
    for (size_t start = 0; start < count; start += width) {
        row_summary p = summarise(reference, start, width), q = summarise(actual, start, width);
        for (size_t i = start; i < start + width; i++) {
            double log_p = ilap_get_value(reference, i).real - p.normaliser;
            if (!isinf(log_p))
                divergence +=
                    exp(log_p) * (log_p - (ilap_get_value(actual, i).real - q.normaliser));
        }
        agreeing += p.best == q.best;
        rows++;
    }
    return (ilap_prediction_gap){divergence < 0 ? 0 : divergence / rows, agreeing / rows};
}
