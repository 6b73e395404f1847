#include "experiments/tune/race.h"

#include <math.h>

/* A candidate stays in the race while it is within this many standard errors of beating the leader.
 */
#define BENEFIT_OF_DOUBT 3
/* Within these factors, two are the same. */
#define SAME_MEMORY 1.05
#define SAME_ERROR 2
/* For the guide, a score that is worse than the leader's by more than this is no more to be learnt
 * from. */
#define HOPELESS 1.0
/* And no gain in the goal makes up for a breach, so that counts for more. */
#define WEIGHT_OF_BREACH 2
enum { MOST_LOOKS = 24, FEWEST_LOOKS_TO_TIE = 3 };

static bool is_racing(const ilap_race *race, size_t i) {
    return race->scores.looks[i] && !race->entrants[i].is_out;
}

static bool is_within_limits(const ilap_entrant *entrant) {
    return entrant->breach == 0 && entrant->limits != ILAP_LIMITS_BROKEN;
}

/* Among those from `first` on. With `caution`, each score is taken to be that many of its standard
 * errors worse. */
static size_t find_best(const ilap_race *race, size_t first, double caution) {
    size_t best = ILAP_NOBODY;
    double least = INFINITY;
    for (size_t i = first; i < race->count; i++) {
        if (!is_racing(race, i)) continue;
        const ilap_entrant *own = &race->entrants[i];
        double rank =
            is_within_limits(own)
                ? race->scores.values[i] + caution * ilap_error_of_gap(&race->scores, i, i)
                : ILAP_FAR_APART * (own->limits == ILAP_LIMITS_BROKEN ? 2 : 1) + own->breach;
        if (rank < least) best = i, least = rank;
    }
    return best;
}

size_t ilap_find_leader(const ilap_race *race) { return find_best(race, 0, 0); }

size_t ilap_count_untried(const ilap_race *race) {
    size_t count = 0;
    for (size_t i = 0; i < race->count; i++)
        count += !race->scores.looks[i] && !race->entrants[i].is_out;
    return count;
}

static double gap_to(const ilap_race *race, size_t own, size_t leader) {
    return race->scores.values[own] - race->scores.values[leader];
}

static double doubt_of_gap(const ilap_race *race, size_t own, size_t leader) {
    return BENEFIT_OF_DOUBT * ilap_error_of_gap(&race->scores, own, leader);
}

bool ilap_is_beaten(const ilap_race *race, size_t candidate) {
    size_t leader = ilap_find_leader(race);
    return leader != ILAP_NOBODY &&
           gap_to(race, candidate, leader) > doubt_of_gap(race, candidate, leader);
}

static int compare_within(double a, double b, double factor) {
    return (a > factor * b) - (b > factor * a);
}

/* Negative where `a` is to be preferred for more than its count of changes. */
static int compare_needs(const ilap_entrant *a, const ilap_entrant *b) {
    if (a->limits != b->limits) return a->limits < b->limits ? -1 : 1;
    int by_error = compare_within(fmax(a->output_error, ILAP_ROUNDING_ERROR),
                                  fmax(b->output_error, ILAP_ROUNDING_ERROR), SAME_ERROR);
    if (by_error) return by_error;
    if (a->threads != b->threads) return a->threads < b->threads ? -1 : 1;
    return compare_within(a->memory_bytes, b->memory_bytes, SAME_MEMORY);
}

/* The best score that it may truly have, against the leader's. It is a challenger if that is below
 * 0. */
static double best_hope(const ilap_race *race, size_t own, size_t leader) {
    const ilap_entrant *entrant = &race->entrants[own], *leading = &race->entrants[leader];
    if (entrant->limits == ILAP_LIMITS_BROKEN || race->scores.looks[own] >= MOST_LOOKS)
        return INFINITY;
    if (entrant->is_owed_a_look) return -INFINITY;
    if (!is_within_limits(leading)) return entrant->breach - ILAP_FAR_APART;
    double gap = gap_to(race, own, leader), doubt = doubt_of_gap(race, own, leader);
    /* One that would win a tie stays until it is known whether it ties. */
    bool may_tie = compare_needs(entrant, leading) < 0 && is_within_limits(entrant) &&
                   (gap + doubt > race->margin || race->scores.looks[own] < FEWEST_LOOKS_TO_TIE);
    return gap - doubt + (may_tie ? -race->margin : race->margin);
}

/* A leader with one lucky reading would pass its luck on to all who are read beside it. So a heat
 * also has the best of those that are well known. */
static ilap_indexes begin_heat(ilap_arena *arena, const ilap_race *race) {
    ilap_indexes members = {0};
    size_t steadiest = find_best(race, 0, BENEFIT_OF_DOUBT), leader = ilap_find_leader(race);
    if (steadiest != ILAP_NOBODY) ILAP_PUSH(arena, &members, steadiest);
    if (leader != steadiest) ILAP_PUSH(arena, &members, leader);
    return members;
}

