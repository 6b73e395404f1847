/* What users type and save. */
#include "fuzz.h"

#include <jansson.h>
#include <string.h>

#include "core/base/calendar.h"
#include "core/base/text.h"
#include "core/base/words.h"
#include "core/stats/steps.h"
#include "history/history.h"
#include "measures/diff.h"
#include "measures/revisit.h"
#include "plan/layers.h"
#include "plan/ranges.h"
#include "plan/variant_settings.h"
#include "render/html/html.h"
#include "render/text/bmf.h"
#include "render/text/csv.h"
#include "render/text/markdown.h"
#include "render/text/problems.h"
#include "render/text/trace.h"
#include "render/text/view.h"
#include "requests/feeds.h"
#include "requests/traffic.h"
#include "result/fields.h"
#include "result/load.h"
#include "result/write.h"
#include "suite/file.h"

static void parse_word(ilap_arena *arena, const char *word, ilap_error *error) {
    double number;
    ilap_strings back = {0};
    ilap_literal literal;
    REQUIRE(ilap_split_words(arena, ilap_quote_word(arena, word), &back, error));
    REQUIRE(back.count == 1 && ilap_equal(back.items[0], word));
    if (ilap_parse_duration(word, &number, error)) REQUIRE(*ilap_format_duration(arena, number));
    if (ilap_parse_size(word, &number, error)) REQUIRE(*ilap_format_size(arena, number));
    if (ilap_parse_percent(word, &number, error)) REQUIRE(isfinite(number));
    ilap_parse_shape(arena, word, &(ilap_tensor){0}, error);
    ilap_cpuset_parse(word, &(ilap_cpuset){0}, error);
    ilap_expand_durations(arena, word, &(ilap_numbers){0}, error);
    ilap_expand_value(arena, word, error);
    if (!ilap_parse_literal(arena, word, &literal)) return;
    for (int32_t type = ILAP_FLOAT32; type <= ILAP_BFLOAT16; type++) {
        ilap_tensor tensor = {"x", type, 1, {3}};
        if (type != ILAP_STRING && ilap_tensor_allocate(arena, &tensor, error))
            ilap_fill_literal(&tensor, &literal, (ilap_random){1}, error);
    }
}

/* A command line, one argument to a line. */
void fuzz_strings(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    const char *text = ilap_strndup(arena, (const char *)data.data, data.size);
    ilap_strings words = ilap_split(arena, text, '\n');
    ilap_arguments arguments;
    ILAP_EACH (word, &words) parse_word(arena, *word, error);
    /* A profile is read from a path, which must not be just any. */
    if (strstr(text, "profile")) return;
    *error->message = '\0';
    REQUIRE(ilap_parse_arguments(arena, &words, &arguments, error) || *error->message);
}

static void write_file(const char *path, ilap_bytes data) {
    FILE *file = fopen(path, "we");
    REQUIRE(file && fwrite(data.data, 1, data.size, file) == data.size && fclose(file) == 0);
}

/* The same text as a suite and as a profile. */
void fuzz_suite(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    ilap_assignments none = {0}, settings;
    ilap_assignment profile = {&ilap_device_profile_setting, ILAP_FROM_FLAG, .origin = "p",
                               .text = "s.yaml"};
    ilap_suite suite;
    write_file("s.yaml", data);
    REQUIRE(ilap_read_suite(arena, "s.yaml", &none, &suite, error) ||
            strstr(error->message, "s.yaml"));
    REQUIRE(ilap_layer_settings(arena, &none, &profile, &settings, error) || *error->message);
}

/* The first byte chooses the kind of file and the batch. Every call is made, for a model of numbers
 * and for a target. */
void fuzz_requests(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    static const char *const names[] = {"r.txt", "r.jsonl", "r.json", "r.csv"};
    if (!data.size) return;
    const char *name = names[data.data[0] % ILAP_COUNT(names)];
    write_file(name, (ilap_bytes){data.data + 1, data.size - 1});
    ilap_port ports[] = {
        {"x", .type = ILAP_FLOAT32, .has_shape = true, .rank = 2, .dims = {{-1}, {-1}}},
        {"mask", .type = ILAP_INT64, .has_shape = true, .rank = 2, .dims = {{-1}, {-1}}}};
    ilap_model models[] = {{"m", .file.path = "m", .signature = {true, {ports, ILAP_COUNT(ports)}}},
                           {"t", .file.path = "t"}};
    const ilap_engine engine = {.traits = ILAP_TAKES_TENSORS | ILAP_TAKES_REQUESTS};
    for (size_t i = 0; i < ILAP_COUNT(models); i++) {
        ilap_variant variant = {"v", .model = &models[i], .backend.engine = &engine,
                                .traits = engine.traits};
        ilap_plan plan = {.variants = {&variant, 1}, .machine.available_bytes = 1 << 20};
        REQUIRE(ilap_assign(arena, &variant.settings, &ilap_requests_setting, ILAP_FROM_FLAG, "",
                            name, error));
        REQUIRE(ilap_assign(arena, &variant.settings, &ilap_batch_setting, ILAP_FROM_FLAG, "",
                            data.data[0] & 4 ? "3" : "1", error));
        REQUIRE(ilap_make_folders(arena, "spools", 0700));
        const ilap_feed *feed = ilap_make_feeds(arena, &plan, "spools", NULL, error);
        REQUIRE(feed || *error->message);
        for (size_t call = 0; feed && call < ilap_count_calls(feed->traffic); call++) {
            const ilap_tensors *inputs = ilap_inputs_of_call(arena, feed->traffic, call, error);
            REQUIRE(inputs && inputs->count == feed->inputs.count);
            ILAP_EACH (input, inputs) REQUIRE(ilap_tensor_check_data(input, error));
        }
        ilap_remove_tree("spools");
    }
}

