#include "http.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

#include "address.h"
#include "kit.h"
#include "sockets.h"

enum { NS_IN_MS = 1000000, SPARE_FILES = 64 };
/* A larger buffer is not kept for the next reply. */
enum { MOST_KEPT_BYTES = 1 << 20 };
/* For all the replies that are under way, unless one alone may be larger. */
#define MOST_HELD_BYTES ((size_t)1 << 30)

static CURLM *multi;
static struct {
    struct pollfd *items;
    size_t count, capacity;
} sockets;
static uint64_t timer_ns = UINT64_MAX; /* when libcurl wants to be called */
static size_t most_reply_bytes, held_bytes;

static uint64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
}

request *make_request(const char *path, bytes body, const char *content_type,
                      const char *extra_header) {
    request *made = allocate(1, sizeof *made);
    *made = (request){1, address_with_path(path), list_headers(content_type, extra_header), body};
    return made;
}

void let_go(request *held) {
    if (!held || --held->holders) return;
    curl.free(held->url);
    curl.slist_free_all(held->headers);
    free(held->body.data);
    free(held);
}

bool refuse_reply(reply *r, const char *hint, const char *format, ...) {
    char cause[512];
    va_list arguments;
    if (r->cause.size) return false;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    add_text(&r->cause, "%s", cause);
    r->hint = hint;
    return false;
}

static int watch_socket(CURL *handle, curl_socket_t socket, int what, void *context, void *own) {
    (void)handle, (void)context, (void)own;
    size_t at = 0;
    while (at < sockets.count && sockets.items[at].fd != socket) at++;
    if (what == CURL_POLL_REMOVE) {
        if (at < sockets.count) sockets.items[at] = sockets.items[--sockets.count];
        return 0;
    }
    if (at == sockets.count)
        sockets.items =
            make_room(sockets.items, sockets.count++, &sockets.capacity, sizeof *sockets.items);
    sockets.items[at] = (struct pollfd){
        socket, (short)((what & CURL_POLL_IN ? POLLIN : 0) | (what & CURL_POLL_OUT ? POLLOUT : 0))};
    return 0;
}

static int set_timer(CURLM *unused, long timeout_ms, void *context) {
    (void)unused, (void)context;
    timer_ns = timeout_ms < 0 ? UINT64_MAX : now_ns() + (uint64_t)timeout_ms * NS_IN_MS;
    return 0;
}

/* Each request in flight has a connection. */
static bool allow_connections(size_t count) {
    size_t limit = ilap_prepare_for_sockets(count + SPARE_FILES);
    return limit > count ||
           fail("Lower --streams, or raise 'ulimit -n'.",
                "%zu requests in flight need more open files than the limit of %zu", count, limit);
}

bool start_http(void) {
    long connections = setting_number("streams") + 1;
    most_reply_bytes = (size_t)setting_number("max_reply");
    if (curl.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK || !(multi = curl.multi_init()))
        return fail(NULL, "libcurl cannot start");
    curl.multi_setopt(multi, CURLMOPT_SOCKETFUNCTION, watch_socket);
    curl.multi_setopt(multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl.multi_setopt(multi, CURLMOPT_MAXCONNECTS, connections);
    return read_address() && allow_connections((size_t)connections);
}

void stop_http(void) {
    curl.multi_cleanup(multi);
    free_address();
    curl.global_cleanup();
    free(sockets.items);
}

/* NULL unless the line is of this header. */
static const char *value_in(const char *line, size_t size, const char *name) {
    size_t length = strlen(name);
    return size > length && strncasecmp(line, name, length) == 0 ? line + length : NULL;
}

/* libcurl gives each line whole, with its line break, and with no NUL. */
static void copy_value(char *to, size_t capacity, const char *value, const char *end) {
    while (value < end && *value == ' ') value++;
    while (end > value && (unsigned char)end[-1] <= ' ') end--;
    snprintf(to, capacity, "%.*s", (int)(end - value), value);
}

static bool count_received(reply *r, size_t size) {
    r->received += size;
    return r->received <= most_reply_bytes ||
           refuse_reply(r, "If it really is that large, raise --max-reply.",
                        "the reply is larger than the limit of %.4g MiB",
                        (double)most_reply_bytes / (1 << 20));
}

static size_t take_header(char *line, size_t one, size_t size, void *context) {
    exchange *x = context;
    reply *r = &x->reply;
    const char *value;
    char text[32];
    (void)one;
    if ((value = value_in(line, size, "Content-Type:"))) {
        copy_value(text, sizeof text, value, line + size);
        curl.easy_getinfo(x->handle, CURLINFO_RESPONSE_CODE, &r->status);
        r->is_events = r->status == 200 && strncasecmp(text, "text/event-stream", 17) == 0;
    } else if ((value = value_in(line, size, "Inference-Header-Content-Length:"))) {
        copy_value(text, sizeof text, value, line + size);
        r->json_size = strtoul(text, NULL, 10);
    } else if ((value = value_in(line, size, "Server:"))) {
        copy_value(r->server, sizeof r->server, value, line + size);
    } else if ((value = value_in(line, size, "Location:"))) {
        copy_value(r->location, sizeof r->location, value, line + size);
    }
    return count_received(r, size) ? size : 0;
}

static size_t take_body(char *data, size_t one, size_t size, void *context) {
    exchange *x = context;
    reply *r = &x->reply;
    size_t before = r->body.size;
    (void)one;
    if (!count_received(r, size)) return 0;
    if (held_bytes > MOST_HELD_BYTES + most_reply_bytes)
        return refuse_reply(r, "Lower --streams.",
                            "the replies under way hold more than 1 GiB, which is the limit");
    add_bytes(&r->body, data, size);
    if (r->is_events && x->on_events) x->on_events(x);
    held_bytes += r->body.size - before;
    return r->cause.size ? 0 : size;
}

/* No redirect is followed: it would take the key to another host, and its time is not the model's.
 */
static void reset_handle(exchange *x) {
    CURL *handle = x->handle ? x->handle : curl.easy_init();
    if (!handle) abort();
    curl.easy_reset(handle);
    let_go(x->sent);
    x->sent = NULL;
    x->handle = handle;
    curl.easy_setopt(handle, CURLOPT_PRIVATE, x);
    curl.easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.easy_setopt(handle, CURLOPT_USERAGENT, "inferlap");
    curl.easy_setopt(handle, CURLOPT_HEADERFUNCTION, take_header);
    curl.easy_setopt(handle, CURLOPT_HEADERDATA, x);
    curl.easy_setopt(handle, CURLOPT_WRITEFUNCTION, take_body);
    curl.easy_setopt(handle, CURLOPT_WRITEDATA, x);
    if (is_this_machine()) curl.easy_setopt(handle, CURLOPT_PROXY, "");
    if (*setting("ca_cert")) curl.easy_setopt(handle, CURLOPT_CAINFO, setting("ca_cert"));
}

/* libcurl sends again when a kept connection turns out to be closed, as llama-server's are after a
 * stream. It allows five such tries, and before 8.17 it counts them until the handle is reset. */
static bool has_connected_anew(const exchange *x) {
    long connections = 0;
    curl.easy_getinfo(x->handle, CURLINFO_NUM_CONNECTS, &connections);
    return connections > 0;
}

static void set_request(exchange *x, request *sent) {
    if (x->sent == sent) return;
    curl.easy_setopt(x->handle, CURLOPT_URL, sent->url);
    curl.easy_setopt(x->handle, CURLOPT_HTTPHEADER, sent->headers);
    curl.easy_setopt(x->handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)sent->body.size);
    curl.easy_setopt(x->handle, CURLOPT_POSTFIELDS, sent->body.data);
    if (!sent->body.size) curl.easy_setopt(x->handle, CURLOPT_HTTPGET, 1L);
    sent->holders++;
    let_go(x->sent);
    x->sent = sent;
}

