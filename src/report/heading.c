#include "report/heading.h"

#include "base/text.h"
#include "report/phrases.h"
#include "result/json.h"

#include <math.h>

static void say_conditions(ilap_page *page, const json_t *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings parts = {0};
    const char *shared;
    if (ilap_phrase_is_shared(arena, result, ilap_phrase_runtime, &shared) && shared)
        ILAP_PUSH(arena, &parts, shared);
    if ((shared = ilap_phrase_cpu(arena, ilap_get(result, "host"))))
        ILAP_PUSH(arena, &parts, shared);
    if (ilap_phrase_is_shared(arena, result, ilap_phrase_threads, &shared) && shared)
        ILAP_PUSH(arena, &parts, shared);
    if (ilap_phrase_is_shared(arena, result, ilap_phrase_test, &shared) && shared)
        ILAP_PUSH(arena, &parts, shared);
    double launches = ilap_get_number(result, "sampling.launches");
    if (ilap_get(result, "source"))
        ILAP_PUSH(arena, &parts, ilap_format(arena, "from %s", ilap_get_text(result, "source")));
    else if (launches > 0)
        ILAP_PUSH(arena, &parts,
                  ilap_format(
                      arena, "%.0f %slaunch%s in %s", launches,
                      json_is_true(ilap_get(result, "sampling.exclusive")) ? "exclusive " : "",
                      launches == 1 ? "" : "es",
                      ilap_phrase_duration(arena, ilap_get_number(result, "sampling.elapsed_ns"))));
    ilap_say(page, ILAP_PLAIN, "%s", ilap_join(arena, &parts, " · "));
    ilap_end_line(page);
}

static void say_inputs(ilap_page *page, const json_t *result) {
    ilap_arena *arena = page->text.arena;
    const char *shared;
    bool is_shared = ilap_phrase_is_shared(arena, result, ilap_phrase_inputs, &shared);
    ilap_strings seen = {0};
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        const char *inputs = ilap_phrase_inputs(arena, variant);
        if (!inputs || ilap_contains(&seen, inputs)) continue;
        ILAP_PUSH(arena, &seen, inputs);
        ilap_strings names = {0};
        ILAP_EACH_JSON (other, ilap_get(result, "variants"))
            if (ilap_equal(ilap_phrase_inputs(arena, other), inputs))
                ILAP_PUSH(arena, &names, ilap_get_text(other, "name"));
        const char *test = ilap_get_text(variant, "test");
        ilap_say(page, ILAP_DIM, "inputs%s%s: ",
                 is_shared ? ""
                 : test    ? " at "
                           : " of ",
                 is_shared ? ""
                 : test    ? test
                           : ilap_join(arena, &names, ", "));
        ilap_say(page, ILAP_PLAIN, "%s", inputs);
        ilap_end_line(page);
    }
}

/* The sizes that the user did not ask for. */
static void say_chosen_dims(ilap_page *page, const json_t *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings defaults = {0}, followed = {0};
    bool all_named = true;
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        ILAP_EACH_JSON (dim, ilap_get(variant, "dims")) {
            const char *name = ilap_get_text(dim, "name"), *follows = ilap_get_text(dim, "follows");
            const char *pair = ilap_format(arena, "%s=%.0f", name, ilap_get_number(dim, "size"));
            if (follows)
                ilap_push_unique(arena, &followed,
                                 ilap_format(arena, "%s as in %s", pair, follows));
            if (!ilap_is(dim, "source", "default")) continue;
            ilap_push_unique(arena, &defaults, pair);
            all_named &= !ilap_ends_with(name, "]");
        }
    if (defaults.count) {
        ilap_say(page, ILAP_DIM, "by default: ");
        ilap_say(page, ILAP_PLAIN, "%s", ilap_join(arena, &defaults, ", "));
        ilap_say(page, ILAP_DIM, " (change with %s)", all_named ? "--dim" : "--shape");
        ilap_end_line(page);
    }
    if (followed.count) {
        ilap_say(page, ILAP_DIM, "matched: ");
        ilap_say(page, ILAP_PLAIN, "%s", ilap_join(arena, &followed, ", "));
        ilap_end_line(page);
    }
}

/* How the user's own files were read, where that changed them. */
static void say_conversions(ilap_page *page, const json_t *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings lines = {0};
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        ILAP_EACH_JSON (input, ilap_get(variant, "inputs"))
            if (ilap_get(input, "given") && ilap_get(input, "detail"))
                ilap_push_unique(arena, &lines,
                                 ilap_format(arena, "%s from %s: %s", ilap_get_text(input, "name"),
                                             ilap_get_text(input, "given"),
                                             ilap_get_text(input, "detail")));
    /* A set of inputs that lacks one is easy to overlook. */
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        const char *set = json_string_value(ilap_effective(variant, "inputs"));
        ilap_strings lacking = {0};
        ILAP_EACH_JSON (input, ilap_get(variant, "inputs"))
            if (set && !ilap_get(input, "given"))
                ILAP_PUSH(arena, &lacking, ilap_get_text(input, "name"));
        if (lacking.count)
            ilap_push_unique(arena, &lines,
                             ilap_format(arena, "not in %s, so generated: %s", set,
                                         ilap_join(arena, &lacking, ", ")));
    }
    ILAP_EACH (line, &lines) {
        ilap_say(page, ILAP_PLAIN, "%s", *line);
        ilap_end_line(page);
    }
}

static void say_each_input(ilap_page *page, const json_t *variant) {
    ilap_say(page, ILAP_DIM, "%s, on %s", ilap_get_text(variant, "name"),
             ilap_get_text(variant, "runtime.library"));
    ilap_end_line(page);
    const char *key;
    json_t *value;
    json_object_foreach (ilap_get(variant, "notes"), key, value) {
        ilap_say(page, ILAP_PLAIN, "  %s: %s", key, json_string_value(value));
        ilap_end_line(page);
    }
    ILAP_EACH_JSON (input, ilap_get(variant, "inputs")) {
        const char *detail = ilap_get_text(input, "detail");
        double least = ilap_get_number(input, "min");
        ilap_say(page, ILAP_PLAIN, "  %s %s: %s", ilap_phrase_tensor(page->text.arena, input),
                 ilap_get_text(input, "type"), ilap_get_text(input, "origin"));
        if (isfinite(least)) ilap_say(page, ILAP_PLAIN, ", %.7g", least);
        if (ilap_get_number(input, "max") > least)
            ilap_say(page, ILAP_PLAIN, " to %.7g", ilap_get_number(input, "max"));
        if (detail) ilap_say(page, ILAP_DIM, " (%s)", detail);
        ilap_end_line(page);
    }
}

void ilap_say_heading(ilap_page *page, const json_t *result, bool verbose) {
    say_conditions(page, result);
    say_inputs(page, result);
    say_chosen_dims(page, result);
    say_conversions(page, result);
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        if (verbose) say_each_input(page, variant);
}
