#include "experiments/profile/view.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/stats/summary.h"
#include "experiments/profile/fields.h"
#include "experiments/profile/plots.h"
#include "render/text/phrases.h"
#include "render/text/summary.h"
#include "render/text/table.h"

/* A new operator is named as a cause if it surely takes this share of a call. */
#define NOTABLE_SHARE 0.005

/* Rows shown without --verbose. */
enum { MOST_OPERATORS = 8, MOST_NODES = 5, MOST_CHANGES = 8 };

static const char *phrase_count(ilap_arena *arena, double count) {
    return ilap_format(arena, "%.6g", count);
}

static const char *phrase_signed(ilap_arena *arena, double ns) {
    return ilap_phrase_time(arena, (ilap_estimate){ns, NAN, NAN}, true);
}

static void add_total(ilap_table *t, const char *name, double ns, double call_ns,
                      ilap_style style) {
    ilap_add_text(t, "operator", name, style);
    ilap_add_figure(t, "count", NULL);
    ilap_add_time(t, "time", ns);
    ilap_add_figure(t, "share", ilap_phrase_share(t->arena, ns / call_ns));
    ilap_end_row(t);
}

static void say_operators(ilap_page *page, const ilap_profile *profile, size_t most) {
    ilap_table t = {.arena = page->text.arena};

    double call_ns = profile->call_ns, others_ns = 0;
    ILAP_EACH (op, &profile->operators) {
        if (ILAP_INDEX(op, &profile->operators) >= most) {
            others_ns += op->ns;
            continue;
        }
        ilap_add_text(&t, "operator", op->name, ILAP_PLAIN);
        ilap_add_figure(&t, "count", phrase_count(t.arena, op->count));
        ilap_add_time(&t, "time", op->ns);
        ilap_add_figure(&t, "share", ilap_phrase_share(t.arena, op->share));
        ilap_add_text(&t, "device", ilap_phrase_list(t.arena, &op->devices, ", "), ILAP_PLAIN);
        ilap_end_row(&t);
    }
    if (profile->operators.count > most)
        add_total(&t, ilap_format(t.arena, "%zu more", profile->operators.count - most), others_ns,
                  call_ns, ILAP_DIM);
    add_total(&t, profile->unaccounted_ns < 0 ? "less the overlap" : "in no node",
              fabs(profile->unaccounted_ns), call_ns, ILAP_DIM);
    add_total(&t, "a profiled call", call_ns, call_ns, ILAP_BOLD);
    ilap_say_grid(page, &t.grid);
}

/* Those on `device`, or all with NULL; the slowest first. */
static void say_nodes(ilap_page *page, const ilap_profile *profile, const char *heading,
                      const char *device, size_t most) {
    ilap_table t = {.arena = page->text.arena};
    const size_t *order = ILAP_RANK(t.arena, &profile->nodes, ns);
    size_t count = 0;
    for (size_t i = 0; i < profile->nodes.count; i++) {
        const ilap_profiled_node *node = &profile->nodes.items[order[i]];
        const char *inputs = node->inputs, *outputs = node->outputs;
        if ((device && !ilap_equal(node->device, device)) || count++ >= most) continue;
        ilap_add_text(&t, heading, node->name, ILAP_PLAIN);
        ilap_add_text(&t, "operator", node->op, ILAP_PLAIN);
        ilap_set_need(&t, ILAP_WANTED);
        ilap_add_figure(&t, "count", phrase_count(t.arena, node->count));
        ilap_set_need(&t, ILAP_IF_ROOM);
        ilap_add_time(&t, "time", node->ns);
        ilap_add_text(&t, "device", device || !profile->crossings.items ? NULL : node->device,
                      ILAP_PLAIN);
        /* The first two inputs are the data; the rest are mostly scales and biases. */
        const char *second = inputs ? strstr(inputs, "], ") : NULL,
                   *third = second ? strstr(second + 1, "], ") : NULL;
        if (third && most != SIZE_MAX)
            inputs = ilap_format(t.arena, "%.*s], ...", (int)(third - inputs), inputs);
        ilap_add_text(&t, "shapes",
                      outputs ? ilap_format(t.arena, "%s → %s", inputs ? inputs : "", outputs)
                              : NULL,
                      ILAP_DIM);
        ilap_set_need(&t, ILAP_IF_ROOM);
        ilap_end_row(&t);
    }
    if (count) ilap_end_line(page);
    ilap_say_grid(page, &t.grid);
    if (count <= most) return;
    ILAP_SAY_LINE(page, ILAP_DIM, "and %zu more, which --verbose and --csv list", count - most);
}

