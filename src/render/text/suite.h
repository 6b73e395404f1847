/* A suite's result: many jobs, each with the figures of a result of its own. */
#pragma once

#include "render/text/page.h"
#include "result/result.h"

extern const ilap_result_kind ilap_suite_kind;

/* Its verdict, or why it has none. */
void ilap_say_job(ilap_page *page, const ilap_job_entry *job);