static const double *list_for_guide(ilap_arena *arena, const ilap_race *race, size_t leader) {
    double *values = ILAP_NEW(arena, double, race->count),
           worst = race->scores.values[leader] + WEIGHT_OF_BREACH * race->entrants[leader].breach +
                   HOPELESS;
    for (size_t i = 0; i < race->count; i++)
        values[i] =
            is_racing(race, i)
                ? fmin(race->scores.values[i] + WEIGHT_OF_BREACH * race->entrants[i].breach, worst)
                : NAN;
    return values;
}

static void enter(ilap_arena *arena, ilap_race *race, size_t newcomer, ilap_indexes *members,
                  bool *is_eligible) {
    ILAP_EACH (member, members)
        if (*member == newcomer) return;
    is_eligible[newcomer] = false;
    ilap_note_trying(&race->guide, newcomer);
    ILAP_PUSH(arena, members, newcomer);
}

ilap_indexes ilap_heat_of_newcomers(ilap_arena *arena, ilap_race *race, size_t size) {
    ilap_indexes members = begin_heat(arena, race);
    if (!members.count) return members;
    const double *values = list_for_guide(arena, race, members.items[0]);
    bool *is_eligible = ILAP_NEW(arena, bool, race->count), any_owed = false;
    size_t known = members.count = ILAP_MIN(members.count, size - 1);
    for (size_t i = 0; i < race->count; i++) {
        const ilap_entrant *own = &race->entrants[i];
        if (race->scores.looks[i]) ilap_note_trying(&race->guide, i);
        is_eligible[i] = !race->scores.looks[i] && !own->is_out;
        any_owed |= is_eligible[i] && own->is_owed_a_look;
    }
    /* Those that are owed a look may need a heat of another kind, so they get their own. */
    for (size_t i = 0; any_owed && i < race->count; i++)
        is_eligible[i] &= race->entrants[i].is_owed_a_look;
    while (members.count < size) {
        size_t next = ilap_most_promising(&race->guide, values, is_eligible);
        if (next == ILAP_NOBODY) break;
        size_t reference = race->entrants[next].reference;
        if (!race->scores.looks[reference]) enter(arena, race, reference, &members, is_eligible);
        enter(arena, race, next, &members, is_eligible);
    }
    return members.count > known ? members : (ilap_indexes){0};
}

ilap_indexes ilap_heat_of_challengers(ilap_arena *arena, const ilap_race *race, size_t size) {
    ilap_indexes members = begin_heat(arena, race);
    if (!members.count) return members;
    size_t leader = members.items[members.count - 1];
    double *hopes = ILAP_NEW(arena, double, race->count);
    for (size_t i = 0; i < race->count; i++)
        hopes[i] = i != leader && is_racing(race, i) ? best_hope(race, i, leader) : INFINITY;
    bool is_needed =
        hopes[members.items[0]] < 0 || (race->entrants[leader].limits == ILAP_LIMITS_UNSURE &&
                                        race->scores.looks[leader] < MOST_LOOKS);
    hopes[members.items[0]] = INFINITY;
    while (members.count < size || !is_needed) {
        size_t next = 0;
        for (size_t i = 0; i < race->count; i++)
            if (hopes[i] < hopes[next]) next = i;
        if (!(hopes[next] < 0)) break;
        hopes[next] = INFINITY;
        ILAP_PUSH(arena, &members, next);
        is_needed = true;
    }
    return is_needed ? members : (ilap_indexes){0};
}

/* Fewer changes are worth less than fewer threads, so they get less of the margin. */
static bool wins_tie(const ilap_race *race, size_t own, size_t chosen, size_t best) {
    const ilap_entrant *a = &race->entrants[own], *b = &race->entrants[chosen];
    double gap = gap_to(race, own, best);
    int order = compare_needs(a, b);
    if (!is_within_limits(a) ||
        race->scores.looks[own] < ILAP_MIN(race->scores.looks[best], FEWEST_LOOKS_TO_TIE))
        return false;
    if (order) return order < 0 && gap <= race->margin;
    return a->changes < b->changes && gap <= race->margin / 2;
}

size_t ilap_choose_challenger(const ilap_race *race) {
    size_t best = find_best(race, 1, 1), chosen = best;
    if (best == ILAP_NOBODY) return best;
    if (!is_within_limits(&race->entrants[best]))
        return is_within_limits(&race->entrants[0]) ? ILAP_NOBODY : best;
    for (size_t i = 1; i < race->count; i++)
        if (is_racing(race, i) && wins_tie(race, i, chosen, best)) chosen = i;
    return chosen;
}
