#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* The lines above a table: what ran, on what, with which inputs. */
void ilap_say_heading(ilap_page *page, const ilap_result *result, bool verbose);

/* What the method had to go without there. */
void ilap_say_what_system_lacks(ilap_page *page, const ilap_host_record *host);
