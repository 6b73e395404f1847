/* How one kind of result is shown. Every report is made from these. */
#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* Each of these is a list of "HEADING=PATH", or of paths that are their own heading. */
#define ILAP_VARIANT_COLUMNS                                                                       \
    "variant=name status test runtime=runtime.name version=runtime.version "                       \
    "threads=settings.threads.effective placement fallback_from=fallback.asked "
#define ILAP_LATENCY_COLUMNS                                                                       \
    "median_ns=latency_ns.median low_ns=latency_ns.low high_ns=latency_ns.high "                   \
    "mean_ns=latency_ns.mean stddev_ns=latency_ns.stddev min_ns=latency_ns.min "                   \
    "max_ns=latency_ns.max p90_ns=latency_ns.p90 p99_ns=latency_ns.p99 calls=latency_ns.count "
#define ILAP_SPEEDUP_COLUMNS                                                                       \
    "baseline=speedup.baseline speedup=speedup.value speedup_low=speedup.low "                     \
    "speedup_high=speedup.high verdict=speedup.verdict "

typedef struct ilap_csv_layout {
    const char *list, *columns;             /* what a row, or a run of rows, is about */
    const char *inner_list, *inner_columns; /* may be NULL */
} ilap_csv_layout;

struct ilap_tracer;

typedef struct ilap_view {
    const char *title;
    void (*tables)(ilap_page *page, const ilap_result *result);
    ilap_csv_layout csv;

    /* All the rest may be left out. */
    void (*summary)(ilap_page *page, const ilap_result *result);
    /* What a suite's Markdown shows under a job's verdict. */
    void (*brief)(ilap_page *page, const ilap_result *result);
    /* Its own plots, which come before the usual ones. A suite's page has them too, with no
     * samples. */
    void (*plots)(ilap_buffer *out, const ilap_result *result);
    bool summary_precedes_gate;
    bool (*summary_tells_gate)(const ilap_result *result); /* all of it, which is then left out */
    const char *speedup_title, *histogram_title;
    bool without_histogram, without_calls_over_time;
    /* Adds to a variant's calls in --trace. */
    void (*trace)(const struct ilap_tracer *tracer, const ilap_variant_result *variant);
} ilap_view;

/* NULL for an experiment that this version does not know. */
const ilap_view *ilap_view_of(const ilap_result *result);
/* "Latency: model and model_int8" */
const char *ilap_phrase_title(ilap_arena *arena, const ilap_result *result);
/* The gate, the summary and the failures: what someone who reads no further must know. */

void ilap_say_verdict(ilap_page *page, const ilap_result *result);
/* The view's tables, and that of the measures which were asked for. */
void ilap_say_tables(ilap_page *page, const ilap_result *result);
/* The answer, the tables, and then what ran. */
void ilap_report_terminal(ilap_page *page, const ilap_result *result);
