#include "requests/rotation.h"

#include "core/base/text.h"
#include "discovery/hash.h"
#include "inputs/prepare.h"
#include "plan/variant_settings.h"

enum { MOST_SIZES = 1024 };

typedef struct {
    const ilap_plan *plan;
    size_t variant;
    const ilap_variant *namer; /* the one with the most sizes */
    ilap_feed first;           /* its feed at the first size */
} rotation;

static size_t count_sizes(const ilap_plan *plan, const ilap_variant *variant) {
    size_t count = 1;
    ILAP_EACH (given, &variant->settings)
        if (ilap_rotates(&plan->settings, given) && count <= MOST_SIZES)
            count *= given->sweep.count;
    return count;
}

/* The variant with one of its sizes. Adds what it chose to `labels`. */
static ilap_variant narrow(ilap_arena *arena, const ilap_plan *plan, const ilap_variant *variant,
                           size_t call, ilap_strings *labels) {
    ilap_variant narrowed = *variant;
    narrowed.settings = (ilap_assignments){0};
    ILAP_EACH (given, &variant->settings) {
        ilap_assignment chosen = *given;
        if (ilap_rotates(&plan->settings, given)) {
            ilap_choose(&chosen, call % given->sweep.count);
            call /= given->sweep.count;
            ILAP_PUSH(arena, labels,
                      ilap_format(arena, "%s=%s", given->key ? given->key : given->setting->name,
                                  chosen.text));
        }
        ILAP_PUSH(arena, &narrowed.settings, chosen);
    }
    return narrowed;
}

/* All variants' together, since they follow each other's sizes. */
static ilap_feed *make_feeds(ilap_arena *arena, const ilap_plan *plan, size_t call,
                             ilap_error *error) {
    ilap_plan narrowed = {plan->settings, .machine = plan->machine};
    ilap_strings labels = {0};
    ILAP_EACH (variant, &plan->variants)
        ILAP_PUSH(arena, &narrowed.variants, narrow(arena, plan, variant, call, &labels));
    ilap_feed *feeds = ilap_draft_feeds(arena, &narrowed, error);
    return feeds && ilap_fill_feeds(arena, feeds, narrowed.variants.count, error) ? feeds : NULL;
}

static const char *name(ilap_arena *arena, const ilap_traffic *traffic, size_t call) {
    const rotation *r = traffic->context;
    ilap_strings labels = {0};
    narrow(arena, r->plan, r->namer, call, &labels);
    return ilap_join(arena, &labels, " ");
}

/* A default may follow the size, as a decoder's past does. */
static void note_defaults(ilap_arena *arena, const ilap_traffic *traffic, size_t call,
                          const ilap_feed *feed, ilap_strings *notes) {
    const rotation *r = traffic->context;
    ILAP_EACH (dim, &feed->dims)
        ILAP_EACH (first, &r->first.dims)
            if (ilap_equal(dim->name, first->name) && dim->size != first->size &&
                ilap_equal(dim->source, "default"))
                ILAP_PUSH(arena, notes,
                          ilap_format(arena, "by default, %s is %.0f at %s and %.0f at %s",
                                      dim->name, (double)first->size, name(arena, traffic, 0),
                                      (double)dim->size, name(arena, traffic, call)));
}

static bool make(ilap_arena *arena, const ilap_traffic *traffic, size_t call, ilap_feed *feed,
                 ilap_call_facts *facts, ilap_strings *notes, ilap_error *error) {
    const rotation *r = traffic->context;
    const ilap_feed *feeds = make_feeds(arena, r->plan, call, error);
    if (!feeds) return false;
    *feed = feeds[r->variant];
    note_defaults(arena, traffic, call, feed, notes);
    ILAP_EACH (input, &feed->inputs) facts->size += (double)ilap_element_count(&input->tensor);
    return true;
}

static bool check_sizes(const ilap_plan *plan, const ilap_variant *namer, ilap_error *error) {
    if (!namer) return ILAP_FAIL(error, "--rotate needs a model");
    ILAP_EACH (variant, &plan->variants)
        if (ilap_lookup(&variant->settings, &ilap_requests_setting))
            return ILAP_FAIL(error, "--rotate invents its inputs, so it cannot go with --requests");
    if (count_sizes(plan, namer) > MOST_SIZES)
        return ILAP_FAIL(error, "--rotate: that makes more than %d sizes, which is the limit",
                         MOST_SIZES);
    if (count_sizes(plan, namer) > 1) return true;
    ilap_error_set(error, "--rotate has only one size to go through");
    return ILAP_HINT(error,
                     "Give several, as in --batch 1,8, --dim length=16,64, or --shape twice.");
}

ilap_feed *ilap_rotate_sizes(ilap_arena *arena, const ilap_plan *plan, double room_bytes,
                             ilap_error *error) {
    static const ilap_call_source source = {make, name};
    const ilap_variant *namer = NULL;
    ILAP_EACH (variant, &plan->variants)
        if (!namer || count_sizes(plan, variant) > count_sizes(plan, namer)) namer = variant;
    ilap_feed *feeds = check_sizes(plan, namer, error) ? make_feeds(arena, plan, 0, error) : NULL;
    const ilap_call_order *order = NULL;
    for (size_t i = 0; feeds && i < plan->variants.count; i++) {
        feeds[i].variant = &plan->variants.items[i];
        if (!(feeds[i].variant->traits & ILAP_TAKES_TENSORS)) continue;
        rotation *r = ILAP_NEW(arena, rotation, 1);
        ilap_traffic *traffic = ILAP_NEW(arena, ilap_traffic, 1);
        *r = (rotation){plan, i, namer, feeds[i]};
        *traffic = (ilap_traffic){arena,
                                  &source,
                                  r,
                                  .unit = "values",
                                  .requests = count_sizes(plan, namer),
                                  .batch = 1,
                                  .order = order,
                                  .room_bytes = room_bytes};
        ilap_strings names = {0};
        for (size_t call = 0; call < traffic->requests; call++)
            ILAP_PUSH(arena, &names, name(arena, traffic, call));
        traffic->sha256 = ilap_hash_text(arena, ilap_join(arena, &names, "\n"));
        if (!ilap_scan_traffic(traffic, feeds[i].seed, error) ||
            !ilap_feed_traffic(traffic, &feeds[i], error))
            return NULL;
        order = traffic->order;
    }
    return feeds;
}
