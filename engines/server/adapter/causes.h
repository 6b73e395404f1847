/* Why an exchange failed, in plain words. */
#pragma once

#include <jansson.h>

#include "http.h"

/* False, with the reply's cause set, unless it came whole and with a status of success. */
bool check_reply(exchange *x);

/* These set the reply's cause too, and are false. The first is for JSON that holds an error. */
bool refuse_with_error(reply *r, const json_t *holder);
bool refuse_garbage(reply *r, const char *expected);

/* Passes the reply's cause to the host. Always false. */
bool fail_with(const reply *r);
