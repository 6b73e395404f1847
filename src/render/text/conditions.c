#include "render/text/conditions.h"

#include <math.h>

#include "core/base/groups.h"
#include "core/base/text.h"
#include "core/platform/system.h"
#include "render/text/phrases.h"
#include "render/text/requests.h"
#include "render/text/sensors.h"

const char *ilap_phrase_shared_device(ilap_arena *arena, const ilap_result *result) {
    const char *shared;
    ILAP_EACH (variant, &result->variants)
        if (ilap_variant_is_ok(variant) ? variant->placement.count != 1 || variant->fallback.asked
                                        : variant->placement.count)
            return NULL;
    ilap_phrase_is_shared(arena, result, ilap_phrase_placement, &shared);
    return shared;
}

static void say_machine(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings parts = {0};
    const char *shared, *device = ilap_phrase_shared_device(arena, result);
    ilap_phrase_is_shared(arena, result, ilap_phrase_runtime, &shared);
    if (shared || device)
        ILAP_PUSH(arena, &parts,
                  device ? ilap_format(arena, "%s on %s", shared ? shared : "all ran", device)
                         : shared);
    if ((shared = ilap_phrase_cpu(arena, &result->host))) ILAP_PUSH(arena, &parts, shared);
    if (ilap_phrase_is_shared(arena, result, ilap_phrase_threads, &shared) && shared)
        ILAP_PUSH(arena, &parts, shared);
    bool tells_precision = false;
    ILAP_EACH (variant, &result->variants)
        tells_precision |= ilap_find_setting(&variant->settings, "dtype")->effective.json != NULL;
    if (tells_precision && ilap_phrase_is_shared(arena, result, ilap_precision_of, &shared) &&
        shared)
        ILAP_PUSH(arena, &parts, shared);
    if (ilap_phrase_is_shared(arena, result, ilap_phrase_test, &shared) && shared)
        ILAP_PUSH(arena, &parts, shared);
    /* The launches of `tune` are those that follow its search. */
    double launches = result->sampling.launches,
           elapsed_ns = result->sampling.elapsed_ns - fmax(result->tune.search_ns, 0);
    if (result->source)
        ILAP_PUSH(arena, &parts, ilap_format(arena, "from %s", result->source));
    else if (launches > 0 && elapsed_ns >= 0)
        ILAP_PUSH(arena, &parts,
                  ilap_format(arena, "%.0f %slaunch%s in %s", launches,
                              result->sampling.exclusive == ILAP_YES ? "exclusive " : "",
                              launches == 1 ? "" : "es", ilap_phrase_duration(arena, elapsed_ns)));
    if (result->label) ILAP_PUSH(arena, &parts, result->label);
    ILAP_SAY_LINE(page, ILAP_DIM, "%s", ilap_join(arena, &parts, " · "));
}

/* Where they differ. A table has room for them only in detail. */
static void say_runtimes(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ilap_groups groups = {0};
    ILAP_EACH (variant, &result->variants)
        ilap_add_to_group(arena, &groups, ilap_phrase_runtime(arena, variant), variant->name);
    if (groups.count < 2 || ilap_shows_detail(page)) return;
    ILAP_EACH (group, &groups) {
        ilap_say_label(page, ILAP_DIM, group->text);
        ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", ilap_phrase_few(arena, &group->names));
    }
}

static void say_inputs(ilap_page *page, const ilap_result *result) {
    enum { MOST_LINES = 2 };
    ilap_arena *arena = page->text.arena;
    ilap_groups groups = {0};
    ILAP_EACH (variant, &result->variants)
        ilap_add_to_group(arena, &groups, ilap_phrase_inputs(arena, variant), variant->name);
    ILAP_EACH (group, &groups) {
        const ilap_variant_result *first = ilap_find_variant(result, group->names.items[0]);
        const char *whose =
            groups.count == 1 ? ""
            : first->test     ? ilap_format(arena, " at %s", first->test)
                              : ilap_format(arena, " of %s", ilap_phrase_few(arena, &group->names));
        ilap_say_label(
            page, ILAP_DIM,
            ilap_format(arena, "%sinputs%s", first->requests.sha256 ? "typical " : "", whose));
        ilap_say(page, ILAP_PLAIN, "%s", group->text);
        bool is_cut = groups.count > MOST_LINES && !ilap_shows_detail(page);
        ILAP_SAY_LINE(page, ILAP_DIM, "%s", is_cut ? "; --verbose has the others'" : "");
        if (is_cut) return;
    }
}

static void say_list(ilap_page *page, const char *label, const ilap_strings *items,
                     const char *flag) {
    if (!items->count) return;
    ilap_say_label(page, ILAP_DIM, label);
    ilap_say(page, ILAP_PLAIN, "%s", ilap_join(page->text.arena, items, ", "));
    if (flag) ilap_say(page, ILAP_DIM, " (change with %s)", flag);
    ilap_end_line(page);
}

/* The sizes that the user did not ask for. */
static void say_chosen_dims(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings defaults = {0}, followed = {0};
    bool all_named = true;
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (dim, &variant->dims) {
            const char *pair = ilap_format(arena, "%s=%.0f", dim->name, dim->size),
                       *reason =
                           ilap_equal(dim->source, "graph") ? "as its weights need" : dim->reason;
            bool is_default = ilap_equal(dim->source, "default") ||
                              ilap_equal(dim->source, "graph") || ilap_equal(dim->source, "trial");
            if (dim->follows)
                ilap_push_unique(arena, &followed,
                                 ilap_format(arena, "%s as in %s", pair, dim->follows));
            else if (reason && !is_default && !variant->requests.path)
                ilap_push_unique(arena, &followed, ilap_format(arena, "%s %s", pair, reason));
            if (!is_default) continue;
            ilap_push_unique(arena, &defaults,
                             reason ? ilap_format(arena, "%s (%s)", pair, reason) : pair);
            all_named &= !ilap_ends_with(dim->name, "]");
        }
    say_list(page, "by default", &defaults, all_named ? "--dim" : "--shape");
    say_list(page, "matched", &followed, NULL);
}

