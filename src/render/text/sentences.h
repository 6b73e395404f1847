/* What an answer says of one variant, or of two. */
#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* With more variants to tell of, the answer is an overview. */
enum { ILAP_MOST_SENTENCES = 2 };

/* The variant of this name, as a sentence calls it. */
const char *ilap_phrase_variant(ilap_arena *arena, const ilap_result *result, const char *name);

/* "a is 1.5x faster than b", with no full stop. */
void ilap_say_comparison(ilap_page *page, const ilap_result *result, const char *name,
                         const ilap_speedup *speedup);
/* Goes on with a sentence: ", and its output is close (...)". */
void ilap_say_output(ilap_page *page, const ilap_variant_result *variant);
/* The fastest against the runner-up. */
void ilap_say_lead(ilap_page *page, const ilap_result *result, const ilap_lead *lead);

ilap_style ilap_style_of_output(const ilap_output_check *output);
