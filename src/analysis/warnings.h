#pragma once

#include <jansson.h>

/* Adds a warning, with its remedy, for each reason to trust a result's figures less. */
void ilap_add_warnings(json_t *result);
