#include "support.h"

#include <jansson.h>
#include <stdlib.h>

#include "core/base/random.h"
#include "core/base/suggest.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/base/words.h"
#include "native.h"

TEST(lists_keep_their_items_while_others_grow) {
    ILAP_LIST(size_t) lists[3] = {0};
    for (size_t i = 0; i < 3000; i++) ILAP_PUSH(arena, &lists[i % 3], i);
    for (size_t i = 0; i < 3000; i++) assert_int_equal(lists[i % 3].items[i / 3], i);
    assert_null(ilap_try_alloc(arena, SIZE_MAX / 2, 4));
}

TEST(units_are_read_as_people_type_them) {
    static const struct {
        bool (*parse)(const char *, double *, ilap_error *);
        const char *text;
        double value; /* NAN where it must be refused */
    } cases[] = {
        {ilap_parse_duration, "250ms", 250e6},  {ilap_parse_duration, " 1.5 s ", 1.5e9},
        {ilap_parse_duration, "2", 2e9},        {ilap_parse_duration, "2MIN", 120e9},
        {ilap_parse_duration, "3µs", 3e3},      {ilap_parse_duration, "1,5s", NAN},
        {ilap_parse_duration, "inf", NAN},      {ilap_parse_duration, "nan", NAN},
        {ilap_parse_duration, "", NAN},         {ilap_parse_duration, "5 parsecs", NAN},
        {ilap_parse_duration, "1e308h", NAN},   {ilap_parse_percent, "5%", 5},
        {ilap_parse_percent, "0.5", 0.5},       {ilap_parse_percent, "%", NAN},
        {ilap_parse_size, "192MiB", 192 << 20}, {ilap_parse_size, "1.5GB", 1.5e9},
        {ilap_parse_size, "0x1B", NAN},
    };
    for (size_t i = 0; i < ILAP_COUNT(cases); i++) {
        double value;
        bool parsed = cases[i].parse(cases[i].text, &value, error);
        assert_int_equal(parsed, !isnan(cases[i].value));
        if (parsed) ASSERT_NEAR(value, cases[i].value, 0);
        if (!parsed) ASSERT_MENTIONS(error->message, cases[i].text);
    }
}

TEST(a_shown_duration_reads_back_to_three_figures) {
    ilap_random random = {1};
    for (int i = 0; i < 2000; i++) {
        double ns = 100 * pow(10, 10 * ilap_random_unit(&random)), back;
        assert_true(ilap_parse_duration(ilap_format_duration(arena, ns), &back, error));
        ASSERT_NEAR(back / ns, 1, 0.0051);
    }
    assert_string_equal(ilap_format_duration(arena, 999.7e3), "1.00 ms");
}

TEST(words_split_as_in_a_shell) {
    static const char *const cases[][2] = {
        {"a  'b c' \"d $V\" e", "a|b c|d x y|e"},
        {"~/m --env K=~/lib a~ '~'", "/home/u/m|--env|K=/home/u/lib|a~|~"},
        {"${V}z '$V' \\$V $ $(date) `id`", "x yz|$V|$V|$|$(date)|`id`"},
        {"a \\\n b ''", "a|b|"}};
    setenv("V", "x y", 1);
    setenv(ILAP_HOME_VARIABLE, "/home/u", 1);
    for (size_t i = 0; i < ILAP_COUNT(cases); i++) {
        ilap_strings words = {0};
        assert_true(ilap_split_words(arena, cases[i][0], &words, error));
        assert_string_equal(ilap_join(arena, &words, "|"), cases[i][1]);
    }
    assert_false(ilap_split_words(arena, "a 'b", &(ilap_strings){0}, error));
    assert_false(ilap_split_words(arena, "$ILAP_NOT_SET/lib", &(ilap_strings){0}, error));
    ASSERT_MENTIONS(error->message, "$ILAP_NOT_SET is not set");
}

TEST(any_quoted_word_reads_back) {
    ilap_random random = {2};
    for (int i = 0; i < 3000; i++) {
        const char *word = random_text(arena, &random, i % 2 ? NULL : "a ~$'\"\\={}\n");
        ilap_strings words = {0};
        assert_true(ilap_split_words(arena, ilap_quote_word(arena, word), &words, error));
        assert_int_equal(words.count, 1);
        assert_string_equal(ilap_join(arena, &words, "|"), word);
    }
}

TEST(any_bytes_become_valid_text_with_no_controls) {
    ilap_random random = {3};
    for (int i = 0; i < 3000; i++) {
        const char *printable = ilap_printable(arena, random_text(arena, &random, NULL));
        json_t *checked = json_string(printable);
        assert_non_null(checked);
        json_decref(checked);
        for (const char *at = printable; *at; at++) assert_true((unsigned char)*at >= ' ');
    }
    assert_string_equal(ilap_printable(arena, "é\033[2J\xC2\x9B"), "é\\x1b[2J\\x9b");
    assert_int_equal(ilap_text_width("é模型"), 5);
}

TEST(suggestions_are_near_or_absent) {
    ilap_strings names = ilap_split(arena, "threads,time,timeout,sequence_length,batch_size", ',');
    assert_string_equal(ilap_suggest("thraeds", &names), "threads");
    assert_string_equal(ilap_suggest("timout", &names), "timeout");
    assert_string_equal(ilap_suggest("seq_len", &names), "sequence_length");
    assert_string_equal(ilap_suggest("batch", &names), "batch_size");
    assert_null(ilap_suggest("colour", &names));
}

TEST(every_order_is_equally_likely) {
    ilap_random random = {4};
    size_t counts[27] = {0}, order[3];
    for (int i = 0; i < 60000; i++) {
        ilap_random_order(&random, order, 3);
        counts[order[0] * 9 + order[1] * 3 + order[2]]++;
    }
    static const size_t permutations[] = {5, 7, 11, 15, 19, 21};
    for (size_t i = 0; i < ILAP_COUNT(permutations); i++)
        assert_in_range(counts[permutations[i]], 9600, 10400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_keep_their_items_while_others_grow),
        cmocka_unit_test(units_are_read_as_people_type_them),
        cmocka_unit_test(a_shown_duration_reads_back_to_three_figures),
        cmocka_unit_test(words_split_as_in_a_shell),
        cmocka_unit_test(any_quoted_word_reads_back),
        cmocka_unit_test(any_bytes_become_valid_text_with_no_controls),
        cmocka_unit_test(suggestions_are_near_or_absent),
        cmocka_unit_test(every_order_is_equally_likely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
