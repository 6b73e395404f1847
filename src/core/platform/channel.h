/* A worker's end of its channel to the tool. It needs only libc. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What a message calls it: "descriptor 3". */
extern const char ilap_channel_name[];

/* False if the tool did not start this process. The process's own children do not inherit it. */
bool ilap_open_channel(void);

/* Exactly `size` bytes. False once the tool has no more requests. */
bool ilap_channel_read(void *into, size_t size);
/* If the tool has gone, the next read finds that out. */
void ilap_channel_write(const void *data, size_t size);

/* While a request is being served: whether the tool has given it up. */
bool ilap_is_abandoned(void);
/* False if the tool gave the request up, which may end the pause early. */
bool ilap_pause(uint64_t ns);
