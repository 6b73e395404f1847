/* The server's address, and the secrets that go with a request to it. */
#pragma once

#include <stdbool.h>

#include "bytes.h"
#include "libcurl.h"

/* From the settings. False, with the host told why, for an address that libcurl refuses. */
bool read_address(void);
void free_address(void);

/* With no last slash. */
const char *address_path(void);
/* "127.0.0.1:8080" */
const char *address_host(void);
bool is_this_machine(void);

/* The same server, user and query with another path. The caller frees it with curl_free(). */
char *address_with_path(const char *path);

/* The user's headers and key, and ours that those leave. `extra` may be NULL. The caller frees it.
 */
struct curl_slist *list_headers(const char *content_type, const char *extra);

/* Adds a server's own words, short, on one line and without any secret that it may have echoed. */
void add_quotation(bytes *to, const char *words);
