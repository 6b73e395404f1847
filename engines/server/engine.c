/* A model behind a server, which speaks OpenAI's API or the Open Inference Protocol of KServe and
 * Triton. One adapter is the client for both. */
#include <stdlib.h>
#include <string.h>

#include "core/base/address.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "discovery/places.h"
#include "engines/server/settings.h"
#include "plan/command_settings.h"
#include "plan/language.h"

#define ADAPTER "server.so"
#define MODELS "/v2/models/"

static const char *name_openai(ilap_arena *arena, const char *address) {
    const char *path = ilap_path_of(arena, address);
    return ilap_ends_with(path, "/completions") || ilap_ends_with(path, "/embeddings") ||
                   ilap_ends_with(path, "/v1")
               ? ilap_host_of(arena, address)
               : NULL;
}

static const char *name_kserve(ilap_arena *arena, const char *address) {
    const char *path = ilap_path_of(arena, address), *models = strstr(path, MODELS);
    if (!models) return ilap_ends_with(path, "/v2") ? ilap_host_of(arena, address) : NULL;
    return ilap_strndup(arena, models + strlen(MODELS), strcspn(models + strlen(MODELS), "/"));
}

static const ilap_file_format openai_address = {
    .name = "an address of OpenAI's API",
    .name_address = name_openai,
    .address_ending = "/v1/chat/completions, /v1/completions or /v1/embeddings"};
static const ilap_file_format kserve_address = {.name = "an address of the Open Inference Protocol",
                                                .name_address = name_kserve,
                                                .address_ending = MODELS "NAME"};

static const char *find_client(ilap_arena *arena, const char *where, ilap_error *error) {
    (void)where;
    return ilap_own_file(arena, ADAPTER, error);
}

static bool list_tests(ilap_arena *arena, const ilap_model *model, ilap_assignments *settings,
                       ilap_tests *tests, ilap_error *error) {
    const ilap_assignment *asked = ilap_lookup(settings, &ilap_n_gen_setting);
    const char *path = ilap_path_of(arena, model->name);
    bool embeds = ilap_ends_with(path, "/embeddings"),
         /* A chat's answer depends on the server's template. */
        completes =
            ilap_ends_with(path, "/completions") && !ilap_ends_with(path, "/chat/completions");
    if (!ilap_is_on(settings, &ilap_joined_setting))
        return ILAP_FAIL(error, "a server reads a prompt and generates in one request, so it "
                                "cannot go with --no-joined");
    if (embeds && asked->source >= ILAP_FROM_FLAG && asked->number > 0)
        return ILAP_FAIL(error, "%s: an endpoint for embeddings generates no tokens",
                         asked->origin);
    if ((embeds && !ilap_set_default(arena, settings, &ilap_n_gen_setting, "0", error)) ||
        !ilap_list_language_tests(arena, model, settings, tests, error))
        return false;
    ILAP_EACH (test, tests) {
        test->answer = embeds ? "embedding" : completes ? "text" : NULL;
        if (ilap_number_of(&test->settings, &ilap_n_prompt_setting, 1) > 0 &&
            (embeds || ilap_is_on(&test->settings, &ilap_n_gen_setting)))
            continue;
        ilap_error_set(error, "a request to %s needs a prompt%s", model->name,
                       embeds ? "" : ", and makes at least one token");
        return ILAP_HINT(error, "%s",
                         embeds ? "Give -p above 0." : "To time the prompt alone, give -n 1.");
    }
    return true;
}

static void start_worker(ilap_arena *arena, const ilap_variant *variant, ilap_command *command,
                         ilap_strings *pairs) {
    (void)command;
    /* On Windows, libcurl and Jansson lie beside the program. */
    ILAP_PUSH(arena, pairs, ilap_format(arena, "runtime=%s/.", ilap_own_folder(arena)));
    ILAP_PUSH(arena, pairs, ilap_format(arena, "protocol=%s", variant->backend.engine->name));
    ILAP_PUSH(arena, pairs, ilap_format(arena, "address=%s", variant->model->address));
    ILAP_PUSH(arena, pairs, ilap_format(arena, "shown_address=%s", variant->model->name));
    ILAP_PUSH(arena, pairs,
              ilap_format(arena, "timeout_ms=%.0f",
                          ilap_number_of(&variant->settings, &ilap_timeout_setting, 0) / ILAP_MS));
    ILAP_PUSH(arena, pairs,
              ilap_format(arena, "wait_ms=%.0f",
                          ilap_number_of(&variant->settings, &ilap_wait_setting, 0) / ILAP_MS));
}

/* "TYPE RANK SIZE... NAME", where a free size is negative. */
static ilap_port read_port(const char *text) {
    char *rest;
    ilap_port port = {.type = (int32_t)strtol(text, &rest, 10), .has_shape = true};
    size_t rank = strtoul(rest, &rest, 10);
    for (; port.rank < ILAP_MIN(rank, ILAP_MAX_RANK); port.rank++)
        port.dims[port.rank].size = strtoll(rest, &rest, 10);
    port.name = rest + (*rest == ' ');
    return port;
}

static bool read_notes(ilap_arena *arena, const ilap_strings *notes, ilap_model *model,
                       ilap_error *error) {
    ilap_signature *signature = &model->signature;
    ILAP_EACH (note, notes) {
        bool is_input = ilap_starts_with(*note, "input=");
        if (!is_input && !ilap_starts_with(*note, "output=")) {
            ILAP_PUSH(arena, &model->for_adapter, *note);
            continue;
        }
        ilap_ports *ports = is_input ? &signature->inputs : &signature->outputs;
        ilap_port port = read_port(ilap_pair_value(*note));
        if (!ilap_check_port_count(ports->count + 1, error))
            return ILAP_CONTEXT(error, "its model");
        if (ilap_find_port(ports, port.name))
            return ILAP_FAIL(error, "the server lists '%s' twice", port.name);
        ILAP_PUSH(arena, ports, port);
    }
    /* A server that lists no inputs takes those that the user gives, as a target does. */
    signature->is_declared = signature->inputs.count;
    return true;
}

#define CLIENT                                                                                     \
    .find = find_client, .adapter = ADAPTER, .start_worker = start_worker,                         \
    .read_notes = read_notes, .own_flags = "A server chooses its own device and types.",           \
    .how_to_add_phases = "A server's own phases cannot be seen."

const ilap_engine ilap_server_of_openai = {.name = "openai",
                                           .formats = {&openai_address},
                                           .settings = &ilap_server_settings,
                                           .traits = ILAP_IS_REMOTE | ILAP_TAKES_PROMPTS |
                                                     ILAP_PROMPTS_ARE_TEXT | ILAP_TAKES_REQUESTS,
                                           .list_tests = list_tests,
                                           .check_plan = ilap_check_server_settings,
                                           CLIENT};

const ilap_engine ilap_server_of_kserve = {.name = "kserve",
                                           .formats = {&kserve_address},
                                           .traits = ILAP_IS_REMOTE | ILAP_TAKES_TENSORS |
                                                     ILAP_TAKES_REQUESTS,
                                           CLIENT};
