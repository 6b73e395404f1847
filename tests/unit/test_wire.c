/* The formats that we write: messages to a worker, and JSON. */
#include "support.h"

#include <jansson.h>

#include "core/base/random.h"
#include "core/base/text.h"
#include "measuring/protocol/protocol.h"
#include "measuring/runner/log.h"
#include "result/fields.h"
#include "result/json.h"

TEST(tidying_mends_text_and_takes_no_memory_the_second_time) {
    ilap_result *result = ilap_new_result(arena, "suite");
    result->command = "inferlap suite";
    result->name = "caf\xE9";
    ilap_tidy_result(result);
    assert_string_equal(result->name, "caf\xEF\xBF\xBD");
    size_t bytes = arena->bytes;
    ilap_tidy_result(result);
    assert_int_equal(arena->bytes, bytes);
}

TEST(a_message_reads_back_and_no_part_of_one_does) {
    int32_t values[] = {1, -2, 3, -4, 5, -6};
    ilap_tensor tensor = {"x", ILAP_INT32, 2, {2, 3}, values, sizeof values};
    ilap_buffer message = {.arena = arena};
    ilap_begin_message(&message, ILAP_MSG_BIND);
    ilap_put_string(&message, "text");
    ilap_put_tensor_without_data(&message, &tensor);
    ilap_buffer_add(&message, values, sizeof values);
    ilap_message_header header;
    memcpy(&header, message.data, sizeof header);
    assert_true(ilap_header_is_sound(&header));
    assert_int_equal(sizeof header + header.size, message.size);

    for (size_t size = 0; size <= header.size; size++) {
        ilap_message_reader reader = {
            .rest = {(uint8_t *)ilap_strndup(arena, message.data + sizeof header, size), size}};
        const char *text = ilap_take_string(arena, &reader);
        ilap_tensor back = ilap_take_tensor(arena, &reader);
        assert_int_equal(reader.broken, size < header.size);
        if (reader.broken) continue;
        assert_string_equal(text, "text");
        assert_memory_equal(back.shape, tensor.shape, sizeof back.shape);
        assert_memory_equal(back.data, values, sizeof values);
        assert_int_equal((size - back.size_bytes) % ILAP_DATA_ALIGNMENT, 0);
    }
}

static json_t *random_json(ilap_arena *arena, ilap_random *random, int depth) {
    uint64_t kind = ilap_random_below(random, depth < 4 ? 5 : 3);
    if (kind == 0) return ilap_json_text(random_text(arena, random, NULL));
    if (kind == 1)
        return ilap_json_number(random_normal(random) * pow(10, 10 * random_normal(random)));
    if (kind == 2) return json_integer((json_int_t)ilap_random_next(random));
    json_t *container = kind == 3 ? json_array() : json_object();
    for (uint64_t count = ilap_random_below(random, 6); count-- > 0;) {
        json_t *member = random_json(arena, random, depth + 1);
        if (kind == 3) json_array_append_new(container, member);
        if (kind == 4) ilap_json_set(container, random_text(arena, random, NULL), member);
    }
    return container;
}

TEST(any_json_reads_back_exactly) {
    ilap_random random = {1};
    for (int i = 0; i < 1000; i++) {
        json_t *value = random_json(arena, &random, 0);
        ilap_buffer text = {.arena = arena};
        ilap_lay_out_json(&text, value);
        json_t *back = json_loads(text.data, JSON_DECODE_ANY, NULL);
        assert_true(json_equal(value, back));
        json_decref(value);
        json_decref(back);
    }
}

TEST(a_log_keeps_its_end_however_it_arrives) {
    ilap_buffer text = {.arena = arena};
    for (int line = 0; line < 5000; line++)
        ilap_buffer_printf(&text, "\033[1;31m%d\033[m\r\n\n", line);
    ilap_random random = {2};
    for (int trial = 0; trial < 20; trial++) {
        ilap_log_tail tail = {0};
        for (size_t at = 0, size; at < text.size; at += size) {
            size = ilap_random_below(&random, trial % 2 ? 50 : 20000);
            size = ILAP_MIN(size, text.size - at);
            ilap_log_add(&tail, text.data + at, size);
        }
        ilap_strings lines = ilap_log_lines(arena, &tail);
        assert_string_equal(ilap_join(arena, &lines, " "),
                            "4992 4993 4994 4995 4996 4997 4998 4999");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_reads_back_and_no_part_of_one_does),
        cmocka_unit_test(any_json_reads_back_exactly),
        cmocka_unit_test(tidying_mends_text_and_takes_no_memory_the_second_time),
        cmocka_unit_test(a_log_keeps_its_end_however_it_arrives)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
