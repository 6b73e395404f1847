#include "report/operators.h"

#include "base/text.h"
#include "base/units.h"
#include "report/changes.h"
#include "report/phrases.h"
#include "report/summary.h"
#include "report/table.h"
#include "result/json.h"

#include <math.h>
#include <string.h>

/* Rows shown without --verbose. */
enum { MOST_OPERATORS = 12, MOST_NODES = 8 };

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

static void say_operators(ilap_page *page, const json_t *profile, size_t most) {
    ilap_table t = {.arena = page->text.arena};
    const json_t *operators = ilap_get(profile, "operators");
    double call_ns = ilap_get_number(profile, "call_ns"), others_ns = 0;
    ILAP_EACH_JSON (op, operators) {
        if (op_index >= most) {
            others_ns += ilap_get_number(op, "ns");
            continue;
        }
        ilap_add_text(&t, "operator", ilap_get_text(op, "name"), ILAP_PLAIN);
        ilap_add_figure(&t, "count", phrase_count(t.arena, ilap_get_number(op, "count")));
        ilap_add_time(&t, "time", ilap_get_number(op, "ns"));
        ilap_add_figure(&t, "share", ilap_phrase_share(t.arena, ilap_get_number(op, "share")));
        ilap_add_text(&t, "device", ilap_join_json(t.arena, ilap_get(op, "devices"), ", "),
                      ILAP_PLAIN);
        ilap_end_row(&t);
    }
    if (json_array_size(operators) > most)
        add_total(&t, ilap_format(t.arena, "%zu more", json_array_size(operators) - most),
                  others_ns, call_ns, ILAP_DIM);
    add_total(&t, "in no node", ilap_get_number(profile, "unaccounted_ns"), call_ns, ILAP_DIM);
    add_total(&t, "a profiled call", call_ns, call_ns, ILAP_BOLD);
    ilap_say_grid(page, &t.grid);
}

/* Those on `device`, or all with NULL; the slowest first. */
static void say_nodes(ilap_page *page, const json_t *profile, const char *heading,
                      const char *device, size_t most) {
    ilap_table t = {.arena = page->text.arena};
    ilap_ranking nodes = ilap_rank_by(t.arena, ilap_get(profile, "nodes"), "ns");
    size_t count = 0;
    ILAP_EACH (node, &nodes) {
        const char *inputs = ilap_get_text(*node, "inputs"),
                   *outputs = ilap_get_text(*node, "outputs");
        if ((device && !ilap_is(*node, "device", device)) || count++ >= most) continue;
        ilap_add_text(&t, heading, ilap_get_text(*node, "name"), ILAP_PLAIN);
        ilap_add_text(&t, "operator", ilap_get_text(*node, "op"), ILAP_PLAIN);
        ilap_add_figure(&t, "count", phrase_count(t.arena, ilap_get_number(*node, "count")));
        ilap_add_time(&t, "time", ilap_get_number(*node, "ns"));
        ilap_add_text(&t, "device", device ? NULL : ilap_get_text(*node, "device"), ILAP_PLAIN);
        /* The first two inputs are the data; the rest are mostly scales and biases. */
        const char *second = inputs ? strstr(inputs, "], ") : NULL,
                   *third = second ? strstr(second + 1, "], ") : NULL;
        if (third && most != SIZE_MAX)
            inputs = ilap_format(t.arena, "%.*s], ...", (int)(third - inputs), inputs);
        ilap_add_text(&t, "shapes",
                      outputs ? ilap_format(t.arena, "%s → %s", inputs ? inputs : "", outputs)
                              : NULL,
                      ILAP_DIM);
        ilap_end_row(&t);
    }
    if (count) ilap_end_line(page);
    ilap_say_grid(page, &t.grid);
    if (count <= most) return;
    ilap_say(page, ILAP_DIM, "and %zu more, which --verbose and --csv list", count - most);
    ilap_end_line(page);
}

static void say_crossings(ilap_page *page, const json_t *profile, size_t most) {
    ilap_table t = {.arena = page->text.arena};
    double total = 0;
    ILAP_EACH_JSON (crossing, ilap_get(profile, "crossings")) {
        total += ilap_get_number(crossing, "count");
        if (crossing_index >= most) continue;
        ilap_add_text(&t, "crossing",
                      ilap_format(t.arena, "%s → %s", ilap_get_text(crossing, "from"),
                                  ilap_get_text(crossing, "to")),
                      ILAP_PLAIN);
        ilap_add_text(&t, "before the node", ilap_get_text(crossing, "node"), ILAP_PLAIN);
        ilap_add_figure(&t, "count", phrase_count(t.arena, ilap_get_number(crossing, "count")));
        ilap_end_row(&t);
    }
    ilap_end_line(page);
    ilap_say_grid(page, &t.grid);
    ilap_say(page, ILAP_PLAIN, "A call crosses between devices %.6g time%s.", total,
             total == 1 ? "" : "s");
    ilap_end_line(page);
}

static void say_profile(ilap_page *page, const json_t *variant, bool verbose) {
    ilap_arena *arena = page->text.arena;
    const json_t *profile = ilap_get(variant, "profile");
    size_t most = verbose ? SIZE_MAX : MOST_NODES;
    ilap_say_title(page, ilap_phrase_label(arena, variant));
    say_operators(page, profile, verbose ? SIZE_MAX : MOST_OPERATORS);
    ilap_say(page, ILAP_PLAIN, "With the profiler on, a call takes %s times as long.",
             ilap_phrase_speedup(arena, ilap_get(profile, "overhead")));
    ilap_end_line(page);
    say_nodes(page, profile, "slowest nodes", NULL, most);
    if (!ilap_get(profile, "crossings")) return;
    say_nodes(page, profile, "stayed on the CPU", "cpu", most);
    say_crossings(page, profile, most);
}

