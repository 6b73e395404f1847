#pragma once

#include "report/page.h"

#include <jansson.h>

/* The outcome of --fail-slower, with each check that did not pass. Nothing without a gate. */
void ilap_say_gate(ilap_page *page, const json_t *result);
