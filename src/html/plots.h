/* Each of these adds its figures to a page, or nothing where the result lacks their data. */
#pragma once

#include "base/buffer.h"

#include <jansson.h>

/* comparisons.c */
void ilap_plot_speedups(ilap_buffer *out, const json_t *result);
void ilap_plot_changes(ilap_buffer *out, const json_t *result);

/* parts.c */
void ilap_plot_waterfall(ilap_buffer *out, const json_t *result);
void ilap_plot_operators(ilap_buffer *out, const json_t *result);

/* curves.c */
void ilap_plot_idle(ilap_buffer *out, const json_t *result);
void ilap_plot_dispatch(ilap_buffer *out, const json_t *result);

/* samples.c */
void ilap_plot_distributions(ilap_buffer *out, const json_t *result);
void ilap_plot_samples(ilap_buffer *out, const json_t *result);
