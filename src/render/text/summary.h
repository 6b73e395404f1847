#pragma once

#include "render/text/page.h"
#include "render/text/sentences.h"
#include "result/result.h"

/* The answer: each speedup in words, or for many variants the fastest and a count of verdicts. */
void ilap_say_summary(ilap_page *page, const ilap_result *result);

/* A sentence on each variant whose time may mislead. */
void ilap_say_doubts(ilap_page *page, const ilap_result *result);
