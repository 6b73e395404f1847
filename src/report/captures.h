#pragma once

#include "report/page.h"

#include <jansson.h>

/* Where each capture went, and how to open it. */
void ilap_say_captures(ilap_page *page, const json_t *result);
