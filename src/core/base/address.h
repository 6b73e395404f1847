/* The addresses of servers, which may hold secrets. */
#pragma once

#include <stdbool.h>

#include "core/base/arena.h"

#define ILAP_HIDDEN "***"

/* Whether it starts with http:// or https://. */
bool ilap_is_address(const char *text);

/* The text, with the user, the password and the query's values of each address in it hidden. */
const char *ilap_hide_in_addresses(ilap_arena *arena, const char *text);

/* Of an address whose secrets are hidden: "127.0.0.1:8080", and "/v1/models" with no last slash. */
const char *ilap_host_of(ilap_arena *arena, const char *address);
const char *ilap_path_of(ilap_arena *arena, const char *address);
