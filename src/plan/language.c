#include "plan/language.h"

#include <inttypes.h>
#include <stdlib.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "plan/variant_settings.h"

enum { MOST_TOKENS = 1 << 24, MOST_TESTS = 1000, JOINED_PROMPT = 128, JOINED_GENERATION = 32 };

#define LANGUAGE .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, .engine_traits = ILAP_TAKES_PROMPTS

const ilap_setting ilap_n_prompt_setting =
    ILAP_SETTING("n_prompt", "N", "tokens in a prompt test; 0 for none", .alias = "p",
                 .default_text = "512", ILAP_COUNT_FROM(0), LANGUAGE);
const ilap_setting ilap_n_gen_setting =
    ILAP_SETTING("n_gen", "N", "tokens in a generation test; 0 for none", .alias = "n",
                 .default_text = "128", ILAP_COUNT_FROM(0), LANGUAGE);
const ilap_setting ilap_pg_setting =
    ILAP_SETTING("pg", "P,N", "a test of a prompt and then generation", .alias = "pg",
                 .traits = ILAP_PER_VARIANT | ILAP_REPEATS, .engine_traits = ILAP_TAKES_PROMPTS);
const ilap_setting ilap_n_depth_setting =
    ILAP_SETTING("n_depth", "N", "tokens already in the cache", .alias = "d", .default_text = "0",
                 ILAP_COUNT_FROM(0), LANGUAGE, .not_for_traits = ILAP_IS_REMOTE);
const ilap_setting ilap_ctx_size_setting =
    ILAP_SETTING("ctx_size", "N", "the context's size (default: just enough for the test)",
                 .alias = "c", ILAP_COUNT_FROM(1), LANGUAGE, .not_for_traits = ILAP_IS_REMOTE);

const ilap_setting ilap_joined_setting =
    ILAP_SETTING("joined", NULL,
                 "make one test of -p and -n, which are then 128 and 32 by default (default: in "
                 "throughput, and beside a server)",
                 .type = ILAP_VALUE_BOOL, .traits = ILAP_PER_VARIANT | ILAP_UNRECORDED,
                 .engine_traits = ILAP_TAKES_PROMPTS);

static const ilap_setting *const setting_list[] = {&ilap_n_prompt_setting,
                                                   &ilap_n_gen_setting,
                                                   &ilap_pg_setting,
                                                   &ilap_joined_setting,
                                                   &ilap_n_depth_setting,
                                                   &ilap_ctx_size_setting,
                                                   NULL};
const ilap_setting_group ilap_language_settings = {"Language models", ILAP_SECTION_INPUTS,
                                                   setting_list};

typedef struct {
    int64_t prompt, generated;
    ilap_source prompt_source, generated_source;
} shape;
typedef ILAP_LIST(shape) shapes;

static ilap_assignment take_out(ilap_assignments *settings, const ilap_setting *setting) {
    ilap_assignment taken = {0};
    size_t kept = 0;
    ILAP_EACH (given, settings)
        *(given->setting == setting ? &taken : &settings->items[kept++]) = *given;
    settings->count = kept;
    return taken;
}

/* The usual defaults would make a request of several seconds on a CPU, and so too few of them. */
static int64_t joined_length(const ilap_assignment *given, const char *text,
                             int64_t longest_default) {
    int64_t length = strtoll(text, NULL, 10);
    return given->source == ILAP_FROM_DEFAULT ? ILAP_MIN(length, longest_default) : length;
}

static bool list_shapes(ilap_arena *arena, ilap_assignments *settings, shapes *list,
                        ilap_error *error) {
    ilap_assignment prompts = take_out(settings, &ilap_n_prompt_setting),
                    generations = take_out(settings, &ilap_n_gen_setting),
                    pairs = take_out(settings, &ilap_pg_setting);
    if (!ilap_is_on(settings, &ilap_joined_setting)) {
        ILAP_EACH (text, &prompts.sweep)
            ILAP_PUSH(arena, list,
                      {strtoll(*text, NULL, 10), 0, prompts.source, generations.source});
        ILAP_EACH (text, &generations.sweep)
            ILAP_PUSH(arena, list,
                      {0, strtoll(*text, NULL, 10), prompts.source, generations.source});
    } else if (!pairs.sweep.count || prompts.source != ILAP_FROM_DEFAULT ||
               generations.source != ILAP_FROM_DEFAULT) {
        ILAP_EACH (prompt, &prompts.sweep)
            ILAP_EACH (generation, &generations.sweep)
                ILAP_PUSH(arena, list,
                          {joined_length(&prompts, *prompt, JOINED_PROMPT),
                           joined_length(&generations, *generation, JOINED_GENERATION),
                           prompts.source, generations.source});
    }
    ILAP_EACH (text, &pairs.sweep) {
        ilap_strings two = ilap_split(arena, *text, ',');
        shape both = {.prompt_source = pairs.source, .generated_source = pairs.source};
        if (two.count != 2 || !ilap_parse_integer(two.items[0], &both.prompt, error) ||
            !ilap_parse_integer(two.items[1], &both.generated, error) ||
            ILAP_MIN(both.prompt, both.generated) < 0 ||
            ILAP_MAX(both.prompt, both.generated) > MOST_TOKENS)
            return ILAP_FAIL(
                error,
                "-pg takes a prompt's length and a count of tokens, such as 512,128, not '%s'",
                *text);
        ILAP_PUSH(arena, list, both);
    }
    return true;
}

double ilap_longest_prompt(const ilap_assignments *settings) {
    ilap_arena arena = {0};
    ilap_assignments copy = {0};
    ilap_error ignored;
    shapes list = {0};
    int64_t longest = 0;
    ILAP_EACH (given, settings) ILAP_PUSH(&arena, &copy, *given);
    list_shapes(&arena, &copy, &list, &ignored);
    ILAP_EACH (s, &list) longest = ILAP_MAX(longest, s->prompt);
    ilap_arena_free(&arena);
    return (double)longest;
}

