#pragma once

#include "report/page.h"

#include <jansson.h>

/* The lines above a table: what ran, on what, with which inputs. */
void ilap_say_heading(ilap_page *page, const json_t *result, bool verbose);