/* "MatMul, FusedMatMul → DynamicQuantizeMatMul", where the group is more than its name. */
static const char *phrase_members(ilap_arena *arena, const json_t *change) {
    const char *name = ilap_get_text(change, "name"),
               *before = ilap_join_json(arena, ilap_get(change, "baseline_operators"), ", "),
               *after = ilap_join_json(arena, ilap_get(change, "operators"), ", ");
    if (before && after && !ilap_equal(before, after))
        return ilap_format(arena, "%s → %s", before, after);
    const char *only = before ? before : after;
    return ilap_equal(only, name) ? NULL : only;
}

static void say_changes(ilap_page *page, const json_t *variant, size_t most) {
    ilap_table t = {.arena = page->text.arena};
    double others_ns = 0;
    const json_t *changes = ilap_get(variant, "operator_changes");
    ILAP_EACH_JSON (change, changes) {
        if (change_index >= most) {
            others_ns += ilap_get_number(change, "change_ns.value");
            continue;
        }
        ilap_add_text(&t, "", ilap_get_text(change, "name"), ILAP_PLAIN);
        ilap_add_change_cells(&t, variant, change);
        ilap_add_text(&t, "made of", phrase_members(t.arena, change), ILAP_DIM);
        ilap_end_row(&t);
    }
    ilap_say_title(page, ilap_format(t.arena, "%s against %s", ilap_get_text(variant, "name"),
                                     ilap_get_text(variant, "speedup.baseline")));
    ilap_say_grid(page, &t.grid);
    if (json_array_size(changes) <= most) return;
    ilap_say(page, ILAP_DIM, "and %zu more, together %s", json_array_size(changes) - most,
             phrase_signed(t.arena, others_ns));
    ilap_end_line(page);
}

void ilap_say_operator_tables(ilap_page *page, const json_t *result, bool verbose) {
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        if (ilap_get(variant, "profile")) say_profile(page, variant, verbose);
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        if (ilap_get(variant, "operator_changes"))
            say_changes(page, variant, verbose ? SIZE_MAX : MOST_NODES);
    ilap_say_answers(page, result);
}

static const char *phrase_cause(ilap_arena *arena, const json_t *change) {
    const char *name = ilap_get_text(change, "name"), *ending = strchr(name, ' ') ? "" : "s";
    double before_ns = ilap_get_number(change, "baseline_ns"),
           after_ns = ilap_get_number(change, "ns");
    if (!ilap_get(change, "baseline_operators"))
        return ilap_format(arena, "%s add%s %s", name, ending,
                           ilap_format_duration(arena, after_ns));
    if (!ilap_get(change, "operators"))
        return ilap_format(arena, "%s (%s) %s gone or fused", name,
                           ilap_format_duration(arena, before_ns), *ending ? "is" : "are");
    return ilap_format(arena, "%s %s → %s", name, ilap_format_duration(arena, before_ns),
                       ilap_format_duration(arena, after_ns));
}

static void say_causes(ilap_page *page, const json_t *variant) {
    ilap_arena *arena = page->text.arena;
    const json_t *changes = ilap_get(variant, "operator_changes"),
                 *account = ilap_get(variant, "operator_account");
    ilap_strings causes = {0};
    ILAP_EACH_JSON (change, changes) {
        bool is_sure = ilap_is(change, "verdict", "faster") || ilap_is(change, "verdict", "slower");
        bool is_new = !ilap_get(change, "baseline_operators") &&
                      ilap_get_number(change, "change_ns.low") >
                          0.005 * ilap_get_number(variant, "latency_ns.median");
        if ((is_sure && causes.count < 3) || (is_new && causes.count < 4))
            ILAP_PUSH(arena, &causes, phrase_cause(arena, change));
    }
    ilap_say(page, ILAP_PLAIN, "%s: ", ilap_get_text(variant, "name"));
    if (causes.count)
        ilap_say(page, ILAP_BOLD, "%s", ilap_join(arena, &causes, "; "));
    else
        ilap_say(page, ILAP_PLAIN, "no operator's change is sure");
    if (!causes.count && json_array_size(changes))
        ilap_say(page, ILAP_PLAIN, " from %.0f launch%s; the largest is in %s",
                 ilap_get_number(variant, "speedup.launches"),
                 ilap_get_number(variant, "speedup.launches") == 1 ? "" : "es",
                 ilap_get_text(json_array_get(changes, 0), "name"));
    ilap_say(page, ILAP_PLAIN, ".");
    ilap_end_line(page);
    ilap_say(page, ILAP_PLAIN,
             "Operators account for %s of the %s; the remainder, %s, is time in no node, the "
             "profiler's own, and noise.",
             phrase_signed(arena, ilap_get_number(account, "operators_ns")),
             phrase_signed(arena, ilap_get_number(account, "difference_ns")),
             phrase_signed(arena, ilap_get_number(account, "remainder_ns")));
    ilap_end_line(page);
}

void ilap_say_operator_summary(ilap_page *page, const json_t *result) {
    ilap_say_summary(page, result);
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        const json_t *largest = json_array_get(ilap_get(variant, "profile.operators"), 0);
        if (ilap_get(variant, "operator_account")) say_causes(page, variant);
        if (!largest || ilap_get(variant, "operator_account") ||
            ilap_is_a_baseline(result, variant))
            continue;
        ilap_say(page, ILAP_PLAIN, "%s: ", ilap_get_text(variant, "name"));
        ilap_say(page, ILAP_BOLD, "%s", ilap_get_text(largest, "name"));
        ilap_say(page, ILAP_PLAIN, " is %s of a call.",
                 ilap_phrase_share(page->text.arena, ilap_get_number(largest, "share")));
        ilap_end_line(page);
    }
}
