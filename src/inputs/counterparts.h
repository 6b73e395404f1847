/* Making models of different exporters take the same inputs.
 *
 * Each input is seen in the first model's terms: in its layout, and as real numbers where it is
 * quantized. All else works on that view, and only what is sent to a worker is put back. */
#pragma once

#include "inputs/feed.h"

/* The model's inputs, with roles for those that an exporter only numbered. */
ilap_ports ilap_ports_to_feed(ilap_arena *arena, const ilap_model *model);

/* Gives each input its view, and each feed its sentences on what was and was not matched. */
void ilap_match_inputs(ilap_arena *arena, ilap_feed *feeds, size_t count);
