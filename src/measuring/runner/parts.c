#include "measuring/runner/parts.h"

#include <math.h>
#include <stdlib.h>

#include "core/stats/summary.h"
#include "measures/samples.h"

typedef struct {
    uint64_t name, thread;
    double start_ns, end_ns;
    size_t order, entries; /* a phase that re-enters itself counts once */
    size_t part;
    bool is_top;
} span;

typedef ILAP_LIST(span) spans;

typedef struct {
    ilap_arena *arena, scratch;
    ilap_block *block;
    ilap_parts *parts;
    const ilap_strings *names;
    size_t call, next_part;
    double total_ns;
    spans all; /* by start, the outer first */
} context;

static const char *name_of(const context *c, uint64_t number) {
    return number ? c->names->items[number - 1] : NULL;
}

static int by_start(const void *left, const void *right) {
    const span *a = left, *b = right;
    if (a->start_ns != b->start_ns) return a->start_ns < b->start_ns ? -1 : 1;
    return a->order < b->order ? -1 : 1;
}

/* A phase may be ended by another thread than began it, as a completion callback does. */
static span *find_open(const spans *open, const ilap_event *event) {
    span *found = NULL;
    ILAP_EACH (s, open)
        if (s->name == event->name &&
            (s->thread == event->thread || (!found && event->kind == ILAP_EVENT_END)))
            found = s;
    return found;
}

/* What began before the call or outlasts it is cut to the call. */
static void pair_events(context *c, const ilap_events *events) {
    spans open = {0};
    ILAP_EACH (event, events) {
        if (event->kind == ILAP_EVENT_MARK) continue;
        span *s = find_open(&open, event);
        size_t index = (size_t)(event - events->items);
        double at_ns = fmin((double)event->at_ns, c->total_ns);
        if (event->kind == ILAP_EVENT_BEGIN && s) {
            s->entries++;
        } else if (event->kind == ILAP_EVENT_BEGIN) {
            ILAP_PUSH(&c->scratch, &open,
                      {event->name, event->thread, at_ns, c->total_ns, events->count + index, 1});
        } else if (!s) {
            ILAP_PUSH(&c->scratch, &c->all,
                      {event->name, event->thread, 0, at_ns, events->count - 1 - index});
        } else if (!--s->entries) {
            s->end_ns = fmax(at_ns, s->start_ns);
            ILAP_PUSH(&c->scratch, &c->all, *s);
            *s = open.items[--open.count];
        }
    }
    ILAP_EACH (s, &open) ILAP_PUSH(&c->scratch, &c->all, *s);
    if (c->all.count) qsort(c->all.items, c->all.count, sizeof(span), by_start);
}

static const char *name_gap(ilap_arena *arena, const char *before, const char *after) {
    if (before && after) return ilap_format(arena, "%s to %s", before, after);
    if (before) return ilap_format(arena, "after %s", before);
    return after ? ilap_format(arena, "before %s", after) : "in no phase";
}

static void pad(ilap_arena *arena, ilap_part *part, size_t calls) {
    while (part->ns.count < calls) {
        ILAP_PUSH(arena, &part->ns, NAN);
        ILAP_PUSH(arena, &part->overlap_ns, 0);
        ILAP_PUSH(arena, &part->start_ns, NAN);
        ILAP_PUSH(arena, &part->end_ns, NAN);
    }
}

static ilap_part *part_for(context *c, ilap_part wanted) {
    /* Calls mostly repeat one order, so the search starts where the last one ended. */
    for (size_t left = c->parts->count; left; left--) {
        ilap_part *part = &c->parts->items[c->next_part++ % c->parts->count];
        if (part->kind == wanted.kind && part->names[0] == wanted.names[0] &&
            part->names[1] == wanted.names[1] && part->parent == wanted.parent)
            return part;
    }
    const char *first = name_of(c, wanted.names[0]), *second = name_of(c, wanted.names[1]);
    wanted.name =
        wanted.kind == ILAP_GAP ? name_gap(c->arena, first, second) : ilap_strdup(c->arena, first);
    if (wanted.kind == ILAP_MARK && second) wanted.since = ilap_strdup(c->arena, second);
    ILAP_PUSH(c->arena, c->parts, wanted);
    return &c->parts->items[c->parts->count - 1];
}

