/* Moments, in seconds from 1970 in UTC. */
#pragma once

#include <stdbool.h>

#include "core/base/arena.h"

/* "2026-12-08T03:00:00Z" */
const char *ilap_format_moment(ilap_arena *arena, double seconds);
/* RFC 3339, from 1970 on. The seconds or the whole time may be left out, and no zone means UTC. */
bool ilap_parse_moment(const char *text, double *seconds);
