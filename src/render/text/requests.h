/* A set of requests in words: what it held, and how time goes with a request's size. */
#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* Whether the user's flags show that they care how many items it gets through. */
bool ilap_counts_items(const ilap_variant_result *variant);

/* Lines among the conditions, on the requests and on the audio. */
void ilap_say_requests(ilap_page *page, const ilap_result *result);

/* A table of time by size, and in detail one of the slowest requests. */
void ilap_say_time_by_request(ilap_page *page, const ilap_result *result);

/* These two continue a sentence: on a lone variant's time, and on its outputs. */
void ilap_say_rates(ilap_page *page, const ilap_variant_result *variant);
void ilap_say_checked_requests(ilap_page *page, const ilap_variant_result *variant);

/* Where the time ran out before every request was timed. */
void ilap_hint_coverage(ilap_page *page, const ilap_result *result);