static void say_crossings(ilap_page *page, const ilap_profile *profile, size_t most) {
    ilap_table t = {.arena = page->text.arena};
    double total = 0;
    ILAP_EACH (crossing, &profile->crossings) {
        total += crossing->count;
        if (ILAP_INDEX(crossing, &profile->crossings) >= most) continue;
        ilap_add_text(&t, "crossing", ilap_format(t.arena, "%s → %s", crossing->from, crossing->to),
                      ILAP_PLAIN);
        ilap_add_text(&t, "before the node", crossing->node, ILAP_PLAIN);
        ilap_add_figure(&t, "count", phrase_count(t.arena, crossing->count));
        ilap_end_row(&t);
    }
    ilap_end_line(page);
    ilap_say_grid(page, &t.grid);
    ILAP_SAY_LINE(page, ILAP_PLAIN, "A call crosses between devices %.6g time%s.", total,
                  total == 1 ? "" : "s");
}

static void say_profile(ilap_page *page, const ilap_variant_result *variant) {
    ilap_arena *arena = page->text.arena;
    const ilap_profile *profile = ilap_profile_of(variant);
    size_t most = page->verbose ? SIZE_MAX : MOST_NODES;
    ilap_say_title(page, ilap_phrase_label(arena, variant));
    say_operators(page, profile, page->verbose ? SIZE_MAX : MOST_OPERATORS);
    ILAP_SAY_LINE(page, ILAP_PLAIN, "With the profiler on, a call takes %s times as long.",
                  ilap_phrase_speedup(arena, profile->overhead));
    say_nodes(page, profile, "slowest nodes", NULL, most);
    if (!profile->crossings.items) return;
    say_nodes(page, profile, "stayed on the CPU", "cpu", most);
    say_crossings(page, profile, most);
}

/* "MatMul, FusedMatMul → DynamicQuantizeMatMul", where the group is more than its name. */
static const char *phrase_members(ilap_arena *arena, const ilap_operator_change *change) {
    const char *name = change->name,
               *before = ilap_phrase_list(arena, &change->baseline_operators, ", "),
               *after = ilap_phrase_list(arena, &change->operators, ", ");
    if (before && after && !ilap_equal(before, after))
        return ilap_format(arena, "%s → %s", before, after);
    const char *only = before ? before : after;
    return ilap_equal(only, name) ? NULL : only;
}

static void say_changes(ilap_page *page, const ilap_variant_result *variant, size_t most) {
    ilap_table t = {.arena = page->text.arena};
    double others_ns = 0;
    const ilap_operator_changes *changes = &ilap_operators_of(variant)->operator_changes;
    ILAP_EACH (change, changes) {
        if (ILAP_INDEX(change, changes) >= most) {
            others_ns += change->change.change_ns.value;
            continue;
        }
        ilap_add_text(&t, "", change->name, ILAP_PLAIN);
        ilap_add_change(&t, variant, &change->change);
        ilap_add_text(&t, "made of", phrase_members(t.arena, change), ILAP_DIM);
        ilap_set_need(&t, ILAP_IF_ROOM);
        ilap_end_row(&t);
    }
    ilap_say_title(
        page, ilap_format(t.arena, "%s against %s", variant->name, ilap_baseline_name(variant)));
    ilap_say_grid(page, &t.grid);
    if (changes->count <= most) return;
    ILAP_SAY_LINE(page, ILAP_DIM, "and %zu more, together %s", changes->count - most,
                  phrase_signed(t.arena, others_ns));
}

/* Where variants are compared, what changed is the answer. Each one's own operators are then
 * detail, unless they crossed between devices. */
static void say_tables(ilap_page *page, const ilap_result *result) {
    bool has_changes = false;
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_operators_of(variant)->operator_changes.items) continue;
        has_changes = true;
        say_changes(page, variant, page->verbose ? SIZE_MAX : MOST_CHANGES);
    }
    ILAP_EACH (variant, &result->variants) {
        const ilap_profile *profile = ilap_profile_of(variant);
        bool is_in_changes = ilap_operators_of(variant)->operator_changes.items ||
                             (has_changes && ilap_is_a_baseline(result, variant));
        if (isfinite(profile->call_ns) &&
            (ilap_shows_detail(page) || !is_in_changes || profile->crossings.items))
            say_profile(page, variant);
    }
    ilap_say_main_table_if_compared(page, result);
}

