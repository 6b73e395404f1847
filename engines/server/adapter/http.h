/* Many exchanges with the server at once, from one thread. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "bytes.h"
#include "libcurl.h"

/* What is sent. Several exchanges may hold one, and the last to let go frees it. */
typedef struct request {
    size_t holders;
    char *url;
    struct curl_slist *headers;
    bytes body; /* none for a GET */
} request;

/* Takes over the body. `extra_header` may be NULL. */
request *make_request(const char *path, bytes body, const char *content_type,
                      const char *extra_header);
/* Does nothing for NULL. */
void let_go(request *held);

/* What has come so far. */
typedef struct reply {
    long status;
    CURLcode code;
    bytes body; /* a reader of events takes what it has read out of it */
    size_t received;
    bool is_events;
    size_t json_size; /* of the start of a body that goes on in binary; or 0 */
    char server[64], location[256];
    bytes cause; /* of its failure; empty if there is none */
    const char *hint;
} reply;

/* Zero it, and set its functions, which may be NULL. */
typedef struct exchange {
    void (*on_events)(struct exchange *x); /* each time that more of a stream of events has come */
    void (*on_end)(struct exchange *x);
    reply reply;
    bool is_under_way;

    CURL *handle;
    request *sent;
    long timeout_ms;
} exchange;

bool start_http(void);
void stop_http(void);

/* Sends what can be sent at once. */
void begin_exchange(exchange *x, request *sent, long timeout_ms);
/* Waits for news for at most that long, and passes it to the exchanges. */
void await_news(uint64_t wait_ns);
void abandon_exchange(exchange *x);
void free_exchange(exchange *x);

/* Gives a reply its cause, unless it has one. Always false. */
bool refuse_reply(reply *r, const char *hint, const char *format, ...)
    __attribute__((format(__printf__, 3, 4)));