static bool can_be_shown(const ilap_result *result) {
    ILAP_EACH (job, &result->jobs)
        if (job->result && !job->result->kind) return false;
    return result->kind;
}

static void show(ilap_arena *arena, const ilap_result *result) {
    ilap_page page = {.text.arena = arena},
              detailed = {.text.arena = arena, .verbose = true, .columns = 1};
    ilap_buffer text = {.arena = arena}, html = text, trace = text;
    ilap_report_terminal(&page, result);
    ilap_report_terminal(&detailed, result);
    ilap_report_problems(&page, result);
    REQUIRE(!strchr(ilap_buffer_text(&page.text), '\033'));
    ilap_strings lines = ilap_split(arena, ilap_buffer_text(&page.text), '\n');
    /* A path is never broken, and neither is a line of code with no space outside its quotes. */
    ILAP_EACH (line, &lines)
        REQUIRE(ilap_text_width(*line) <= ILAP_USUAL_COLUMNS || strpbrk(*line, "/\\") ||
                result->tune.profile.count);
    ilap_report_markdown(&text, result);
    ilap_report_bmf(&text, result);
    ilap_report_csv(&text, result);
    ilap_report_json(&text, result);
    ilap_report_html(&html, result);
    REQUIRE(!strstr(ilap_buffer_text(&html), "<script"));
    if (!result->variants.items) return;
    ilap_report_trace(&trace, result);
    json_t *parsed = json_loads(ilap_buffer_text(&trace), JSON_DECODE_INT_AS_REAL, NULL);
    REQUIRE(parsed);
    json_decref(parsed);
}

static void follow_over_time(ilap_arena *arena, const ilap_asked *limits, ilap_error *error) {
    const char *path = "r.json";
    ilap_asked asked = *limits;
    asked.limits.count--; /* the one on the output */
    ilap_result *history = ilap_begin_result(arena, "history", "inferlap history", NULL);
    if (!ilap_make_history(history, &(ilap_strings){&path, 1, 0}, &asked, &(ilap_strings){0},
                           error))
        return;
    ilap_tidy_result(history);
    show(arena, history);
}

/* Skipping the samples must refuse nothing that is whole, and change no figure. */
static void check_skimming(ilap_arena *arena, const ilap_result *whole) {
    const ilap_result *part =
        ilap_load_part(arena, "r.json", ILAP_FIGURES_ALONE, &(bool){false}, &(ilap_error){0});
    if (!whole) return;
    REQUIRE(part && part->variants.count == whole->variants.count);
    for (size_t i = 0; i < part->variants.count; i++)
        REQUIRE(!ilap_variant_is_ok(&whole->variants.items[i]) ||
                part->variants.items[i].latency_ns.median.value ==
                    whole->variants.items[i].latency_ns.median.value);
}

/* A time, and then the logarithms of a series as signed bytes. */
void fuzz_history(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    const char *text = ilap_strndup(arena, (const char *)data.data, data.size);
    double seconds, again, *values = ILAP_NEW(arena, double, data.size);
    (void)error;
    if (ilap_parse_moment(text, &seconds) &&
        ilap_parse_moment(ilap_format_moment(arena, seconds), &again))
        REQUIRE(again == floor(seconds));
    if (!data.size) return;
    for (size_t i = 0; i < data.size; i++) values[i] = (data.data[i] - 128) / 100.0;
    ilap_steps found = ilap_find_steps(arena, values, data.size, (ilap_step_rules){0.01, 0.02});
    size_t last = 0;
    ILAP_EACH (step, &found.steps) {
        REQUIRE(step->index >= last + ILAP_SHORTEST_LEVEL &&
                step->index + ILAP_SHORTEST_LEVEL <= data.size);
        REQUIRE(step->earliest > 0 && step->earliest <= step->index && step->index <= step->latest);
        REQUIRE(step->latest < data.size && fabs(step->size.value) > 0.02 &&
                ilap_has_interval(step->size));
        last = step->index;
    }
}

/* Whatever loads must give every report, a gate, a history, and a diff with itself. */
void fuzz_result(ilap_arena *arena, ilap_bytes data, ilap_error *error) {
    write_file("r.json", data);
    ilap_result *result = ilap_load_result(arena, "r.json", error);
    REQUIRE(result || strstr(error->message, "r.json"));
    check_skimming(arena, result);
    if (!result) return;
    ilap_result *diff = ilap_begin_result(arena, "diff", "inferlap diff", NULL);
    diff->old.path = "old";
    diff->new.path = "new";
    ilap_assignments settings = {0};
    static const char *const limits[] = {"median=+5%", "p90=1ms", "memory=+5%", "output=match"};
    for (size_t i = 0; i < ILAP_COUNT(limits); i++)
        REQUIRE(ilap_assign(arena, &settings, &ilap_limit_setting, ILAP_FROM_FLAG, "", limits[i],
                            error));
    ilap_asked asked = ilap_read_asked(arena, &settings);
    asked.fail_slower_percent = 5;
    if (ilap_compare_results(diff, result, result, &asked, error)) {
        ilap_tidy_result(diff);
        show(arena, diff);
    }
    follow_over_time(arena, &asked, error);
    if (data.size % 2 && !result->jobs.items) ilap_revisit(result, &asked);
    if (can_be_shown(result)) show(arena, result);
}
