/* The Open Inference Protocol over HTTP, with Triton's extension for binary tensors. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "address.h"
#include "causes.h"
#include "kit.h"
#include "meeting.h"
#include "tensors.h"

#define MODELS "/v2/models/"
enum { NOT_READY = 400, NOT_FOUND = 404 };

/* Up to and with "/v2". */
static int root_length(void) {
    const char *models = strstr(address_path(), MODELS);
    return (int)(models ? (size_t)(models - address_path()) + strlen("/v2")
                        : strlen(address_path()));
}

static bool names_model(void) { return address_path()[root_length()]; }

static bytes path_of_server(const char *ending) {
    bytes path = {0};
    add_text(&path, "%.*s%s", root_length(), address_path(), ending);
    return path;
}

/* The address may have a version, and may end in "/infer". */
static bytes path_of_model(const char *ending) {
    bytes path = path_of_server("/models/");
    if (*setting("served_model")) {
        char *name = curl.easy_escape(NULL, setting("served_model"), 0);
        add_text(&path, "%s%s", name ? name : "", ending);
        curl.free(name);
        return path;
    }
    const char *own = address_path() + path.size, *last = strrchr(own, '/');
    add_text(&path, "%.*s%s",
             (int)(last && strcmp(last, "/infer") == 0 ? (size_t)(last - own) : strlen(own)), own,
             ending);
    return path;
}

/* Frees the path. */
static bool look_at(call *c, bytes path) {
    bool is_answered = ask_when_ready(c, path.data);
    free(path.data);
    return is_answered;
}

static json_t *parse_if_found(const reply *r) {
    return r->cause.size ? NULL : json_loadb(text_of(&r->body), r->body.size, 0, NULL);
}

static bool note_server_and_tensors(call *c) {
    if (!look_at(c, path_of_server(""))) return false;
    json_t *server = parse_if_found(&c->exchange.reply);
    const json_t *extensions = json_object_get(server, "extensions");
    bool takes_binary = false;
    for (size_t i = 0; i < json_array_size(extensions); i++) {
        const char *name = json_string_value(json_array_get(extensions, i));
        takes_binary |= name && strcmp(name, "binary_tensor_data") == 0;
    }
    note_server(json_string_value(json_object_get(server, "name")),
                json_string_value(json_object_get(server, "version")));
    if (!*setting("tensors")) host->note("tensors", takes_binary ? "binary" : "json");
    json_decref(server);
    return true;
}

/* A model that is not ready gets the same status as one that does not exist. It is loading if the
 * server knows of it, or says that it is not ready itself. */
static bool wait_for_model(call *c) {
    const reply *r = &c->exchange.reply;
    do {
        if (!look_at(c, path_of_model("/ready"))) return false;
        if (r->status != NOT_READY) return true;
        if (!look_at(c, path_of_model(""))) return false;
        bool is_known = !r->cause.size;
        if (!look_at(c, is_known ? path_of_model("/ready") : path_of_server("/health/ready")))
            return false;
        if (r->status != NOT_READY) return true;
    } while (wait_for_loading(r));
    return false;
}

static bool note_ports(const json_t *metadata, const char *key, const char *kind) {
    const json_t *ports = json_object_get(metadata, key);
    for (size_t i = 0; i < json_array_size(ports); i++) {
        ilap_tensor port;
        bytes text = {0};
        if (!read_description(json_array_get(ports, i), true, &port))
            return fail(
                NULL,
                "in the server's metadata, %s %zu has no name, type or shape that inferlap can use",
                kind, i + 1);
        add_text(&text, "%" PRId32 " %" PRIu32, port.type, port.rank);
        for (size_t axis = 0; axis < port.rank; axis++)
            add_text(&text, " %" PRId64, port.shape[axis]);
        add_text(&text, " %s", port.name);
        host->note(kind, text.data);
        free(text.data);
    }
    return true;
}

static bool meet(call *c) {
    reply *r = &c->exchange.reply;
    if (!names_model() && !*setting("served_model"))
        return fail("End it in /v2/models/NAME, or give --served-model.",
                    "the address names no model");
    if (!note_server_and_tensors(c)) return false;
    /* A server may open its port before it has heard of its models. */
    do {
        if (!wait_for_model(c) || !look_at(c, path_of_model(""))) return false;
    } while ((r->status == NOT_FOUND || r->status == NOT_READY) && wait_for_start());
    json_t *metadata = parse_if_found(r);
    bool is_read =
        (json_is_object(metadata) || refuse_garbage(r, "a model's metadata") || fail_with(r)) &&
        note_ports(metadata, "inputs", "input") && note_ports(metadata, "outputs", "output");
    json_decref(metadata);
    return is_read;
}

static request *encode(const ilap_tensor *inputs, size_t count) {
    bool is_binary = setting_is("tensors", "binary"),
         is_written =
             count ||
             fail(
                 "Give them with --shape, --input or --inputs, or name the model's file beside it.",
                 "the server does not list the model's inputs");
    bytes body = {0}, binary = {0}, path = path_of_model("/infer");
    char header[64];
    add_text(&body, "{\"inputs\":[");
    for (size_t i = 0; is_written && i < count; i++) {
        if (i) add_text(&body, ",");
        is_written = write_input(&inputs[i], &body, is_binary ? &binary : NULL);
    }
    add_text(&body, "]%s}", is_binary ? ",\"parameters\":{\"binary_data_output\":true}" : "");
    snprintf(header, sizeof header, "Inference-Header-Content-Length: %zu", body.size);
    add_bytes(&body, binary.data, binary.size);
    request *made = is_written
                        ? make_request(path.data, body,
                                       is_binary ? "application/octet-stream" : "application/json",
                                       is_binary ? header : NULL)
                        : NULL;
    if (!made) free(body.data);
    free(binary.data);
    free(path.data);
    return made;
}

static bool differs_each_time(void) { return false; }

static size_t json_size_of(const reply *r) {
    return r->json_size && r->json_size < r->body.size ? r->json_size : r->body.size;
}

static bool read_reply(call *c) {
    reply *r = &c->exchange.reply;
    json_t *whole = glance_at_json(r, json_size_of(r), "outputs");
    const json_t *outputs = json_object_get(whole, "outputs");
    double promised = 0;
    for (size_t i = 0; i < json_array_size(outputs); i++)
        promised += json_number_value(json_object_get(
            json_object_get(json_array_get(outputs, i), "parameters"), "binary_data_size"));
    bool is_read = whole;
    json_decref(whole);
    return is_read &&
           (promised <= (double)(r->body.size - json_size_of(r)) ||
            refuse_reply(r, NULL, "the reply was cut short: it lacks some of its tensors' data"));
}

static bool report_outputs(call *latest, const ilap_tensor *inputs, size_t count) {
    reply *r = &latest->exchange.reply;
    (void)inputs, (void)count;
    json_t *whole = parse_json(r, json_size_of(r), "outputs");
    const json_t *outputs = json_object_get(whole, "outputs");
    const char *rest = text_of(&r->body) + json_size_of(r);
    size_t rest_size = r->body.size - json_size_of(r);
    bool is_read = whole;
    for (size_t i = 0; is_read && i < json_array_size(outputs); i++)
        is_read = report_output(json_array_get(outputs, i), &rest, &rest_size) ||
                  refuse_garbage(r, "tensors whose data fits their type and shape");
    json_decref(whole);
    return is_read || fail_with(r);
}

static void describe(void) { host->effective("tensors", setting("tensors")); }

const protocol kserve_protocol = {meet,       encode,         differs_each_time, NULL,
                                  read_reply, report_outputs, describe};
