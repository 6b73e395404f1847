/* Models, tensors and a worker's messages. */
#include "fuzz.h"

#include <string.h>

#include "core/tensor/convert.h"
#include "core/tensor/npy.h"
#include "core/tensor/npz.h"
#include "core/tensor/proto.h"
#include "formats/gguf.h"
#include "formats/identify.h"
#include "formats/onnx.h"
#include "formats/ort.h"
#include "inputs/guesses.h"
#include "inputs/prepare.h"
#include "measuring/runner/reply.h"

enum { MOST_BYTES = 1 << 18 };

static void use_tensor(ilap_arena *arena, ilap_tensor tensor, ilap_error *error) {
    REQUIRE(ilap_tensor_check_data(&tensor, error));
    if (tensor.size_bytes > MOST_BYTES) return;
    ilap_difference own = ilap_compare_tensors(&tensor, &tensor, (ilap_tolerance){0});
    REQUIRE(own.likeness == ILAP_MATCH);
    if (ilap_element_count(&tensor))
        ilap_format_value(arena, &tensor, ilap_element_count(&tensor) - 1);
    for (int32_t type = ILAP_FLOAT32; type <= ILAP_BFLOAT16; type++) {
        ilap_tensor converted = tensor;
        bool rounded;
        if (ilap_convert_tensor(arena, &converted, type, &rounded, error) && !rounded)
            REQUIRE(ilap_compare_tensors(&tensor, &converted, (ilap_tolerance){0}).likeness ==
                    ILAP_MATCH);
    }
}

static bool succeeds(bool outcome, const ilap_error *error) {
    REQUIRE(outcome || *error->message);
    return outcome;
}

void fuzz_proto(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    ilap_tensor tensor;
    if (succeeds(ilap_read_proto(arena, data, &tensor, error), error))
        use_tensor(arena, tensor, error);
}

void fuzz_npy(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    ilap_tensor tensor;
    if (succeeds(ilap_read_npy(arena, data, &tensor, error), error))
        use_tensor(arena, tensor, error);
}

void fuzz_npz(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    ilap_tensors tensors = {0};
    if (!succeeds(ilap_read_npz(arena, data, &tensors, error), error)) return;
    ILAP_EACH (tensor, &tensors) use_tensor(arena, *tensor, error);
}

void fuzz_gguf(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    ilap_model model = {.name = "m", .file.path = "m-00001-of-00002.gguf"};
    succeeds(ilap_identify("m", data, error), error);
    succeeds(ilap_gguf_format.read(arena, &model, data, error), error);
}

void fuzz_ort(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    ilap_model model = {.name = "m"};
    if (!succeeds(ilap_ort_format.read(arena, &model, data, error), error)) return;
    ILAP_EACH (port, &model.signature.inputs) ilap_format_port(arena, port);
}

/* On to the inputs that the graph gets, for two variants. */
static void read_and_feed(ilap_arena *arena, const ilap_file_format *format, ilap_bytes data,
                          ilap_error *error) {
    ilap_model model = {.name = "m", .format = format, .file.path = "m"};
    if (!succeeds(format->read(arena, &model, data, error), error)) return;
    ilap_model twin = model;
    /* So that they are matched as the files of two exporters are. */
    if (format != &ilap_onnx_format) twin.format = &ilap_onnx_format;
    ilap_variant variants[] = {{.name = "a", .model = &model}, {.name = "b", .model = &twin}};
    variants[0].backend.engine = variants[1].backend.engine = ilap_engine_for(model.format);
    ilap_plan plan = {.variants = {variants, 2, 0}, .machine.available_bytes = MOST_BYTES};
    ILAP_EACH (port, &model.signature.outputs) ilap_format_port(arena, port);
    ilap_feed *feeds = ilap_draft_feeds(arena, &plan, error);
    if (!succeeds(feeds && ilap_fill_feeds(arena, feeds, 2, error), error)) return;
    ilap_list_guesses(arena, feeds);
    ILAP_EACH (input, &feeds[1].inputs) {
        ilap_tensor sent = ilap_tensor_to_send(arena, input);
        REQUIRE(ilap_tensor_check_data(&sent, error));
    }
}

void fuzz_onnx(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    read_and_feed(arena, &ilap_onnx_format, data, error);
}

/* Of whatever format it is taken for. A JSON file is a folder's configuration. */
void fuzz_model(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    const ilap_file_format *format =
        ilap_identify(ilap_has_magic(data, 0, "{") ? "genai_config.json" : "m", data, error);
    if (succeeds(format, error) && format->read) read_and_feed(arena, format, data, error);
}

static void use_reply(ilap_arena *arena, const ilap_reply *reply, ilap_error *error) {
    ilap_block block = {0};
    ilap_parts parts = {0};
    ILAP_EACH (tensor, &reply->tensors) use_tensor(arena, *tensor, error);
    for (size_t i = 0; i < ILAP_MIN(reply->events.count, reply->numbers.count); i++) {
        ILAP_PUSH(arena, &block.samples_ns, reply->numbers.items[i]);
        ilap_add_parts(arena, &block, &parts, &reply->events.items[i], &reply->event_names);
    }
    ilap_finish_parts(arena, &block, &parts);
    ILAP_EACH (phase, &block.phases)
        REQUIRE(phase->id.name && phase->samples_ns.count == block.samples_ns.count);
}

/* The bytes arrive in pieces of every size. */
void fuzz_protocol(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    ilap_inbox inbox = {0};
    ilap_reply reply = {0};
    ilap_random random = {data.size};
    ilap_reply_state state = ILAP_REPLY_PENDING;
    while (data.size && state == ILAP_REPLY_PENDING) {
        size_t wanted, piece = 1 + ilap_random_below(&random, 64);
        void *room = ilap_inbox_room(&inbox, &wanted);
        REQUIRE(wanted);
        piece = ILAP_MIN(piece, ILAP_MIN(wanted, data.size));
        memcpy(room, data.data, piece);
        data = (ilap_bytes){data.data + piece, data.size - piece};
        state = ilap_inbox_fill(&inbox, piece, arena, &reply, error);
    }
    if (state == ILAP_REPLY_DONE) use_reply(arena, &reply, error);
    ilap_arena_free(&inbox.arena);
}
