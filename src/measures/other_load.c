#include "measures/other_load.h"

#include <math.h>

#include "core/base/text.h"
#include "measures/samples.h"

/* Less than this is the usual background: of one CPU kept busy, and of the calls disturbed. */
#define LEAST_LOAD 0.25
#define LEAST_SHARE 0.05
/* A short run may meet one or two by chance. */
enum { FEWEST_BLOCKS = 3 };

#define STOP_IT "Stop that work, or keep away from it with --cpus and fewer --threads."

typedef struct {
    double calls, disturbed_calls, disturbed_blocks, stolen_blocks;
    double slow_calls, disturbed_slow_calls; /* those beyond their variant's p90 */
    double counted_calls, threads;
    double load, calm_load; /* CPUs that other work kept busy, summed over calls */
} tally;

static void add_block(tally *t, const ilap_block *block, double p90_ns) {
    double calls = (double)block->samples_ns.count, slow_calls = 0,
           load = calls * fmax(block->other_load_cpus, 0);
    ILAP_EACH (call_ns, &block->samples_ns) slow_calls += *call_ns > p90_ns;
    t->calls += calls;
    t->slow_calls += slow_calls;
    t->counted_calls += isnan(block->other_load_cpus) ? 0 : calls;
    t->threads = fmax(t->threads, block->threads);
    t->load += load;
    t->calm_load += block->disturbed_by ? 0 : load;
    if (!block->disturbed_by) return;
    t->disturbed_calls += calls;
    t->disturbed_slow_calls += slow_calls;
    t->disturbed_blocks++;
    t->stolen_blocks += ilap_equal(block->disturbed_by, ILAP_BY_HYPERVISOR);
}

static void add_variant(tally *t, const ilap_variant_result *variant) {
    if (!ilap_variant_is_ok(variant)) return;
    t->threads = fmax(t->threads, ilap_effective(&variant->settings, "threads"));
    ILAP_EACH_BLOCK (block, variant) add_block(t, block, variant->latency_ns.p90);
}

static tally count_calls(const ilap_result *result) {
    tally t = {0};
    ILAP_EACH (variant, &result->variants) add_variant(&t, variant);
    return t;
}

double ilap_disturbed_share(const ilap_result *result) {
    tally t = count_calls(result);
    return t.counted_calls > 0 ? round(1000 * t.disturbed_calls / t.calls) / 1000 : NAN;
}

/* On a large machine, a little other work matters only if it needs the same CPUs. The blocks tell
 * of the CPUs in use, but count a worker's own processes as other work, which the whole run does
 * not. */
static bool is_loaded(const ilap_result *result, const tally *t, double cpus) {
    double load = result->sampling.other_load_cpus;
    return t->threads > 0 && load >= LEAST_LOAD && (load + t->threads > cpus || load >= cpus / 4) &&
           t->load >= LEAST_LOAD * t->counted_calls;
}

/* Where they fell, if that is far from even: on one variant, or else on the tail. */
static const char *describe_spread(ilap_result *result, const tally *all) {
    enum { LOPSIDED = 3, FEWEST_TO_TELL = 10 };
    ILAP_EACH (variant, &result->variants) {
        tally own = {0};
        add_variant(&own, variant);
        double share = own.disturbed_calls / own.calls,
               others = (all->disturbed_calls - own.disturbed_calls) / (all->calls - own.calls);
        if (own.disturbed_blocks >= FEWEST_TO_TELL && share > LOPSIDED * others)
            return ilap_format(result->arena, " (%.0f%% of those of %s)", 100 * share,
                               variant->name);
    }
    bool make_the_tail = all->slow_calls >= FEWEST_TO_TELL &&
                         2 * all->disturbed_slow_calls > all->slow_calls &&
                         2 * all->disturbed_calls < all->calls;
    return make_the_tail ? ilap_format(result->arena, " (%.0f%% of the slowest tenth)",
                                       100 * all->disturbed_slow_calls / all->slow_calls)
                         : "";
}

static const char *describe_effect(const ilap_result *result) {
    size_t speedups = 0, calm = 0;
    ILAP_EACH (variant, &result->variants) {
        speedups += variant->speedup.baseline != NULL;
        calm += variant->speedup.calm_launches > 0;
    }
    if (!speedups) return "Every figure includes those calls";
    if (!calm) return "Every figure includes those calls, so a speedup holds only under this load";
    return calm == speedups
               ? "A speedup leaves the disturbed calls out, and all else includes them"
               : "Some speedups leave the disturbed calls out, and all else includes them";
}

void ilap_warn_of_other_load(ilap_result *result, double cpus) {
    tally t = count_calls(result);
    double percent = 100 * t.disturbed_calls / t.calls;
    bool has_load = is_loaded(result, &t, cpus),
         marks_miss_it = has_load && t.calm_load > t.load / 2,
         has_marks =
             t.disturbed_blocks >= FEWEST_BLOCKS && t.disturbed_calls >= LEAST_SHARE * t.calls,
         is_stolen = 2 * t.stolen_blocks > t.disturbed_blocks;
    if (has_marks && !marks_miss_it)
        ilap_warn(result, "other_load", "%s disturbed %.0f%% of the calls%s. %s. %s",
                  is_stolen ? "the hypervisor's other guests" : "other work", percent,
                  describe_spread(result, &t), describe_effect(result),
                  is_stolen ? "A machine with cores of its own would be steadier." : STOP_IT);
    else if (has_load)
        ilap_warn(result, "other_load",
                  "other work kept %.1f of the %.0f usable CPUs busy%s. That slows calls, and can "
                  "change a speedup. " STOP_IT,
                  result->sampling.other_load_cpus, cpus,
                  has_marks ? ilap_format(result->arena,
                                          ", and disturbed %.0f%% of the calls or more", percent)
                            : "");
}