/* Repeats add up, but of a repeated mark the first counts. */
static void occur(context *c, ilap_part *part, double ns, double start_ns, double end_ns) {
    pad(c->arena, part, c->call + 1);
    double *sum = &part->ns.items[c->call];
    part->count++;
    if (part->kind == ILAP_MARK && !isnan(*sum)) return;
    *sum = isnan(*sum) ? ns : *sum + ns;
    part->start_ns.items[c->call] = fmin(part->start_ns.items[c->call], start_ns);
    part->end_ns.items[c->call] = fmax(part->end_ns.items[c->call], end_ns);
}

static void keep_moment(context *c, uint64_t name, uint64_t thread, double start_ns, double ns) {
    enum { MOST_MOMENTS = 1000 };
    if (!c->call && c->block->first_call.count < MOST_MOMENTS)
        ILAP_PUSH(c->arena, &c->block->first_call,
                  {ilap_strdup(c->arena, name_of(c, name)), (double)thread, start_ns, ns});
}

/* A phase lies within the innermost one of its own thread that holds all of it. */
static void add_spans(context *c) {
    ILAP_LIST(const span *) active = {0};
    ILAP_EACH (s, &c->all) {
        const span *parent = NULL;
        size_t kept = 0;
        ILAP_EACH (outer, &active) {
            if ((*outer)->end_ns <= s->start_ns) continue;
            if ((*outer)->thread == s->thread && (*outer)->end_ns >= s->end_ns) parent = *outer;
            active.items[kept++] = *outer;
        }
        active.count = kept;
        ILAP_PUSH(&c->scratch, &active, s);
        ilap_part *part =
            part_for(c, (ilap_part){ILAP_SPAN, {s->name}, parent ? parent->part + 1 : 0});
        part->on_other_thread |= s->thread != 0;
        s->part = (size_t)(part - c->parts->items);
        s->is_top = !parent;
        occur(c, part, s->end_ns - s->start_ns, s->start_ns, s->end_ns);
        keep_moment(c, s->name, s->thread, s->start_ns, s->end_ns - s->start_ns);
    }
}

/* Each instant belongs to one phase: the calling thread's, or else the one that began first. */
static void add_overlaps(context *c) {
    spans taken = {0}; /* by the calling thread; they do not overlap */
    for (int others = 0; others < 2; others++) {
        double covered_ns = 0;
        size_t next = 0;
        ILAP_EACH (s, &c->all) {
            if (!s->is_top || (s->thread != 0) != others) continue;
            double from_ns = fmin(fmax(s->start_ns, covered_ns), s->end_ns),
                   own_ns = s->end_ns - from_ns;
            covered_ns = fmax(covered_ns, s->end_ns);
            if (!others && own_ns > 0)
                ILAP_PUSH(&c->scratch, &taken, {.start_ns = from_ns, .end_ns = s->end_ns});
            while (others && next < taken.count && taken.items[next].end_ns <= from_ns) next++;
            for (size_t i = next; others && i < taken.count && taken.items[i].start_ns < s->end_ns;
                 i++)
                own_ns -=
                    fmin(taken.items[i].end_ns, s->end_ns) - fmax(taken.items[i].start_ns, from_ns);
            c->parts->items[s->part].overlap_ns.items[c->call] += s->end_ns - s->start_ns - own_ns;
        }
    }
}

static void add_gap(context *c, uint64_t before, uint64_t after, double start_ns, double end_ns) {
    if (end_ns > start_ns)
        occur(c, part_for(c, (ilap_part){ILAP_GAP, {before, after}}), end_ns - start_ns, start_ns,
              end_ns);
}

