#pragma once

#include "report/page.h"

#include <jansson.h>

/* A `devices` result. */
void ilap_say_devices(ilap_page *page, const json_t *result, bool verbose);