static void act(curl_socket_t socket, int events) {
    curl.multi_socket_action(multi, socket, events, &(int){0});
}

static void act_on_timer(void) {
    timer_ns = UINT64_MAX;
    act(CURL_SOCKET_TIMEOUT, 0);
    /* libcurl tells of its next time only if that has changed, and it may have been called a moment
     * early. */
    long timeout_ms;
    if (timer_ns == UINT64_MAX && curl.multi_timeout(multi, &timeout_ms) == CURLM_OK)
        set_timer(multi, timeout_ms, NULL);
}

void begin_exchange(exchange *x, request *sent, long timeout_ms) {
    reply *r = &x->reply;
    if (!x->handle || has_connected_anew(x)) reset_handle(x);
    if (r->body.capacity > MOST_KEPT_BYTES) {
        free(r->body.data);
        r->body = (bytes){0};
    }
    *r = (reply){.body = {r->body.data, 0, r->body.capacity},
                 .cause = {r->cause.data, 0, r->cause.capacity}};
    set_request(x, sent);
    x->timeout_ms = timeout_ms;
    x->is_under_way = true;
    curl.easy_setopt(x->handle, CURLOPT_TIMEOUT_MS, timeout_ms);
    curl.multi_add_handle(multi, x->handle);
    act_on_timer();
}

void abandon_exchange(exchange *x) {
    if (!x->is_under_way) return;
    curl.multi_remove_handle(multi, x->handle);
    held_bytes -= x->reply.body.size;
    x->is_under_way = false;
}

/* Gives how many there were. */
static size_t end_those_done(void) {
    size_t count = 0;
    for (const CURLMsg *message; (message = curl.multi_info_read(multi, &(int){0})); count++) {
        exchange *x;
        curl.easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, (char **)&x);
        x->reply.code = message->data.result;
        curl.easy_getinfo(x->handle, CURLINFO_RESPONSE_CODE, &x->reply.status);
        abandon_exchange(x);
        if (x->on_end) x->on_end(x);
    }
    return count;
}

/* Acting on one socket may add or remove others, which moves some in the list. One that is passed
 * over for that is found by the next wait, at once. */
void await_news(uint64_t wait_ns) {
    if (end_those_done()) return;
    uint64_t start_ns = now_ns(), timer_wait_ns = timer_ns > start_ns ? timer_ns - start_ns : 0;
    ilap_wait_for_sockets(sockets.items, sockets.count,
                          wait_ns < timer_wait_ns ? wait_ns : timer_wait_ns);
    for (size_t i = sockets.count; i--;) {
        if (i >= sockets.count || !sockets.items[i].revents) continue;
        int events = sockets.items[i].revents;
        sockets.items[i].revents = 0;
        act(sockets.items[i].fd, (events & (POLLIN | POLLHUP) ? CURL_CSELECT_IN : 0) |
                                     (events & POLLOUT ? CURL_CSELECT_OUT : 0) |
                                     (events & POLLERR ? CURL_CSELECT_ERR : 0));
        end_those_done();
    }
    if (now_ns() >= timer_ns) act_on_timer();
    end_those_done();
}

void free_exchange(exchange *x) {
    abandon_exchange(x);
    curl.easy_cleanup(x->handle);
    let_go(x->sent);
    free(x->reply.body.data);
    free(x->reply.cause.data);
}
