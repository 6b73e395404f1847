/* Reading what a server of OpenAI's API has generated, whole or as a stream of events. */
#pragma once

#include "protocol.h"

/* Reads the lines that are whole, and takes them out of the body. */
void read_events(exchange *x);

/* These follow a reply that came whole, and tell the host of its tokens. False sets its cause. */
bool read_generation(call *c);
bool read_embedding_usage(call *c);