static const char *phrase_cause(ilap_arena *arena, const ilap_operator_change *change) {
    const char *name = change->name, *ending = strchr(name, ' ') ? "" : "s";
    double before_ns = change->change.baseline_ns, after_ns = change->change.ns;
    if (!change->baseline_operators.items)
        return ilap_format(arena, "%s add%s %s", name, ending,
                           ilap_format_duration(arena, after_ns));
    if (!change->operators.items)
        return ilap_format(arena, "%s (%s) %s gone or fused", name,
                           ilap_format_duration(arena, before_ns), *ending ? "is" : "are");
    return ilap_format(arena, "%s %s → %s", name, ilap_format_duration(arena, before_ns),
                       ilap_format_duration(arena, after_ns));
}

/* Parts can account only for a difference that is there, and not for more than all of it. */
static void say_account(ilap_page *page, const ilap_variant_result *variant) {
    ilap_arena *arena = page->text.arena;
    const ilap_operator_account *account = &ilap_operators_of(variant)->operator_account;
    ilap_verdict verdict = ilap_like_speedup(variant).verdict;
    double share = account->operators_ns / account->difference_ns;
    if (verdict != ILAP_FASTER && verdict != ILAP_SLOWER) return;
    ILAP_SAY_LINE(
        page, ILAP_PLAIN,
        share >= 0 && share <= 1
            ? "Operators account for %s of the %s; the remainder, %s, is time in no node, "
              "the profiler's own, and noise."
            : "Under the profiler the operators change by %s, and without it a call by "
              "%s; the %s between them is time in no node, the profiler's own, and noise.",
        phrase_signed(arena, account->operators_ns), phrase_signed(arena, account->difference_ns),
        phrase_signed(arena, account->remainder_ns));
}

static void say_causes(ilap_page *page, const ilap_variant_result *variant) {
    ilap_arena *arena = page->text.arena;
    const ilap_operator_changes *changes = &ilap_operators_of(variant)->operator_changes;
    ilap_speedup speedup = ilap_like_speedup(variant);
    ilap_strings causes = {0};
    ILAP_EACH (change, changes) {
        bool is_sure =
            change->change.verdict == ILAP_FASTER || change->change.verdict == ILAP_SLOWER;
        bool is_new =
            !change->baseline_operators.items &&
            change->change.change_ns.low > NOTABLE_SHARE * variant->latency_ns.median.value;
        if ((is_sure && causes.count < 3) || (is_new && causes.count < 4))
            ILAP_PUSH(arena, &causes, phrase_cause(arena, change));
    }
    ilap_say(page, ILAP_PLAIN, "%s: ", variant->name);
    if (causes.count)
        ilap_say(page, ILAP_BOLD, "%s", ilap_join(arena, &causes, "; "));
    else
        ilap_say(page, ILAP_PLAIN, "no operator's change is sure");
    if (!causes.count)
        ilap_say(page, ILAP_PLAIN, " from %.0f launch%s", speedup.launches,
                 speedup.launches == 1 ? "" : "es");
    if (!causes.count && changes->count && speedup.verdict != ILAP_SAME)
        ilap_say(page, ILAP_PLAIN, "; the largest is in %s", changes->items[0].name);
    ILAP_SAY_LINE(page, ILAP_PLAIN, ".");
    say_account(page, variant);
}

static void say_summary(ilap_page *page, const ilap_result *result) {
    ilap_say_summary(page, result);
    ILAP_EACH (variant, &result->variants) {
        const ilap_operators *own = ilap_operators_of(variant);
        bool is_compared = isfinite(own->operator_account.difference_ns);
        if (is_compared) say_causes(page, variant);
        if (is_compared || !own->profile.operators.count || ilap_is_a_baseline(result, variant))
            continue;
        const ilap_operator *largest = own->profile.operators.items;
        ilap_say(page, ILAP_PLAIN, "%s: ", variant->name);
        ilap_say(page, ILAP_BOLD, "%s", largest->name);
        ILAP_SAY_LINE(page, ILAP_PLAIN, " is %s of a call.",
                      ilap_phrase_share(page->text.arena, largest->share));
    }
}

const ilap_view ilap_profile_view = {
    .title = "Operators",
    .tables = say_tables,
    .csv = {"variants", ILAP_VARIANT_COLUMNS "call_ns=profile.call_ns error", "profile.nodes",
            "node=name operator=op device count time_ns=ns inputs outputs"},
    .summary = say_summary,
    .plots = ilap_plot_operators,
    .trace = ilap_trace_operators};
