/* Measures beyond the median, in words and tables. */
#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* "48.2 ms [47.9, 48.6]", "316 MiB", "+3.1% [-0.4, +6.8]", or with one bound "at least 40.0 ms".
 * `unit` is as a result spells it, or "ratio". NULL if nothing is known. */
const char *ilap_phrase_figure(ilap_arena *arena, ilap_estimate figure, const char *unit);

/* The same with no interval. */
const char *ilap_phrase_value(ilap_arena *arena, double value, const char *unit);

/* A sentence on each of these that tells another story than the median, if any does. It follows one
 * about the same variant, or else takes its `name`. False if it says nothing. */
bool ilap_say_other_stories(ilap_page *page, const char *name, const ilap_figures *figures);

/* A table of those that were asked for. */
void ilap_say_asked_measures(ilap_page *page, const ilap_result *result);

/* How long a run would take whose intervals are `width` times narrower. Nothing unless it was time
 * that ended this one. */
void ilap_hint_more_time(ilap_page *page, const ilap_result *result, double width,
                         const char *gain);
