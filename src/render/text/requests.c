#include "render/text/requests.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/stats/summary.h"
#include "measures/requests.h"
#include "measures/samples.h"
#include "render/text/grid.h"
#include "render/text/phrases.h"

enum { MOST_BANDS = 5, MOST_LISTED_SIZES = 12, SLOWEST = 3 };
/* A suggested --time has this much to spare. */
#define TIME_TO_SPARE 1.2

typedef ILAP_LIST(const ilap_variant_result *) peers;

bool ilap_counts_items(const ilap_variant_result *variant) {
    return variant->requests.sha256 || ilap_find_setting(&variant->settings, "batch")->name ||
           ilap_find_setting(&variant->settings, "items")->name;
}

static const char *phrase_sizes(ilap_arena *arena, const ilap_variant_result *variant, double least,
                                double most) {
    double rate = variant->audio.rate;
    const char *unit = variant->requests.unit;
    if (ilap_equal(unit, "samples") && rate > 0)
        return least == most ? ilap_format(arena, "%.3g s", most / rate)
                             : ilap_format(arena, "%.3g to %.3g s", least / rate, most / rate);
    return least == most ? ilap_format(arena, "%.0f %.*s", most,
                                       (int)strlen(unit) - (most == 1 && *unit), unit)
                         : ilap_format(arena, "%.0f to %.0f %s", least, most, unit);
}

static const char *phrase_set(ilap_arena *arena, const ilap_variant_result *variant) {
    const ilap_requests_record *set = &variant->requests;
    ilap_buffer text = {.arena = arena};
    if (set->path)
        ilap_buffer_printf(&text, "%.0f from %s, ", set->count, set->path);
    else
        ilap_buffer_printf(&text, "%.0f sizes in turn, ", set->count);
    if (set->batch > 1) ilap_buffer_printf(&text, "in batches of %.0f with rows ", set->batch);
    ilap_buffer_printf(&text, "of %s",
                       phrase_sizes(arena, variant, set->least_size, set->most_size));
    if (set->padding > 0)
        ilap_buffer_printf(&text, ", %.0f%% of it padding", ceil(100 * set->padding));
    if (!ilap_variant_is_ok(variant)) return text.data;
    ilap_sizes timed = ilap_timed_sizes(set);
    if (set->covered >= set->count)
        ilap_buffer_puts(&text, "; all were timed");
    else if (set->timed.count)
        ilap_buffer_printf(&text, "; %.0f %s timed (%.0f%%), of %s", set->covered,
                           set->covered == 1 ? "was" : "were",
                           floor(100 * set->covered / set->count),
                           phrase_sizes(arena, variant, timed.least, timed.most));
    else if (set->covered > 0)
        ilap_buffer_printf(&text, "; %.0f of them %s timed", set->covered,
                           set->covered == 1 ? "was" : "were");
    return text.data;
}

static const char *phrase_audio(ilap_arena *arena, const ilap_audio_record *audio) {
    return ilap_format(arena, "%s at %g Hz%s%s", audio->input ? audio->input : audio->output,
                       audio->rate, audio->rate_source ? ", the rate of " : "",
                       audio->rate_source ? audio->rate_source : "");
}

static void say_once(ilap_page *page, ilap_strings *said, const char *label, const char *text) {
    const char *line = ilap_format(page->text.arena, "%s %s", label, text);
    if (ilap_contains(said, line)) return;
    ILAP_PUSH(page->text.arena, said, line);
    ilap_say_label(page, ILAP_DIM, label);
    ILAP_SAY_LINE(page, ILAP_PLAIN, "%s", text);
}

void ilap_say_requests(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings said = {0}, notes = {0};
    ILAP_EACH (variant, &result->variants) {
        if (variant->requests.sha256) say_once(page, &said, "requests", phrase_set(arena, variant));
        ILAP_EACH (note, &variant->requests.notes) ilap_push_unique(arena, &notes, *note);
    }
    if (notes.count) say_once(page, &said, "as read", ilap_join(arena, &notes, "; "));
    ILAP_EACH (variant, &result->variants)
        if (variant->audio.input || variant->audio.output)
            say_once(page, &said, variant->audio.input ? "audio in" : "audio out",
                     phrase_audio(arena, &variant->audio));
}

static void add_times(ilap_table *t, const peers *group, const ilap_timed_request *timed,
                      const size_t *chosen, size_t count) {
    ILAP_EACH (variant, group) {
        ilap_numbers times_ns = {0};
        for (size_t i = 0; i < count; i++) {
            const ilap_timed_request *own =
                ilap_find_timed(&(*variant)->requests.timed, timed[chosen[i]].index);
            if (own) ILAP_PUSH(t->arena, &times_ns, own->median_ns);
        }
        ilap_add_time(t, (*variant)->name, ilap_median_of(&times_ns));
    }
    ilap_end_row(t);
}

/* Bands are equally wide on a logarithmic scale, so that a few large requests get one of their own.
 */