static void add_gaps(context *c) {
    double covered_ns = 0;
    uint64_t last = 0;
    ILAP_EACH (s, &c->all) {
        if (!s->is_top) continue;
        add_gap(c, last, s->name, covered_ns, s->start_ns);
        if (s->end_ns >= covered_ns) covered_ns = s->end_ns, last = s->name;
    }
    add_gap(c, last, 0, covered_ns, c->total_ns);
}

static const span *named_origin(const context *c, uint64_t name, double at_ns) {
    const span *origin = NULL;
    ILAP_EACH (s, &c->all)
        if (s->name == name && (!origin || s->start_ns <= at_ns)) origin = s;
    return origin;
}

/* The innermost phase that the moment falls in, or else the last to end before it. */
static const span *natural_origin(const context *c, uint64_t thread, double at_ns) {
    const span *around = NULL, *before = NULL;
    ILAP_EACH (s, &c->all) {
        if (s->start_ns > at_ns) break;
        if (s->end_ns >= at_ns && (!around || s->thread == thread || around->thread != thread))
            around = s;
        if (s->end_ns < at_ns && (!before || s->end_ns > before->end_ns)) before = s;
    }
    return around ? around : before;
}

static bool add_marks(context *c, const ilap_events *events) {
    bool all_inside = true;
    ILAP_EACH (event, events) {
        double at_ns = (double)event->at_ns;
        if (event->kind != ILAP_EVENT_MARK) continue;
        all_inside &= at_ns <= c->total_ns;
        if (at_ns > c->total_ns) continue;
        const span *origin = event->since ? named_origin(c, event->since, at_ns)
                                          : natural_origin(c, event->thread, at_ns);
        occur(c, part_for(c, (ilap_part){ILAP_MARK, {event->name, origin ? origin->name : 0}}),
              at_ns - (origin ? origin->start_ns : 0), at_ns, at_ns);
        keep_moment(c, event->name, event->thread, at_ns, NAN);
    }
    return all_inside;
}

bool ilap_add_parts(ilap_arena *arena, ilap_block *block, ilap_parts *parts,
                    const ilap_events *events, const ilap_strings *names) {
    context c = {.arena = arena,
                 .block = block,
                 .parts = parts,
                 .names = names,
                 .call = block->samples_ns.count - 1};
    c.total_ns = block->samples_ns.items[c.call];
    pair_events(&c, events);
    add_spans(&c);
    add_overlaps(&c);
    add_gaps(&c);
    bool all_inside = add_marks(&c, events);
    ILAP_EACH (part, parts) pad(arena, part, c.call + 1);
    ilap_arena_free(&c.scratch);
    return all_inside;
}

static double median_where_present(ilap_arena *arena, const ilap_numbers *values) {
    ilap_numbers present = {0};
    ILAP_EACH (value, values)
        if (!isnan(*value)) ILAP_PUSH(arena, &present, *value);
    return round(ilap_median_of(&present));
}

static void list_outer(ilap_arena *arena, const ilap_parts *parts, const ilap_part *part,
                       ilap_strings *names) {
    if (!part->parent) return;
    list_outer(arena, parts, &parts->items[part->parent - 1], names);
    ILAP_PUSH(arena, names, parts->items[part->parent - 1].name);
}

void ilap_finish_parts(ilap_arena *arena, ilap_block *block, const ilap_parts *parts) {
    ilap_arena scratch = {0};
    ILAP_EACH (part, parts) {
        ilap_block_phase phase = {{part->name, part->kind, part->since},
                                  part->on_other_thread,
                                  (double)part->count,
                                  median_where_present(&scratch, &part->start_ns),
                                  median_where_present(&scratch, &part->end_ns),
                                  part->ns};
        list_outer(arena, parts, part, &phase.id.within);
        if (ilap_mean(part->overlap_ns.items, part->overlap_ns.count) > 0)
            phase.overlap_ns = part->overlap_ns;
        ILAP_PUSH(arena, &block->phases, phase);
    }
    ilap_arena_free(&scratch);
}
