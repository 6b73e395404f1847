/* Plots of variants against their baseline. Each adds nothing where there is no data. */
#pragma once

#include "core/base/buffer.h"
#include "result/result.h"

void ilap_plot_speedups(ilap_buffer *out, const ilap_result *result, const char *title);

typedef struct ilap_labelled_change {
    const char *label;
    ilap_change change;
} ilap_labelled_change;
typedef ILAP_LIST(ilap_labelled_change) ilap_labelled_changes;

/* The largest of them. `part` is what they are of: "phase", "operator". */
void ilap_plot_changes(ilap_buffer *out, const ilap_variant_result *variant, const char *part,
                       const ilap_labelled_changes *changes);
