/* How far apart two sets of predictions are. */
#pragma once

#include "inferlap/adapter.h"

typedef struct ilap_prediction_gap {
    double kl_divergence;  /* of the actual from the reference, in nats, averaged over rows */
    double top1_agreement; /* the share of rows whose largest logit is the same one */
} ilap_prediction_gap;

/* Each row of the last axis is one prediction's logits. The tensors are numeric, of one shape, and
 * not empty. */
ilap_prediction_gap ilap_compare_logits(const ilap_tensor *reference, const ilap_tensor *actual);
