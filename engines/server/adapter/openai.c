/* OpenAI's chat, completions and embeddings. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "address.h"
#include "causes.h"
#include "generation.h"
#include "kit.h"
#include "meeting.h"
#include "prompts.h"

/* What a request may hold, from the most to the least. A server gets the first that it takes. */
typedef enum {
    WITH_EXTENSIONS, /* llama.cpp, vLLM and SGLang can be made to generate to the last token */
    STANDARD,
    NEWER_OPENAI,    /* its newer models refuse max_tokens and a temperature */
    WITHOUT_OPTIONS, /* older servers refuse stream_options */
    DIALECTS
} dialect;

/* Two lengths of prompt show how many tokens the template takes, and how many a word. */
enum { FEW_WORDS = 4, MORE_WORDS = 20 };
/* Enough different starts that none is likely to meet a cache. */
enum { OPENING_WORDS = 3, MOST_LISTED = 8 };

typedef struct {
    const char *model, *text;
    long tokens;
    dialect dialect;
    bool is_check; /* its answer must not depend on a cache */
} question;

static bool path_ends_with(const char *ending) {
    size_t length = strlen(address_path());
    return length >= strlen(ending) &&
           strcmp(address_path() + length - strlen(ending), ending) == 0;
}

static bool embeds(void) { return path_ends_with("/embeddings"); }

static bool is_chat(void) { return path_ends_with("/chat/completions") || path_ends_with("/v1"); }

/* The part of the path before the endpoint's own name, with another after it. */
static bytes path_beside(const char *ending, bool is_above_version) {
    const char *own = path_ends_with("/v1") ? ""
                      : is_chat()           ? "/chat/completions"
                      : embeds()            ? "/embeddings"
                                            : "/completions";
    size_t length = strlen(address_path()) - strlen(own);
    bytes path = {0};
    if (is_above_version && length >= 3 && strncmp(address_path() + length - 3, "/v1", 3) == 0)
        length -= 3;
    add_text(&path, "%.*s%s", (int)length, address_path(), ending);
    return path;
}

static void add_generation_fields(json_t *body, const question *q) {
    json_object_set_new(body, q->dialect == NEWER_OPENAI ? "max_completion_tokens" : "max_tokens",
                        json_integer(q->tokens));
    if (q->dialect != NEWER_OPENAI) json_object_set_new(body, "temperature", json_integer(0));
    if (q->dialect == WITH_EXTENSIONS) json_object_set_new(body, "ignore_eos", json_true());
    if (q->dialect == WITH_EXTENSIONS && q->is_check)
        json_object_set_new(body, "cache_prompt", json_false());
    if (!setting_is("streaming", "true")) return;
    json_object_set_new(body, "stream", json_true());
    if (q->dialect != WITHOUT_OPTIONS)
        json_object_set_new(body, "stream_options", json_pack("{sb}", "include_usage", true));
}

/* What is not JSON is text, and null takes a field out. */
static bool add_given_fields(json_t *body) {
    const char *pair;
    for (size_t i = 0; (pair = host->setting("body", i)); i++) {
        size_t length = strcspn(pair, "=");
        json_t *value = json_loads(pair + length + 1, JSON_DECODE_ANY, NULL);
        if (json_is_null(value))
            json_object_deln(body, pair, length);
        else if (json_object_setn_new(body, pair, length,
                                      value ? value : json_string(pair + length + 1)) != 0)
            return false;
    }
    return true;
}

static request *ask(const question *q) {
    json_t *body = is_chat()
                       ? json_pack("{s[{ssss}]}", "messages", "role", "user", "content", q->text)
                       : json_pack("{ss}", embeds() ? "input" : "prompt", q->text);
    bool is_sound =
        body && (!*q->model || json_object_set_new(body, "model", json_string(q->model)) == 0);
    if (is_sound && !embeds()) add_generation_fields(body, q);
    char *text = is_sound && add_given_fields(body) ? json_dumps(body, JSON_COMPACT) : NULL;
    json_decref(body);
    if (!text) {
        fail(NULL, "the prompt, the model's name or a field of --body is not UTF-8");
        return NULL;
    }
    bytes path = {0};
    add_text(&path, "%s%s", address_path(), path_ends_with("/v1") ? "/chat/completions" : "");
    request *made = make_request(path.data, (bytes){text, strlen(text), strlen(text) + 1},
                                 "application/json", NULL);
    free(path.data);
    return made;
}

