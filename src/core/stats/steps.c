#include "core/stats/steps.h"

#include <string.h>

#include "core/stats/summary.h"

/* No series is taken to be steadier than this, though its values be all alike. */
#define LEAST_NOISE 0.001
/* In standard deviations: how far from its neighbours a spike is, and how large a step must look to
 * be tested at all. */
#define SPIKE 4.0
#define PROMISING 2.5
/* A place is as good as the best while its squared error is within this many variances of it: the
 * 95% point, -2 ln(1 - sqrt(0.95)), since a walk to either side may beat the true place. */
#define AS_GOOD 7.35
/* In variances: what a further step gains by chance, from its free place and size. */
#define STAIR_COST 8
/* A bound that is several times too high, so it is held to less than the test of the mean is. */
#define CHANCE_OF_RUN 0.02
/* Beyond this, the allowance for noise that lingers would hide every step. */
#define MOST_CORRELATION 0.7

enum { MOST_STEPS = 500, MOST_FREEDOM = 200 };

typedef struct {
    size_t count;
    double *values;          /* less the spikes */
    double *sums;            /* of the values before each */
    ILAP_LIST(size_t) edges; /* 0, each step's index, and the count */
} series;

/* From successive differences, which neither steps nor spikes move much. */
static double rough_noise(ilap_arena *arena, const double *values, size_t count) {
    double *gaps = ILAP_NEW(arena, double, count);
    for (size_t i = 1; i < count; i++) gaps[i - 1] = fabs(values[i] - values[i - 1]);
    return count < 2
               ? LEAST_NOISE
               : fmax(ilap_median(gaps, count - 1) * ILAP_MAD_TO_STDDEV * M_SQRT1_2, LEAST_NOISE);
}

/* The median of the values before this one or of those after it, whichever is nearer. NaN unless it
 * lies beyond both, so the first value of a new level has none. */
static double nearest_side(const double *values, size_t count, size_t i) {
    enum { SIDE = 2 * ILAP_SHORTEST_LEVEL - 1 };
    size_t earlier = ILAP_MIN(i, SIDE), later = ILAP_MIN(count - 1 - i, SIDE);
    double before =
               earlier < ILAP_SHORTEST_LEVEL ? NAN : ilap_median(values + i - earlier, earlier),
           after = later < ILAP_SHORTEST_LEVEL ? NAN : ilap_median(values + i + 1, later),
           low = fmin(before, after), high = fmax(before, after);
    return values[i] > high ? high : values[i] < low ? low : NAN;
}

/* Whether enough values in a row, with this one among them, are that far to its side of `usual`. */
static bool lasts(const double *values, size_t count, size_t i, double usual, double far) {
    double sign = values[i] > usual ? 1 : -1;
    size_t first = i, end = i + 1;
    while (first && end - first < ILAP_SHORTEST_LEVEL && sign * (values[first - 1] - usual) > far)
        first--;
    while (end < count && end - first < ILAP_SHORTEST_LEVEL && sign * (values[end] - usual) > far)
        end++;
    return end - first == ILAP_SHORTEST_LEVEL;
}

/* One busy night must neither make a step nor hide one, so it gets its neighbours' value. Where
 * many nights are so, that is the series' noise, and they stay. So they do among a handful, of
 * which the others may agree by chance. */
static void cut_spikes(series *s, const double *values, double noise) {
    enum { RAREST = 8, FEW = 8, FEWEST = 5 };
    /* Few values tell their noise only roughly. */
    double far = SPIKE * noise * (1 + FEW / (double)s->count);
    size_t spikes = 0; /* two in a row count once */
    bool was_spike = false;
    for (size_t i = 0; i < s->count; i++) {
        double usual = nearest_side(values, s->count, i), off = fabs(values[i] - usual);
        bool is_spike = off > far && !lasts(values, s->count, i, usual, fmin(off / 2, far));
        s->values[i] = is_spike ? usual : values[i];
        spikes += is_spike && !was_spike;
        was_spike = is_spike;
    }
    if (spikes > ILAP_MAX(s->count / RAREST, 1) || s->count < FEWEST)
        memcpy(s->values, values, s->count * sizeof *values);
}

