/* Providers' compile caches. */
#pragma once

#include "options.h"

#define ORT_VITISAI_REPORT "inferlap_report.json"

/* Points the provider's cache, if it has one, at the scratch folder: always in a trial, and
 * otherwise unless the user named a cache. The user's is never emptied. */
void ort_choose_cache(const char *provider, ort_options *options);

/* Names to the host the report that VitisAI left in the trial's cache, or says that it left none.
 */
void ort_find_vitisai_report(void);