static bool check_fit(const ilap_model *model, const ilap_assignments *settings, const char *test,
                      int64_t tokens, ilap_error *error) {
    const ilap_assignment *context = ilap_lookup(settings, &ilap_ctx_size_setting);
    if (context && context->source != ILAP_FROM_DEFAULT)
        ILAP_EACH (text, &context->sweep)
            if (strtoll(*text, NULL, 10) < tokens)
                return ILAP_FAIL(error, "%s needs a context of %" PRId64 " tokens, and %s is %s",
                                 test, tokens, context->origin, *text);
    if (!model->signature.positions || (uint64_t)tokens <= model->signature.positions) return true;
    return ILAP_FAIL(error, "%s needs %" PRId64 " positions, and %s has only %" PRIu64, test,
                     tokens, model->name, model->signature.positions);
}

static bool set(ilap_arena *arena, ilap_test *test, const ilap_setting *setting, ilap_source source,
                int64_t value, ilap_error *error) {
    return ilap_assign(arena, &test->settings, setting, source, ilap_flag_of(arena, setting),
                       ilap_format(arena, "%" PRId64, value), error);
}

const char *ilap_name_test(ilap_arena *arena, int64_t prompt, int64_t generated, int64_t depth) {
    ilap_buffer name = {.arena = arena};
    if (prompt) ilap_buffer_printf(&name, "pp%" PRId64, prompt);
    if (generated) ilap_buffer_printf(&name, "%stg%" PRId64, prompt ? "+" : "", generated);
    if (depth) ilap_buffer_printf(&name, " @ d%" PRId64, depth);
    return ilap_buffer_text(&name);
}

/* Each request is a prompt, and -n adds generation after it. */
static bool list_request_tests(ilap_arena *arena, ilap_assignments *settings,
                               const ilap_assignment *depths, ilap_tests *tests,
                               ilap_error *error) {
    if (!ilap_is_on(settings, &ilap_joined_setting) &&
        !ilap_set_default(arena, settings, &ilap_n_gen_setting, "0", error))
        return false;
    ilap_assignment prompts = take_out(settings, &ilap_n_prompt_setting),
                    generations = take_out(settings, &ilap_n_gen_setting),
                    pairs = take_out(settings, &ilap_pg_setting);
    if (prompts.source >= ILAP_FROM_FLAG || pairs.source >= ILAP_FROM_FLAG) {
        ilap_error_set(error, "-p and -pg invent a prompt, so they cannot go with --requests");
        return ILAP_HINT(error, "-n sets how many tokens are generated after each request.");
    }
    ILAP_EACH (depth_text, &depths->sweep)
        ILAP_EACH (text, &generations.sweep) {
            int64_t depth = strtoll(*depth_text, NULL, 10),
                    generated = joined_length(&generations, *text, JOINED_GENERATION);
            ilap_test test = {ilap_format(arena, "prompts%s%s", generated ? "+" : "",
                                          ilap_name_test(arena, 0, generated, depth)),
                              (size_t)generated};
            if (!set(arena, &test, &ilap_n_gen_setting, generations.source, generated, error) ||
                !set(arena, &test, &ilap_n_depth_setting, depths->source, depth, error))
                return false;
            if (tests->count < MOST_TESTS) ILAP_PUSH(arena, tests, test);
        }
    return true;
}

bool ilap_list_language_tests(ilap_arena *arena, const ilap_model *model,
                              ilap_assignments *settings, ilap_tests *tests, ilap_error *error) {
    ilap_assignment depths = take_out(settings, &ilap_n_depth_setting);
    shapes list = {0};
    /* An engine that takes no depth has none. */
    if (!depths.setting) ilap_set_text(arena, &depths, "0");
    if (ilap_lookup(settings, &ilap_requests_setting))
        return list_request_tests(arena, settings, &depths, tests, error);
    if (!list_shapes(arena, settings, &list, error)) return false;
    ILAP_EACH (text, &depths.sweep)
        ILAP_EACH (s, &list) {
            int64_t depth = strtoll(*text, NULL, 10);
            if ((!s->prompt && !s->generated) || tests->count == MOST_TESTS) continue;
            ilap_test test = {.name = ilap_name_test(arena, s->prompt, s->generated, depth),
                              .tokens = (size_t)(s->prompt + s->generated)};
            if (!check_fit(model, settings, test.name, depth + s->prompt + s->generated, error) ||
                !set(arena, &test, &ilap_n_prompt_setting, s->prompt_source, s->prompt, error) ||
                !set(arena, &test, &ilap_n_gen_setting, s->generated_source, s->generated, error) ||
                !set(arena, &test, &ilap_n_depth_setting, depths.source, depth, error))
                return false;
            ILAP_PUSH(arena, tests, test);
        }
    return tests->count ||
           ILAP_FAIL(error, "-p and -n are both 0, which leaves no test for %s", model->name);
}

bool ilap_prefer_one_token(ilap_arena *arena, ilap_assignments *settings, ilap_error *error) {
    const ilap_assignment *prompt = ilap_lookup(settings, &ilap_n_prompt_setting);
    bool has_test = (prompt->source != ILAP_FROM_DEFAULT && prompt->number > 0) ||
                    ilap_lookup(settings, &ilap_pg_setting);
    return ilap_set_default(arena, settings, &ilap_n_prompt_setting, "0", error) &&
           ilap_set_default(arena, settings, &ilap_n_gen_setting, has_test ? "0" : "1", error) &&
           ilap_set_default(arena, settings, &ilap_ctx_size_setting, "512", error);
}
