/* The first requests to a server, which may still be starting. */
#pragma once

#include "protocol.h"

/* Asks for `path` until the server answers, and no longer with 503. Any other status is left in the
 * reply, with its cause. False, with the host told why, if the wait runs out or the server cannot
 * be reached. */
bool ask_when_ready(call *c, const char *path);

/* Pauses before another look at a server that is loading. False, with the host told why, once the
 * wait has run out. */
bool wait_for_loading(const reply *latest);

/* The same for one that shows no sign of loading, and may just have started. The host is not told.
 */
bool wait_for_start(void);

/* For later workers: the server's name and version, where it gives them. Either may be NULL. */
void note_server(const char *name, const char *version);
