/* The client of a server. A call is one request, timed from before it is sent until its reply has
 * been read. */
#include <stdlib.h>

#include "address.h"
#include "causes.h"
#include "kit.h"
#include "protocol.h"

typedef struct {
    const protocol *speaker;
    bool differs_each_time;
    long timeout_ms;
    const ilap_tensor *inputs;
    size_t input_count;
    request *next;
    call alone;  /* for `run` */
    call *slots; /* for `send` */
    size_t slot_count;
} client;

static client the_client;

static int start(const ilap_host *given) {
    host = given;
    the_client.speaker = setting_is("protocol", "openai") ? &openai_protocol : &kserve_protocol;
    the_client.timeout_ms = setting_number("timeout_ms");
    return !load_curl() || !start_http();
}

static void close_model(void *state) {
    client *c = state;
    for (size_t i = 0; i < c->slot_count; i++) free_call(&c->slots[i]);
    free(c->slots);
    free_call(&c->alone);
    let_go(c->next);
    stop_http();
}

static int meet(void) {
    bool is_ready = the_client.speaker->meet(&the_client.alone);
    close_model(&the_client);
    return !is_ready;
}

static void report_answer(exchange *x) {
    call *ended = (call *)x;
    host->turn_to(ended->slot);
    host->answered(end_call(ended, the_client.speaker) ? NULL : text_of(&x->reply.cause));
}

static int open_model(const ilap_host *given, const char *path, void **state) {
    client *c = *state = &the_client;
    (void)given, (void)path;
    host->runtime(*setting("server_name") ? setting("server_name") : setting("protocol"),
                  setting("server_version"));
    c->differs_each_time = c->speaker->differs_each_time();
    c->slot_count = (size_t)setting_number("streams");
    c->slots = allocate(c->slot_count, sizeof *c->slots);
    for (size_t i = 0; i < c->slot_count; i++)
        c->slots[i] = (call){{.on_end = report_answer}, i, .is_timed = true};
    c->alone.is_timed = true;
    return 0;
}

static bool prepare(client *c) {
    let_go(c->next);
    return (c->next = c->speaker->encode(c->inputs, c->input_count));
}

static int bind_inputs(void *state, const ilap_tensor *inputs, size_t count) {
    client *c = state;
    c->inputs = inputs;
    c->input_count = count;
    return !prepare(c);
}

static int reset(void *state) {
    client *c = state;
    return c->differs_each_time && !prepare(c);
}

static int run(void *state) {
    client *c = state;
    const reply *r = &c->alone.exchange.reply;
    if (make_call(&c->alone, c->speaker, c->next, c->timeout_ms)) return 0;
    bool may_be_inputs =
        r->code == CURLE_OK && (r->status == 400 || r->status == 422 || r->status == 500);
    /* So that no other sizes are tried on it. */
    if (!may_be_inputs) host->note("inputs_are_blameless", "true");
    return !fail_with(r);
}

static int send_request(void *state, size_t slot) {
    client *c = state;
    /* The last one may have been sent by `run`. */
    if (c->differs_each_time && c->next->holders > 1 && !prepare(c)) return 1;
    begin_call(&c->slots[slot], c->speaker, c->next, c->timeout_ms);
    return reset(c);
}

static int receive(void *state, uint64_t wait_ns) {
    (void)state;
    await_news(wait_ns);
    return 0;
}

static void abandon(void *state, size_t slot) {
    abandon_exchange(&((client *)state)->slots[slot].exchange);
}

static int describe(void *state) {
    bytes remark = {0};
    add_text(&remark, "served at %s, %s", setting("shown_address"),
             is_this_machine() ? "on the cores that inferlap uses too"
                               : "so the CPU above is only the client's");
    host->note("remark", remark.data);
    free(remark.data);
    ((client *)state)->speaker->describe();
    return 0;
}

static int read_outputs(void *state) {
    client *c = state;
    return !c->speaker->report_outputs(&c->alone, c->inputs, c->input_count);
}

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {.size = sizeof adapter,
                                         .start = start,
                                         .list_devices = meet,
                                         .open = open_model,
                                         .bind = bind_inputs,
                                         .reset = reset,
                                         .run = run,
                                         .send = send_request,
                                         .receive = receive,
                                         .abandon = abandon,
                                         .describe = describe,
                                         .read_outputs = read_outputs,
                                         .close = close_model};
    return &adapter;
}
