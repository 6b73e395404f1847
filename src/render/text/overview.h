/* The answer for many variants, where a sentence for each would only repeat the table. */
#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* The fastest, or else the range; a count of the verdicts; and the outputs and tails to heed. */
void ilap_say_overview(ilap_page *page, const ilap_result *result);

/* Whether the variants differ in their tests, or one model in its inputs. */
bool ilap_does_unlike_work(ilap_arena *arena, const ilap_result *result);
