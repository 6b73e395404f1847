#include "measures/requests.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/units.h"
#include "measures/samples.h"

/* A first call must take this much longer than the later ones. The margin is for cold caches. */
#define SLOWER 2
#define MARGIN_NS (100 * ILAP_US)
enum { FEWEST_REPEATED = 5 };
/* A part is skewed if its mean size is off by this share, or the set has a request this many times
 * its largest. */
#define MEAN_OFF_BY 0.1
#define LARGER 2

static int by_request(const void *left, const void *right) {
    const ilap_visit *a = left, *b = right;
    if (a->request != b->request) return a->request < b->request ? -1 : 1;
    if (a->launch != b->launch) return a->launch < b->launch ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

ilap_visits ilap_list_visits(ilap_arena *arena, const ilap_launch *launches, size_t count) {
    ilap_visits visits = {0};
    for (size_t launch = 0; launch < count; launch++) {
        size_t number = 0;
        ILAP_EACH (block, &launches[launch].blocks)
            for (size_t i = 0; ilap_names_requests(block) && i < block->requests.count; i++)
                ILAP_PUSH(arena, &visits,
                          {block->requests.items[i], block->samples_ns.items[i], launch, number++,
                           block->disturbed_by});
    }
    if (visits.count) qsort(visits.items, visits.count, sizeof *visits.items, by_request);
    return visits;
}

/* How many of them, from `first` on, are of the same request. */
static size_t count_visits(const ilap_visits *visits, size_t first) {
    size_t end = first + 1;
    while (end < visits->count && visits->items[end].request == visits->items[first].request) end++;
    return end - first;
}

static double median_of(const ilap_visit *visits, size_t count) {
    ilap_arena arena = {0};
    ilap_numbers times_ns = {0};
    for (size_t i = 0; i < count; i++) ILAP_PUSH(&arena, &times_ns, visits[i].ns);
    double median = ilap_median_of(&times_ns);
    ilap_arena_free(&arena);
    return median;
}

ilap_timed_requests ilap_tally_requests(ilap_arena *arena, const ilap_launches *launches) {
    ilap_arena scratch = {0};
    ilap_visits visits = ilap_list_visits(&scratch, launches->items, launches->count);
    ilap_timed_requests timed = {0};
    for (size_t first = 0, count; first < visits.count; first += count) {
        count = count_visits(&visits, first);
        ILAP_PUSH(arena, &timed,
                  {visits.items[first].request, .calls = (double)count,
                   .median_ns = median_of(visits.items + first, count)});
    }
    ilap_arena_free(&scratch);
    return timed;
}

static int by_index(const void *left, const void *right) {
    const ilap_timed_request *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

const ilap_timed_request *ilap_find_timed(const ilap_timed_requests *timed, double index) {
    return timed->count ? bsearch(&(ilap_timed_request){index}, timed->items, timed->count,
                                  sizeof *timed->items, by_index)
                        : NULL;
}

ilap_sizes ilap_timed_sizes(const ilap_requests_record *requests) {
    ilap_sizes sizes = {NAN, NAN, requests->timed.count ? 0 : NAN};
    ILAP_EACH (timed, &requests->timed) {
        sizes.least = fmin(sizes.least, timed->size);
        sizes.most = fmax(sizes.most, timed->size);
        sizes.mean += timed->size / (double)requests->timed.count;
    }
    return sizes;
}

bool ilap_is_skewed(const ilap_requests_record *requests) {
    ilap_sizes timed = ilap_timed_sizes(requests);
    return requests->covered < requests->count &&
           (requests->most_size > LARGER * timed.most ||
            (requests->mean_size > 0 && fabs(timed.mean / requests->mean_size - 1) > MEAN_OFF_BY));
}

void ilap_warn_of_skew(ilap_result *result, const ilap_variant_result *variant) {
    const ilap_requests_record *set = &variant->requests;
    ilap_sizes timed = ilap_timed_sizes(set);
    if (!ilap_is_skewed(set)) return;
    ilap_warn(result, "skewed_part",
              "the requests that were timed are not like the whole set: they have %.0f %s on "
              "average and %.0f at most, and the set has %.0f and %.0f. So the mean, the tail and "
              "the rates may be off. Time more of them, with --time or --runs.",
              timed.mean, set->unit, timed.most, set->mean_size, set->most_size);
}

/* With their values in a series for their times. None unless that has one for each. */
static ilap_visits list_values(ilap_arena *arena, const ilap_launches *launches,
                               const ilap_series *series) {
    ilap_visits visits = ilap_list_visits(arena, launches->items, launches->count);
    size_t values = 0;
    ILAP_EACH (launch, series) values += launch->count;
    if (values != visits.count || series->count != launches->count) return (ilap_visits){0};
    ILAP_EACH (visit, &visits) {
        if (visit->number >= series->items[visit->launch].count) return (ilap_visits){0};
        visit->ns = series->items[visit->launch].items[visit->number];
    }
    return visits;
}

static void add_scaled(ilap_arena *arena, const ilap_visit *visits, size_t count, double by,
                       ilap_series *series) {
    for (const ilap_visit *visit = visits; visit < visits + count; visit++) {
        while (series->count <= visit->launch) ILAP_PUSH(arena, series, {0});
        ILAP_PUSH(arena, &series->items[visit->launch], visit->ns / by);
    }
}

bool ilap_scale_by_request(ilap_arena *arena, const ilap_launches *old, ilap_series *old_series,
                           const ilap_launches *new, ilap_series *new_series) {
    ilap_visits olds = list_values(arena, old, old_series),
                news = list_values(arena, new, new_series);
    ilap_series before = {0}, after = {0};
    for (size_t i = 0, j = 0; i < olds.count && j < news.count;) {
        const ilap_visit *a = &olds.items[i], *b = &news.items[j];
        size_t a_count = a->request <= b->request ? count_visits(&olds, i) : 0,
               b_count = b->request <= a->request ? count_visits(&news, j) : 0;
        if (a_count && b_count) {
            double usual = median_of(a, a_count);
            add_scaled(arena, a, a_count, usual, &before);
            add_scaled(arena, b, b_count, usual, &after);
        }
        i += a_count;
        j += b_count;
    }
    if (!before.count) return false;
    *old_series = before;
    *new_series = after;
    return true;
}

void ilap_warn_of_kept_answers(ilap_result *result, const ilap_variant_result *variant) {
    ilap_arena arena = {0};
    ilap_numbers firsts_ns = {0}, laters_ns = {0};
    ILAP_EACH (launch, &variant->launches) {
        ilap_visits visits = ilap_list_visits(&arena, launch, 1);
        for (size_t first = 0, count; first < visits.count; first += count) {
            if ((count = count_visits(&visits, first)) < 2) continue;
            ILAP_PUSH(&arena, &firsts_ns, visits.items[first].ns);
            ILAP_PUSH(&arena, &laters_ns, median_of(visits.items + first + 1, count - 1));
        }
    }
    double first_ns = ilap_median_of(&firsts_ns), later_ns = ilap_median_of(&laters_ns);
    ilap_find_variant(result, variant->name)->requests.repeats_are_faster =
        firsts_ns.count >= FEWEST_REPEATED && first_ns > SLOWER * later_ns + MARGIN_NS;
    if (variant->requests.repeats_are_faster)
        ilap_warn(
            result, "cached_input",
            "%s takes %s for a request that is new to its process, and %s when that comes again. "
            "It keeps its answers, or prepares for each new shape. If real requests do not repeat, "
            "give more of them, or clear the cache in reset().",
            variant->name, ilap_format_duration(&arena, first_ns),
            ilap_format_duration(&arena, later_ns));
    ilap_arena_free(&arena);
}
