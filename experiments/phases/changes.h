/* Showing how a variant's phases changed from its baseline's. */
#pragma once

#include "experiments/phases/figures.h"
#include "render/text/table.h"

/* Its name, indented by its depth. */
const char *ilap_phrase_phase(ilap_arena *arena, const ilap_phase_id *id);
ilap_style ilap_style_of_phase(const ilap_phase_id *id);

/* These show the medians, and also the means where those tell another story. */
void ilap_say_phase_changes(ilap_page *page, const ilap_variant_result *variant);
void ilap_plot_phase_changes(ilap_buffer *out, const ilap_variant_result *variant);

/* One sentence, for the summary. */
void ilap_say_changed_phase(ilap_page *page, const ilap_result *result,
                            const ilap_variant_result *variant);