static double mean_of(const series *s, size_t from, size_t to) {
    return (s->sums[to] - s->sums[from]) / (double)(to - from);
}

static double size_at(const series *s, size_t from, size_t at, size_t to) {
    return mean_of(s, at, to) - mean_of(s, from, at);
}

/* The variance of a step's size, over that of one value. */
static double weight_at(size_t from, size_t at, size_t to) {
    return 1 / (double)(at - from) + 1 / (double)(to - at);
}

/* How much less squared error two levels leave than one. */
static double gain_at(const series *s, size_t from, size_t at, size_t to) {
    double size = size_at(s, from, at, to);
    return size * size / weight_at(from, at, to);
}

typedef struct {
    size_t at;
    double gain;
} split;

static split best_split(const series *s, size_t from, size_t to) {
    split best = {0, -1};
    for (size_t at = from + ILAP_SHORTEST_LEVEL; at + ILAP_SHORTEST_LEVEL <= to; at++) {
        double gain = gain_at(s, from, at, to);
        if (gain > best.gain) best = (split){at, gain};
    }
    return best;
}

/* A short level within a long one hardly shows in the whole, so ever smaller windows are tried. */
static split promising_split(const series *s, size_t from, size_t to, double least_gain) {
    split best = {0, -1};
    for (size_t width = to - from; best.gain < least_gain && width / 2 >= ILAP_SHORTEST_LEVEL;
         width = width * 2 / 3)
        for (size_t start = from; start + width / 2 < to; start += width / 2) {
            split own = best_split(s, start, ILAP_MIN(start + width, to));
            if (own.gain > best.gain) best = own;
        }
    return best;
}

static void propose_steps(ilap_arena *arena, series *s, double noise) {
    double least_gain = pow(PROMISING * noise, 2);
    ILAP_PUSH(arena, &s->edges, 0);
    ILAP_PUSH(arena, &s->edges, s->count);
    /* Each pass splits every level once, so that the limit cannot be spent on the first few. */
    for (size_t had = 0; had < s->edges.count;) {
        had = s->edges.count;
        for (size_t i = had - 1; i > 0 && s->edges.count < MOST_STEPS + 2; i--) {
            split best = promising_split(s, s->edges.items[i - 1], s->edges.items[i], least_gain);
            if (best.gain < least_gain) continue;
            ILAP_PUSH(arena, &s->edges, 0);
            memmove(&s->edges.items[i + 1], &s->edges.items[i],
                    (s->edges.count - 1 - i) * sizeof *s->edges.items);
            s->edges.items[i] = best.at;
        }
    }
}

static void move_steps(series *s) {
    for (size_t *edge = s->edges.items + 1; edge + 1 < s->edges.items + s->edges.count; edge++)
        *edge = best_split(s, edge[-1], edge[1]).at;
}

typedef struct {
    double each;    /* of one value about its level */
    double lasting; /* the same, widened where one night's noise carries over to the next */
    size_t freedom;
} noise_level;

static noise_level measure_noise(const series *s) {
    double squares = 0, products = 0, last = 0;
    for (const size_t *edge = s->edges.items; edge + 1 < s->edges.items + s->edges.count; edge++) {
        double level = mean_of(s, edge[0], edge[1]);
        for (size_t i = edge[0]; i < edge[1]; last = s->values[i++] - level) {
            squares += pow(s->values[i] - level, 2);
            products += (s->values[i] - level) * last;
        }
    }
    size_t freedom = s->count - (s->edges.count - 1);
    if (!freedom) return (noise_level){NAN, NAN, 0};
    double each = fmax(sqrt(squares / (double)freedom), LEAST_NOISE),
           correlation = squares > 0 ? fmin(fmax(products / squares, 0), MOST_CORRELATION) : 0;
    return (noise_level){each, each * sqrt((1 + correlation) / (1 - correlation)),
                         ILAP_MIN(freedom, MOST_FREEDOM)};
}

