/* How each experiment is put into words. Every format is made from these. */
#pragma once

#include "report/page.h"

#include <jansson.h>

typedef struct ilap_view {
    const char *experiment;
    const char *title;
    void (*tables)(ilap_page *page, const json_t *result, bool verbose);
    void (*summary)(ilap_page *page, const json_t *result); /* may be NULL */
} ilap_view;

/* NULL for an experiment that this version does not know. */
const ilap_view *ilap_view_of(const json_t *result);

/* "Latency: model and model_int8" */
const char *ilap_phrase_title(ilap_arena *arena, const json_t *result);

/* The gate, the summary and the failures: what someone who reads no further must know. */
void ilap_say_verdict(ilap_page *page, const json_t *result);

void ilap_report_terminal(ilap_page *page, const json_t *result, bool verbose);
