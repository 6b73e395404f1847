#include "generation.h"

#include <stdio.h>
#include <string.h>

#include "causes.h"
#include "kit.h"

/* Of the tokens after the template. A few may be in the cache by chance. */
#define CACHED_SHARE 0.5
enum { CACHED_BY_CHANCE = 4 };

static json_int_t count_at(const json_t *holder, const char *key) {
    json_int_t count = json_integer_value(json_object_get(holder, key));
    return count > 0 ? count : 0;
}

static void read_usage(generation *made, const json_t *usage) {
    if (!json_is_object(usage)) return;
    made->has_usage = true;
    made->prompt_tokens = count_at(usage, "prompt_tokens");
    made->generated_tokens = count_at(usage, "completion_tokens");
    made->cached_tokens =
        count_at(json_object_get(usage, "prompt_tokens_details"), "cached_tokens");
}

/* True if it holds anything that was generated. The first event of a chat has only a role. */
static bool read_choice(call *c, const json_t *choice) {
    const json_t *delta = json_object_get(choice, "delta"),
                 *message = delta ? delta : json_object_get(choice, "message");
    const json_t *texts[] = {json_object_get(message, "reasoning_content"),
                             json_object_get(message, "reasoning"),
                             json_object_get(message, "content"), json_object_get(choice, "text")};
    bool has_any = json_array_size(json_object_get(message, "tool_calls"));
    c->made.has_ended |= json_is_string(json_object_get(choice, "finish_reason"));
    for (size_t i = 0; i < COUNT(texts); i++) {
        has_any |= json_string_length(texts[i]) > 0;
        if (!c->is_timed && json_is_string(texts[i]))
            add_text(&c->made.text, "%s", json_string_value(texts[i]));
    }
    return has_any;
}

static bool read_part(call *c, const json_t *part) {
    const json_t *timings = json_object_get(part, "timings");
    read_usage(&c->made, json_object_get(part, "usage"));
    if (count_at(timings, "cache_n")) c->made.cached_tokens = count_at(timings, "cache_n");
    return read_choice(c, json_array_get(json_object_get(part, "choices"), 0));
}

static void read_line(call *c, const char *line, size_t size) {
    reply *r = &c->exchange.reply;
    bool is_error = strncmp(line, "error:", 6) == 0;
    if (!is_error && strncmp(line, "data:", 5) != 0) return;
    const char *data = (const char *)memchr(line, ':', size) + 1;
    data += strspn(data, " ");
    c->made.events++;
    if (strncmp(data, "[DONE]", 6) == 0 || *data == '\r' || *data == '\n') {
        c->made.has_ended |= *data == '[';
        return;
    }
    json_t *event = json_loadb(data, size - (size_t)(data - line), JSON_ALLOW_NUL, NULL);
    const json_t *error = json_object_get(event, "error");
    if (is_error || (error && !json_is_null(error))) {
        refuse_with_error(r, event);
    } else if (!json_is_object(event)) {
        refuse_garbage(r, "a stream of JSON events");
    } else if (read_part(c, event) && c->is_timed) {
        host->turn_to(c->slot);
        host->token();
    }
    json_decref(event);
}

void read_events(exchange *x) {
    bytes *body = &x->reply.body;
    size_t done = 0;
    for (const char *end;
         !x->reply.cause.size && (end = memchr(body->data + done, '\n', body->size - done));) {
        size_t size = (size_t)(end - body->data) + 1 - done;
        read_line((call *)x, body->data + done, size);
        done += size;
    }
    body->size -= done;
    if (done) memmove(body->data, body->data + done, body->size + 1);
}

static bool is_first(bool *was_said) {
    bool is_new = !*was_said;
    *was_said = true;
    return is_new;
}

static void report_usage(const call *c, json_int_t asked_tokens) {
    static bool of_no_usage, of_short_reply, of_cache;
    const generation *made = &c->made;
    char message[256];
    if (!c->is_timed) return;
    host->usage((uint64_t)made->prompt_tokens, (uint64_t)made->generated_tokens);
    if (!made->has_usage && is_first(&of_no_usage))
        host->warn("no_usage",
                   "the server does not say how many tokens it read and made, and an event may "
                   "hold several, so there is no rate of tokens and no time between them.");
    if (made->has_usage && made->generated_tokens < asked_tokens && is_first(&of_short_reply)) {
        snprintf(message, sizeof message,
                 "a reply ended after %lld of the %lld tokens that were asked for, so such "
                 "requests did less work. The rates count the tokens that were made.",
                 made->generated_tokens, asked_tokens);
        host->warn("short_reply", message);
    }
    json_int_t template_tokens = setting_number("template_tokens"),
               own_tokens = made->prompt_tokens - template_tokens;

    if ((double)(made->cached_tokens - template_tokens) >
            CACHED_SHARE * (double)own_tokens + CACHED_BY_CHANCE &&
        is_first(&of_cache)) {
        snprintf(message, sizeof message,
                 "the server took %lld of a prompt's %lld tokens from its cache, so it did not "
                 "read those.",
                 made->cached_tokens, made->prompt_tokens);
        host->warn("cached_input", message);
    }
}

bool read_generation(call *c) {
    reply *r = &c->exchange.reply;
    if (r->is_events) {
        /* The last line may lack its line break. */
        add_text(&r->body, "\n");
        read_events(&c->exchange);
        if (r->cause.size) return false;
        if (!c->made.has_ended)
            return c->made.events
                       ? refuse_reply(r, NULL,
                                      "the reply was cut short: its events stopped before the last")
                       : refuse_garbage(r, "a stream of events");
    } else {
        json_t *whole = parse_json(r, r->body.size, "choices");
        if (!whole) return false;
        size_t choices = json_array_size(json_object_get(whole, "choices"));
        read_part(c, whole);
        json_decref(whole);
        if (!choices) return refuse_garbage(r, "JSON with a choice");
    }
    report_usage(c, setting_number("n_gen"));
    return true;
}

/* `usage` is one small object, which is found without parsing the vectors. */
bool read_embedding_usage(call *c) {
    reply *r = &c->exchange.reply;
    json_t *glanced = glance_at_json(r, r->body.size, "data");
    if (!glanced) return false;
    json_decref(glanced);
    const char *key = strstr(r->body.data, "\"usage\""), *start = key ? strchr(key, '{') : NULL;
    json_t *usage = start ? json_loads(start, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    read_usage(&c->made, usage);
    json_decref(usage);
    report_usage(c, 0);
    return true;
}
