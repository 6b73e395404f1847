#pragma once

#include "render/text/page.h"
#include "result/result.h"

/* The lines above a table: what ran, on what, with which inputs. */
void ilap_say_heading(ilap_page *page, const ilap_result *result, bool verbose);