static double share_beyond(const series *s, size_t from, size_t to, double middle, bool above) {
    double count = 0;
    for (size_t i = from; i < to; i++) count += (s->values[i] > middle) == above;
    return count / (double)(to - from);
}

/* Where one night in four is slow, a few in a row are chance, however large the mean's t. This
 * bounds the chance that the shorter level has so many values past the middle, if they came as
 * often as in the longer one (Chernoff). */
static double chance_of_run(const series *s, size_t from, size_t at, size_t to) {
    double middle = (mean_of(s, from, at) + mean_of(s, at, to)) / 2;
    bool is_first = at - from < to - at, above = (size_at(s, from, at, to) > 0) != is_first;
    double own = share_beyond(s, is_first ? from : at, is_first ? at : to, middle, above),
           usual = share_beyond(s, is_first ? at : from, is_first ? to : at, middle, above);
    if (own <= usual) return 1;
    double each = pow(usual / own, own) * (own < 1 ? pow((1 - usual) / (1 - own), 1 - own) : 1);
    return pow(each, (double)ILAP_MIN(at - from, to - at));
}

/* Takes out the weakest step until all that are left hold. Each was the best of many places, and
 * its test allows for all of them (Bonferroni). */
static noise_level drop_weak_steps(series *s, ilap_step_rules rules) {
    for (;;) {
        move_steps(s);
        noise_level noise = measure_noise(s);
        if (s->edges.count == 2) return noise;
        size_t places = s->count - 2 * (size_t)ILAP_SHORTEST_LEVEL + 1, *weakest = NULL;
        double critical =
                   ilap_student_critical(1 - rules.false_rate / (double)places, noise.freedom),
               least = INFINITY;
        for (size_t *edge = s->edges.items + 1; edge + 1 < s->edges.items + s->edges.count;
             edge++) {
            double gain = gain_at(s, edge[-1], *edge, edge[1]);
            bool holds =
                gain > pow(critical * noise.lasting, 2) &&
                fabs(size_at(s, edge[-1], *edge, edge[1])) > rules.least_size &&
                chance_of_run(s, edge[-1], *edge, edge[1]) * (double)places < CHANCE_OF_RUN;
            if (!holds && gain < least) weakest = edge, least = gain;
        }
        if (!weakest) return noise;
        s->edges.count--;
        memmove(weakest, weakest + 1,
                (size_t)(s->edges.items + s->edges.count - weakest) * sizeof *weakest);
    }
}

/* How much less squared error a straight line leaves than one level. */
static double gain_of_line(const series *s, size_t from, size_t to) {
    double middle = (double)(from + to - 1) / 2, level = mean_of(s, from, to), along = 0,
           squares = 0;
    for (size_t i = from; i < to; i++) {
        along += ((double)i - middle) * (s->values[i] - level);
        squares += pow((double)i - middle, 2);
    }
    return along * along / squares;
}

/* How many steps from this one on are a slope that was cut into stairs: the most that go one way,
 * and that a straight line fits about as well. 0 if it is a step of its own. */
static size_t count_stairs(const series *s, const size_t *edge, double noise) {
    const size_t *last_edge = s->edges.items + s->edges.count - 1;
    bool rises = size_at(s, edge[-1], *edge, edge[1]) > 0;
    size_t stairs = gain_of_line(s, edge[-1], edge[1]) > gain_at(s, edge[-1], *edge, edge[1]);
    for (const size_t *last = edge + 1;
         last < last_edge && (size_at(s, last[-1], *last, last[1]) > 0) == rises; last++) {
        /* A slope may start from a long level, and end in one, so only a stair's length of each
         * counts. */
        size_t from = *edge - ILAP_MIN(*edge - edge[-1], edge[1] - *edge),
               to = *last + ILAP_MIN(last[1] - *last, *last - last[-1]);
        double gain = -(double)(last - edge) * STAIR_COST * noise * noise;
        for (const size_t *own = edge; own <= last; own++)
            gain += gain_at(s, from, *own, ILAP_MIN(own[1], to));
        if (gain_of_line(s, from, to) > gain) stairs = (size_t)(last - edge) + 1;
    }
    return stairs;
}