static bool read_reply(call *c) { return (embeds() ? read_embedding_usage : read_generation)(c); }

/* False, with the host told why. */
static bool ask_untimed(call *c, const question *q) {
    request *sent = ask(q);
    bool was_timed = c->is_timed;
    c->is_timed = false;
    bool is_answered =
        sent && (make_untimed_call(c, &openai_protocol, sent) || fail_with(&c->exchange.reply));
    c->is_timed = was_timed;
    let_go(sent);
    return is_answered;
}

static bool choose_model(call *c, bytes *chosen) {
    reply *r = &c->exchange.reply;
    bytes path = path_beside("/models", false), listed = {0};
    bool is_sound = ask_when_ready(c, path.data);
    json_t *whole =
        is_sound && !r->cause.size ? json_loadb(text_of(&r->body), r->body.size, 0, NULL) : NULL;
    const json_t *models = json_object_get(whole, "data");
    const char *asked = setting("served_model"),
               *first = json_string_value(json_object_get(json_array_get(models, 0), "id"));
    size_t count = json_array_size(models);
    bool is_listed = !count;
    for (size_t i = 0; i < count; i++) {
        const char *name = json_string_value(json_object_get(json_array_get(models, i), "id"));
        is_listed |= name && strcmp(name, asked) == 0;
        if (!name || i > MOST_LISTED) continue;
        if (i) add_text(&listed, ", ");
        add_quotation(&listed, i < MOST_LISTED ? name : "...");
    }
    if (is_sound && !*asked && count > 1)
        is_sound = fail("Choose one with --served-model.", "the server has %zu models: %s", count,
                        text_of(&listed));
    /* Some servers answer to any name, with the one model that they have. */
    if (*asked && !is_listed) host->note("listed_models", text_of(&listed));
    add_text(chosen, "%s", *asked || !first ? asked : first);
    json_decref(whole);
    free(listed.data);
    free(path.data);
    return is_sound;
}

/* The tokens that the server counted in a prompt of so many words; 0 if it does not say, and
 * negative on failure. */
static json_int_t count_tokens(call *c, question *q, size_t words) {
    bytes text = {0};
    add_fresh_words(&text, words);
    q->text = text.data;
    bool is_answered = ask_untimed(c, q);
    q->text = NULL;
    free(text.data);
    return is_answered ? c->made.prompt_tokens : -1;
}

static json_int_t find_dialect(call *c, question *q) {
    const reply *r = &c->exchange.reply;
    for (;;) {
        json_int_t tokens = count_tokens(c, q, FEW_WORDS);
        if (tokens >= 0) return tokens;
        if (r->status == 503 && wait_for_loading(r)) continue;
        if ((r->status != 400 && r->status != 422) || embeds() || ++q->dialect == DIALECTS)
            return -1;
    }
}

static void note_number(const char *key, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", value);
    host->note(key, text);
}

static bool meet(call *c) {
    bytes health = path_beside("/health", true), model = {0};
    bool is_ready = ask_when_ready(c, health.data) && choose_model(c, &model);
    question q = {text_of(&model), .tokens = 1};
    json_int_t few = is_ready ? find_dialect(c, &q) : -1,
               more = few > 0 ? count_tokens(c, &q, MORE_WORDS) : few;
    if (more >= 0) {
        double per_word = more > few ? (double)(more - few) / (MORE_WORDS - FEW_WORDS) : 1;
        note_server(c->exchange.reply.server, NULL);
        host->note("served_model", text_of(&model));
        note_number("dialect", q.dialect);
        note_number("tokens_per_word", per_word);
        note_number("template_tokens", fmax(round((double)few - FEW_WORDS * per_word), 0));
    }
    free(health.data);
    free(model.data);
    return more >= 0;
}

