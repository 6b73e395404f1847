#pragma once

#include <stddef.h>

/* The style sheet of every page. */
extern const char *const ilap_style_rules[];
extern const size_t ilap_style_rule_count;