/* From the level before the first edge to that after the last. */
static ilap_estimate estimate_size(const series *s, const size_t *first, const size_t *last,
                                   noise_level noise) {
    double size = mean_of(s, *last, last[1]) - mean_of(s, first[-1], *first),
           half = ilap_student_critical(ILAP_CONFIDENCE, noise.freedom) * noise.lasting *
                  sqrt(1 / (double)(*first - first[-1]) + 1 / (double)(last[1] - *last));
    return (ilap_estimate){size, size - half, size + half};
}

static ilap_step describe_step(const series *s, const size_t *edge, noise_level noise) {
    size_t from = edge[-1], to = edge[1];
    double as_good = gain_at(s, from, *edge, to) - AS_GOOD * noise.each * noise.each;
    ilap_step step = {*edge, *edge, *edge, estimate_size(s, edge, edge, noise)};
    for (size_t at = from + 1; at < to; at++) {
        if (gain_at(s, from, at, to) < as_good) continue;
        step.earliest = ILAP_MIN(step.earliest, at);
        step.latest = ILAP_MAX(step.latest, at);
    }
    return step;
}

static void list_steps(ilap_arena *arena, const series *s, noise_level noise, ilap_steps *found) {
    for (const size_t *edge = s->edges.items + 1; edge + 1 < s->edges.items + s->edges.count;) {
        size_t stairs = count_stairs(s, edge, noise.each);
        const size_t *last = edge + ILAP_MAX(stairs, 1) - 1;
        ILAP_PUSH(arena, &found->steps,
                  stairs ? (ilap_step){edge[(last - edge) / 2], *edge, *last,
                                       estimate_size(s, edge, last, noise), true}
                         : describe_step(s, edge, noise));
        edge = last + 1;
    }
}

ilap_steps ilap_find_steps(ilap_arena *arena, const double *values, size_t count,
                           ilap_step_rules rules) {
    ilap_arena scratch = {0};
    series s = {count, ILAP_NEW(&scratch, double, count), ILAP_NEW(&scratch, double, count + 1)};
    double rough = rough_noise(&scratch, values, count);
    cut_spikes(&s, values, rough);
    for (size_t i = 0; i < count; i++) s.sums[i + 1] = s.sums[i] + s.values[i];
    propose_steps(&scratch, &s, rough);
    noise_level noise = drop_weak_steps(&s, rules);

    ilap_steps found = {.levels = ILAP_NEW(arena, double, count), noise.each, noise.freedom};
    for (const size_t *edge = s.edges.items; edge + 1 < s.edges.items + s.edges.count; edge++)
        for (size_t i = edge[0]; i < edge[1]; i++) found.levels[i] = mean_of(&s, edge[0], edge[1]);
    list_steps(arena, &s, noise, &found);
    ilap_arena_free(&scratch);
    return found;
}

ilap_estimate ilap_against_last_level(const double *values, size_t count, ilap_step_rules rules,
                                      double value, double confidence) {
    ilap_arena arena = {0};
    ilap_steps found = ilap_find_steps(&arena, values, count, rules);
    size_t start = count - 1;
    while (start && found.levels[start - 1] == found.levels[start]) start--;
    double size = value - found.levels[count - 1],
           half = found.freedom ? ilap_student_critical(confidence, found.freedom) * found.noise *
                                      sqrt(1 + 1 / (double)(count - start))
                                : NAN;
    ilap_arena_free(&arena);
    return (ilap_estimate){size, size - half, size + half};
}
