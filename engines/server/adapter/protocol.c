#include "protocol.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "causes.h"
#include "kit.h"

enum { LONGEST_PARSED_AT_ONCE = 4096, LONGEST_WAIT_NS = 1000000000 };

void begin_call(call *c, const protocol *speaker, request *sent, long timeout_ms) {
    c->made = (generation){.text = {c->made.text.data, 0, c->made.text.capacity}};
    c->exchange.on_events = speaker ? speaker->read_events : NULL;
    begin_exchange(&c->exchange, sent, timeout_ms);
}

bool end_call(call *c, const protocol *speaker) {
    return check_reply(&c->exchange) && (!speaker || speaker->read_reply(c));
}

bool make_call(call *c, const protocol *speaker, request *sent, long timeout_ms) {
    begin_call(c, speaker, sent, timeout_ms);
    while (c->exchange.is_under_way) await_news(LONGEST_WAIT_NS);
    return end_call(c, speaker);
}

bool make_untimed_call(call *c, const protocol *speaker, request *sent) {
    static const long pauses_ms[] = {0, 10, 100, 400, 999};
    const reply *r = &c->exchange.reply;
    for (size_t tries = 0; !make_call(c, speaker, sent, setting_number("timeout_ms")); tries++) {
        bool may_pass = r->status == 429 || r->status == 200 ||
                        (r->status >= 500 && r->status != 503) || r->code == CURLE_GOT_NOTHING;
        if (!may_pass || r->code == CURLE_OPERATION_TIMEDOUT || tries == COUNT(pauses_ms))
            return false;
        nanosleep(&(struct timespec){.tv_nsec = pauses_ms[tries] * 1000000}, NULL);
    }
    return true;
}

void free_call(call *c) {
    free_exchange(&c->exchange);
    free(c->made.text.data);
}

static json_t *refuse_json(reply *r, const char *key) {
    bytes expected = {0};
    add_text(&expected, "JSON with \"%s\"", key);
    refuse_garbage(r, expected.data);
    free(expected.data);
    return NULL;
}

json_t *parse_json(reply *r, size_t size, const char *key) {
    json_t *parsed = json_loadb(text_of(&r->body), size, JSON_ALLOW_NUL, NULL);
    if (json_is_array(json_object_get(parsed, key))) return parsed;
    if (json_object_get(parsed, "error")) refuse_with_error(r, parsed);
    json_decref(parsed);
    return refuse_json(r, key);
}

json_t *glance_at_json(reply *r, size_t size, const char *key) {
    if (size <= LONGEST_PARSED_AT_ONCE) {
        json_t *parsed = parse_json(r, size, key);
        if (!parsed || json_array_size(json_object_get(parsed, key))) return parsed;
        /* A server may shed load so. */
        json_decref(parsed);
        refuse_reply(r, NULL, "the reply's \"%s\" is empty", key);
        return NULL;
    }
    const char *first = r->body.data, *last = first + size - 1;
    while (first < last && isspace((unsigned char)*first)) first++;
    while (first < last && isspace((unsigned char)*last)) last--;
    return *first == '{' && *last == '}' && memmem(first, (size_t)(last - first), key, strlen(key))
               ? json_object()
               : refuse_json(r, key);
}
