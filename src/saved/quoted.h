/* Numbers that another program saved in quotes. */
#pragma once

#include <jansson.h>

/* A new number, if the value is a string that holds one and nothing else; otherwise NULL. */
json_t *ilap_unquote(const json_t *value);

/* The schema gives no type to a setting's values, so these go by the settings table. */
void ilap_unquote_settings(json_t *result);