static void say_invented_values(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings pairs = {0};
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (input, &variant->inputs) {
            ilap_strings values = {0};
            bool all_alike = true;
            ILAP_EACH (value, &input->invented) {
                ILAP_PUSH(arena, &values, ilap_format(arena, "%.10g", *value));
                all_alike &= *value == input->invented.items[0];
            }
            if (values.count)
                ilap_push_unique(
                    arena, &pairs,
                    ilap_format(arena, "%s=%s", input->name,
                                all_alike ? values.items[0] : ilap_join(arena, &values, ",")));
        }
    say_list(page, "invented", &pairs, "--input");
}

/* How the user's own files were read, where that changed them. */
static void say_conversions(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings lines = {0};
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (input, &variant->inputs)
            if (input->given && input->detail)
                ilap_push_unique(
                    arena, &lines,
                    ilap_format(arena, "%s from %s: %s", input->name, input->given, input->detail));
    /* A set of inputs that lacks one is easy to overlook. */
    ILAP_EACH (variant, &result->variants) {
        const char *set =
            ilap_value_text(arena, ilap_find_setting(&variant->settings, "inputs")->effective);
        ilap_strings lacking = {0};
        ILAP_EACH (input, &variant->inputs)
            if (!input->given &&
                (set || (variant->requests.path && ilap_equal(input->origin, "random"))))
                ILAP_PUSH(arena, &lacking, input->name);
        if (lacking.count)
            ilap_push_unique(arena, &lines,
                             ilap_format(arena, "not in %s, so generated: %s",
                                         set ? set : variant->requests.path,
                                         ilap_join(arena, &lacking, ", ")));
    }
    ILAP_EACH (line, &lines) ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", *line);
}

/* What it took to give models of different exporters the same work, and engines the same settings.
 */
static void say_matching(ilap_page *page, const ilap_result *result) {
    enum { MOST_SHOWN = 4 };
    ilap_arena *arena = page->text.arena;
    ilap_strings seen = {0};
    ILAP_EACH (variant, &result->variants) {
        ilap_strings all = {0};
        const char *remark = ilap_find_note(&variant->notes, "remark");
        ILAP_EACH (sentence, &variant->matched) ILAP_PUSH(arena, &all, *sentence);
        ILAP_EACH (sentence, &variant->output.matched) ILAP_PUSH(arena, &all, *sentence);
        size_t more = all.count - ILAP_MIN(all.count, MOST_SHOWN);
        all.count -= more;
        if (more) ILAP_PUSH(arena, &all, ilap_format(arena, "and %zu more", more));
        if (remark && !variant->model.target) ILAP_PUSH(arena, &all, remark);
        const char *line = ilap_join(arena, &all, "; ");
        if (!all.count || ilap_contains(&seen, line)) continue;
        ILAP_PUSH(arena, &seen, line);
        ilap_say_label(page, ILAP_DIM, ilap_format(arena, "in %s", variant->name));
        ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", line);
    }
}

static void say_each_input(ilap_page *page, const ilap_variant_result *variant) {
    ILAP_SAY_LINE(page, ILAP_DIM, "%s, on %s", variant->name, variant->runtime.library);
    ILAP_EACH (note, &variant->notes)
        ILAP_SAY_LINE(page, ILAP_PLAIN, "  %s: %s", note->name, note->text);
    ILAP_EACH (input, &variant->inputs) {
        const char *detail = input->detail;
        double least = ilap_value_number(input->min), greatest = ilap_value_number(input->max);
        ilap_say(page, ILAP_PLAIN, "  %s %s: %s", ilap_phrase_tensor(page->text.arena, input),
                 input->type, input->origin);
        if (input->min.json) ilap_say(page, ILAP_PLAIN, ", %.7g", least);
        if (input->min.json && input->max.json && greatest > least)
            ilap_say(page, ILAP_PLAIN, " to %.7g", greatest);
        if (detail) ilap_say(page, ILAP_DIM, " (%s)", detail);
        ilap_end_line(page);
    }
}

void ilap_say_what_system_lacks(ilap_page *page, const ilap_host_record *host) {
    static const char *const phrases[][2] = {{ILAP_LACKS_PINNING, "pinning to cores"},
                                             {ILAP_LACKS_THREAD_WAITS, "marks on disturbed calls"},
                                             {ILAP_LACKS_CPU_LOAD, "a measure of other load"},
                                             {ILAP_LACKS_EXACT_CPU_TIME, "exact CPU time"}};
    ilap_strings lacking = {0};
    for (size_t i = 0; i < ILAP_COUNT(phrases); i++)
        if (ilap_contains(&host->lacks, phrases[i][0]))
            ILAP_PUSH(page->text.arena, &lacking, phrases[i][1]);
    say_list(page, "not on this system", &lacking, NULL);
}

void ilap_say_conditions(ilap_page *page, const ilap_result *result) {
    say_machine(page, result);
    say_runtimes(page, result);
    ilap_say_requests(page, result);
    say_inputs(page, result);
    say_chosen_dims(page, result);
    say_invented_values(page, result);
    say_conversions(page, result);
    say_matching(page, result);
    ilap_say_copies(page, result);
    ilap_say_what_system_lacks(page, &result->host);
    ILAP_EACH (variant, &result->variants)
        if (page->verbose) say_each_input(page, variant);
}