static void say_by_size(ilap_page *page, const peers *group) {
    ilap_table t = {.arena = page->text.arena};
    const ilap_variant_result *first = group->items[0];
    const ilap_timed_requests *timed = &first->requests.timed;
    const size_t *largest_first = ILAP_RANK(t.arena, timed, size);
    double least = fmax(timed->items[largest_first[timed->count - 1]].size, 1),
           most = timed->items[largest_first[0]].size, step = log(most / least) / MOST_BANDS;
    bool lists_each = !first->requests.path && timed->count <= MOST_LISTED_SIZES;
    for (size_t end = timed->count, start; end && (most > least || lists_each); end = start) {
        double low = timed->items[largest_first[end - 1]].size,
               bound = least * exp(step * (floor(log(fmax(low, 1) / least) / step) + 1));
        for (start = end - 1; !lists_each && start &&
                              timed->items[largest_first[start - 1]].size <= bound * (1 + 1e-9);)
            start--;
        ilap_add_text(
            &t, first->requests.batch > 1 ? "longest in the batch" : "size",
            lists_each ? timed->items[largest_first[start]].name
                       : phrase_sizes(t.arena, first, low, timed->items[largest_first[start]].size),
            ILAP_PLAIN);
        ilap_add_figure(&t, first->requests.batch > 1 ? "batches" : "requests",
                        lists_each ? NULL : ilap_format(t.arena, "%zu", end - start));
        add_times(&t, group, timed->items, largest_first + start, end - start);
    }
    ilap_say_table(page, &t);
}

/* Each variant's own slowest request is among them. */
static void say_slowest(ilap_page *page, const peers *group) {
    ilap_table t = {.arena = page->text.arena};
    ilap_strings said = {0};
    ILAP_EACH (variant, group) {
        const ilap_timed_requests *timed = &(*variant)->requests.timed;
        const size_t *slowest_first = ILAP_RANK(t.arena, timed, median_ns);
        for (size_t i = 0; i < ILAP_MIN(timed->count, variant == group->items ? SLOWEST : 1); i++) {
            const ilap_timed_request *slow = &timed->items[slowest_first[i]];
            if (ilap_contains(&said, slow->name)) continue;
            ILAP_PUSH(t.arena, &said, slow->name);
            ilap_add_text(&t, "slowest", slow->name, ILAP_PLAIN);
            ilap_add_text(&t, "size", phrase_sizes(t.arena, *variant, slow->size, slow->size),
                          ILAP_PLAIN);
            ilap_add_figure(&t, "calls", ilap_format(t.arena, "%.0f", slow->calls));
            add_times(&t, group, timed->items, slowest_first + i, 1);
        }
    }
    ilap_say_table(page, &t);
}

void ilap_say_time_by_request(ilap_page *page, const ilap_result *result) {
    ilap_arena *arena = page->text.arena;
    ilap_strings tests = {0};
    ILAP_EACH (variant, &result->variants)
        if (variant->requests.timed.count > 1 && ilap_variant_is_ok(variant))
            ilap_push_unique(arena, &tests, variant->test);
    /* A sweep over batches or sets would have a table for each. */
    if (tests.count > 1 && !ilap_shows_detail(page)) return;
    ILAP_EACH (test, &tests) {
        peers group = {0};
        ILAP_EACH (variant, &result->variants)
            if (variant->requests.timed.count > 1 && ilap_variant_is_ok(variant) &&
                ilap_equal(variant->test, *test))
                ILAP_PUSH(arena, &group, variant);
        if (!group.items) continue;
        say_by_size(page, &group);
        /* In a batch, no one request is slow. */
        if (group.items[0]->requests.path && group.items[0]->requests.batch == 1 &&
            ilap_shows_detail(page))
            say_slowest(page, &group);
    }
}

static const char *phrase_measure(ilap_arena *arena, const ilap_variant_result *variant,
                                  const char *name) {
    const ilap_figure *figure = ilap_find_figure(&variant->measures, name);
    return figure ? ilap_phrase_rate(arena, (ilap_estimate){figure->estimate.value, NAN, NAN})
                  : NULL;
}

void ilap_say_rates(ilap_page *page, const ilap_variant_result *variant) {
    ilap_arena *arena = page->text.arena;
    const char *factor = phrase_measure(arena, variant, "realtime_factor"),
               *tokens = variant->requests.sha256
                             ? phrase_measure(arena, variant, "tokens_per_second")
                             : NULL,
               *items = ilap_counts_items(variant)
                            ? phrase_measure(arena, variant, "items_per_second")
                            : NULL;
    if (factor)
        ilap_say(page, ILAP_PLAIN, "; over all calls, its real-time factor is %s", factor);
    else if (tokens || items)
        ilap_say(page, ILAP_PLAIN, "; over all calls, it does %s %s a second",
                 tokens ? tokens : items, tokens ? "tokens" : "items");
}

void ilap_say_checked_requests(ilap_page *page, const ilap_variant_result *variant) {
    const ilap_output_check *output = &variant->output;
    const char *thing = variant->requests.path ? "requests" : "sizes";
    if (!(output->requests > 0) || variant->requests.count == 1) return;
    if (output->request) ilap_say(page, ILAP_PLAIN, " at worst, on %s", output->request);
    if (output->requests < variant->requests.count)
        ilap_say(page, ILAP_PLAIN, "; %.0f of the %.0f %s were compared", output->requests,
                 variant->requests.count, thing);
    else
        ilap_say(page, ILAP_PLAIN,
                 output->request ? "; all %.0f %s were compared" : " on all %.0f %s",
                 output->requests, thing);
}

void ilap_hint_coverage(ilap_page *page, const ilap_result *result) {
    double share = 1;
    ILAP_EACH (variant, &result->variants)
        if (variant->requests.covered > 0)
            share = fmin(share, variant->requests.covered / variant->requests.count);
    if (share < 1 && ilap_stopped_by(result, "time"))
        ilap_keep_hint(
            page, ilap_format(page->text.arena, "about --time %.0fs would time every request.",
                              ceil(TIME_TO_SPARE * result->sampling.elapsed_ns / share / ILAP_S)));
}
