#include "causes.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "address.h"
#include "kit.h"

static bool is_refused(const exchange *x) {
    long cause = 0;
    curl.easy_getinfo(x->handle, CURLINFO_OS_ERRNO, &cause);
    return cause == ECONNREFUSED;
}

static bool refuse_transfer(exchange *x) {
    reply *r = &x->reply;
    const char *server = address_host();
    switch (r->code) {
    case CURLE_COULDNT_CONNECT:
        if (!is_refused(x)) return refuse_reply(r, NULL, "cannot connect to %s", server);
        return refuse_reply(
            r, "Check that the server is running, and its port. --wait gives it time to start.",
            "%s refused the connection", server);
    case CURLE_COULDNT_RESOLVE_HOST:
        return refuse_reply(r, "Check its spelling.", "the host of %s cannot be found", server);
    case CURLE_OPERATION_TIMEDOUT:
        return refuse_reply(r, "If it really takes that long, raise --timeout.",
                            r->received ? "timed out: the reply did not end within %.3g s"
                                        : "timed out: no answer within %.3g s",
                            (double)x->timeout_ms / 1000);
    case CURLE_PEER_FAILED_VERIFICATION:
        return refuse_reply(
            r,
            "If it is the server's own, or a private authority's, name that certificate with "
            "--ca-cert.",
            "the certificate of %s is not trusted: it is self-signed, expired, or for another name",
            server);
    case CURLE_SSL_CACERT_BADFILE:
        return refuse_reply(r, "--ca-cert takes a PEM file.",
                            "the certificates to trust cannot be read");
    case CURLE_SSL_CONNECT_ERROR:
        return refuse_reply(r, "If it has no TLS, its address starts with http://.",
                            "the TLS handshake with %s failed", server);
    case CURLE_GOT_NOTHING:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
    case CURLE_PARTIAL_FILE:
        return r->received
                   ? refuse_reply(r, NULL,
                                  "the reply was cut short: the server closed the connection")
                   : refuse_reply(r, "It may have crashed, or expect https://.",
                                  "the server closed the connection with no answer");
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
        return refuse_reply(r, "Check the port: inferlap speaks HTTP, and not gRPC.",
                            "the server sent garbage: its reply is not HTTP");
    default: return refuse_reply(r, NULL, "the request failed: %s", curl.easy_strerror(r->code));
    }
}

/* Where OpenAI, Triton and FastAPI put it. */
static const char *find_message(const json_t *holder) {
    const json_t *error = json_object_get(holder, "error");
    const json_t *places[] = {json_object_get(error, "message"), error,
                              json_object_get(holder, "message"),
                              json_object_get(holder, "detail")};
    for (size_t i = 0; i < COUNT(places); i++)
        if (json_is_string(places[i])) return json_string_value(places[i]);
    return NULL;
}

static bool refuse_quoting(reply *r, const char *hint, const char *cause, const char *words) {
    bytes quoted = {0};
    add_quotation(&quoted, words ? words : "");
    refuse_reply(r, hint, "%s%s%s", cause, quoted.size ? ": " : "", text_of(&quoted));
    free(quoted.data);
    return false;
}

static bool refuse_status(reply *r) {
    static const struct {
        long status;
        const char *meaning, *hint;
    } known[] = {
        {400, "bad request", NULL},
        {401, "unauthorized: it wants a key, or another one",
         "Check the key, and that --api-key-env names its variable."},
        {403, "forbidden: the key may not use this", "Check the key that --api-key-env names."},
        {404, "not found: it has no such endpoint or model",
         "Check the address, with the model's name and version, or --served-model."},
        {405, "method not allowed", "Check the address."},
        {413, "the request is too large", "Give smaller inputs, or raise the server's limit."},
        {422, "it cannot use the request", NULL},
        {429, "too many requests: it limits their rate",
         "Measure it below that limit, with 'inferlap throughput --rate'."},
        {500, "internal error", "The server's own log may say more."},
        {502, "bad gateway", NULL},
        {503, "unavailable", NULL},
        {504, "gateway timeout", NULL}};
    size_t i = 0;
    while (i < COUNT(known) && known[i].status != r->status) i++;
    bytes cause = {0};
    add_text(&cause, "the server answered %ld", r->status);
    if (i < COUNT(known)) add_text(&cause, " (%s)", known[i].meaning);
    json_t *body = json_loadb(text_of(&r->body), r->body.size, 0, NULL);
    const char *words = find_message(body), *hint = i < COUNT(known) ? known[i].hint : NULL;
    if (!words && *text_of(&r->body) != '<') words = text_of(&r->body);
    /* These may quote a part of the key. */
    if (r->status == 401 || r->status == 403) words = NULL;
    if (r->status / 100 == 3) {
        add_text(&cause, ", a redirect, which is not followed");
        r->location[strcspn(r->location, "?")] = '\0';
        words = strchr(r->location, '@') ? NULL : r->location;
        hint = "Name the address that it leads to.";
    }
    refuse_quoting(r, hint, cause.data, words);
    json_decref(body);
    free(cause.data);
    return false;
}

bool check_reply(exchange *x) {
    reply *r = &x->reply;
    if (r->cause.size) return false;
    if (r->code != CURLE_OK) return refuse_transfer(x);
    return r->status == 200 || refuse_status(r);
}

bool refuse_with_error(reply *r, const json_t *holder) {
    return refuse_quoting(r, NULL, "the server reported an error", find_message(holder));
}

bool refuse_garbage(reply *r, const char *expected) {
    return refuse_reply(r, "Check that the address is the model's endpoint.",
                        "the server sent garbage: its reply is not %s", expected);
}

bool fail_with(const reply *r) { return fail(r->hint, "%s", text_of(&r->cause)); }
