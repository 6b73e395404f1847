/* The progress bar, and the workers' logs under --verbose, on stderr. */
#pragma once

#include "measuring/runner/runner.h"

typedef struct ilap_progress_bar {
    const ilap_assignments *settings;
    uint64_t drawn_ns; /* 0 while nothing is on the screen */
} ilap_progress_bar;

ilap_observer ilap_observe(ilap_progress_bar *bar, const ilap_assignments *settings);
void ilap_clear_progress(ilap_progress_bar *bar);

/* A line that stays. `bar` is an ilap_progress_bar. */
void ilap_show_notice(void *bar, const char *text);
