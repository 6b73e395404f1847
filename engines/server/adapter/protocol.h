/* What differs between kinds of server, and the calls that they all are made of. */
#pragma once

#include <inferlap/adapter.h>
#include <jansson.h>

#include "http.h"

/* What a language model's reply has said so far. */
typedef struct generation {
    size_t events;
    bool has_ended, has_usage;
    json_int_t prompt_tokens, generated_tokens, cached_tokens;
    bytes text; /* only in a call that is not timed */
} generation;

/* One request for the model's work. */
typedef struct call {
    exchange exchange; /* first, so that its functions can find the call */
    size_t slot;
    bool is_timed; /* the host is told of its tokens */
    generation made;
} call;

typedef struct protocol {
    /* Waits until the server is ready, and notes what later workers need to know of it. */
    bool (*meet)(call *c);
    /* NULL, with the host told why, on failure. */
    request *(*encode)(const ilap_tensor *inputs, size_t count);
    bool (*differs_each_time)(void);
    void (*read_events)(exchange *x); /* may be NULL */
    /* After a reply that came whole. False sets its cause. */
    bool (*read_reply)(call *c);
    /* `latest` is the last call that `run` made. */
    bool (*report_outputs)(call *latest, const ilap_tensor *inputs, size_t count);
    void (*describe)(void);
} protocol;

extern const protocol openai_protocol, kserve_protocol;

/* Makes the call, and waits for its end. False sets the reply's cause. `speaker` is NULL for a
 * request that is not for the model's work. */
bool make_call(call *c, const protocol *speaker, request *sent, long timeout_ms);
/* The same for a call that is no sample, which is made again a few times if the server is too busy
 * for it, or has a passing fault. */
bool make_untimed_call(call *c, const protocol *speaker, request *sent);
void begin_call(call *c, const protocol *speaker, request *sent, long timeout_ms);
bool end_call(call *c, const protocol *speaker);
void free_call(call *c);

/* A large reply is only glanced at as it comes, since parsing it would take longer than the server
 * did. Such a one gives an empty object if it starts as an object and has `key`. NULL sets the
 * cause. */
json_t *glance_at_json(reply *r, size_t size, const char *key);
/* NULL sets the cause. */
json_t *parse_json(reply *r, size_t size, const char *key);