static size_t count_words(void) {
    double words = round((double)(setting_number("n_prompt") - setting_number("template_tokens")) /
                         strtod(setting("tokens_per_word"), NULL));
    return words > OPENING_WORDS ? (size_t)words : OPENING_WORDS;
}

/* A cache of embeddings is rare, and words before a short text would add much to its work. */
static bool differs_each_time(void) {
    return setting_is("vary_prompts", "true") && !(embeds() && *setting("has_requests"));
}

static question usual_question(const char *text) {
    return (question){setting("served_model"), text, setting_number("n_gen"),
                      (dialect)setting_number("dialect")};
}

static request *encode(const ilap_tensor *inputs, size_t count) {
    bytes text = {0};
    if (!count) (differs_each_time() ? add_fresh_words : add_fixed_words)(&text, count_words());
    if (count && differs_each_time()) add_fresh_words(&text, OPENING_WORDS);
    if (count) add_text(&text, "%s%s", text.size ? "\n" : "", (const char *)inputs->data);
    question q = usual_question(text_of(&text));
    request *made = ask(&q);
    free(text.data);
    return made;
}

static bool report_embedding(reply *r) {
    json_t *whole = parse_json(r, r->body.size, "data");
    const json_t *vector =
        json_object_get(json_array_get(json_object_get(whole, "data"), 0), "embedding");
    size_t width = json_array_size(vector);
    float *values = allocate(width, sizeof *values);
    bool is_read = width;
    for (size_t i = 0; i < width; i++) {
        double value = json_number_value(json_array_get(vector, i));
        is_read &= json_is_number(json_array_get(vector, i)) && fabs(value) <= FLT_MAX;
        values[i] = is_read ? (float)value : 0;
    }
    if (is_read)
        host->output(&(ilap_tensor){
            "embeddings", ILAP_FLOAT32, 2, {1, (int64_t)width}, values, width * sizeof *values});
    free(values);
    json_decref(whole);
    return is_read || refuse_garbage(r, "a list of numbers for an embedding") || fail_with(r);
}

/* The timed prompts are never the same twice, so the outputs are those of one that is. */
static bool report_outputs(call *latest, const ilap_tensor *inputs, size_t count) {
    question q = usual_question(count ? inputs->data : ANSWERED_PROMPT);
    q.is_check = true;
    if (q.tokens > ANSWER_TOKENS) q.tokens = ANSWER_TOKENS;
    if (!ask_untimed(latest, &q)) return false;
    if (embeds()) return report_embedding(&latest->exchange.reply);
    host->output(&(ilap_tensor){"text",
                                ILAP_STRING,
                                1,
                                {1},
                                (void *)text_of(&latest->made.text),
                                latest->made.text.size + 1});
    return true;
}

static void describe(void) {
    bytes message = {0};
    long least_tokens = setting_number("template_tokens") +
                        lround(OPENING_WORDS * strtod(setting("tokens_per_word"), NULL));
    host->effective("served_model", setting("served_model"));
    if (embeds()) host->effective("streaming", "");
    if (*setting("listed_models")) {
        add_text(&message,
                 "the server does not list '%s', and may have answered with another model. It "
                 "lists: %s.",
                 setting("served_model"), setting("listed_models"));
        host->warn("unknown_option", message.data);
    }
    if (!*setting("has_requests") && least_tokens > setting_number("n_prompt")) {
        message.size = 0;
        report_number("n_prompt", least_tokens);
        add_text(&message,
                 "the server's template leaves no room in %s tokens, so each prompt has about %ld.",
                 setting("n_prompt"), least_tokens);
        host->warn("clamped", message.data);
    }
    free(message.data);
}

const protocol openai_protocol = {meet,       encode,         differs_each_time, read_events,
                                  read_reply, report_outputs, describe};
