/* Errors and warnings, for stderr. */
#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* `hint` may be NULL or empty. */
void ilap_say_error(ilap_page *page, const char *message, const char *hint);

/* A result's warnings, and each failed variant's error with its worker's last lines. */
void ilap_report_problems(ilap_page *page, const ilap_result *result);
void ilap_say_warning(ilap_page *page, const char *message);
