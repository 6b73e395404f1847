#include "measures/other_load.h"

#include <math.h>

#include "measures/samples.h"

/* Less than this is the usual background: of one CPU kept busy, and of the calls disturbed. */
#define LEAST_LOAD 0.25
#define LEAST_SHARE 0.05
/* A short run may meet one or two by chance. */
enum { FEWEST_BLOCKS = 3 };

typedef struct {
    bool was_counted;
    double calls, disturbed_calls, disturbed_blocks, stolen_blocks;
    double slow_calls, disturbed_slow_calls; /* those beyond their variant's p90 */
} tally;

static void add_block(tally *t, const ilap_block *block, double p90_ns) {
    double calls = (double)block->samples_ns.count, slow_calls = 0;
    ILAP_EACH (call_ns, &block->samples_ns) slow_calls += *call_ns > p90_ns;
    t->was_counted |= !isnan(block->other_load_cpus);
    t->calls += calls;
    t->slow_calls += slow_calls;
    if (!block->disturbed) return;
    t->disturbed_calls += calls;
    t->disturbed_slow_calls += slow_calls;
    t->disturbed_blocks++;
    t->stolen_blocks += block->stolen_ns > block->wait_ns;
}

static tally count_calls(const ilap_result *result) {
    tally t = {0};
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_variant_is_ok(variant)) continue;
        ILAP_EACH_BLOCK (block, variant) add_block(&t, block, variant->latency_ns.p90);
    }
    return t;
}

double ilap_disturbed_share(const ilap_result *result) {
    tally t = count_calls(result);
    return t.was_counted ? round(1000 * t.disturbed_calls / t.calls) / 1000 : NAN;
}

/* On a large machine, a little other work matters only if it needs the same CPUs. */
static bool is_loaded(const ilap_result *result, double cpus) {
    double load = result->sampling.other_load_cpus, threads = 0;
    ILAP_EACH (variant, &result->variants)
        if (ilap_variant_is_ok(variant))
            threads = fmax(threads, ilap_effective(&variant->settings, "threads"));
    return threads > 0 && load >= LEAST_LOAD && (load + threads > cpus || load >= cpus / 4);
}

static const char *describe_effect(const ilap_result *result) {
    size_t speedups = 0, calm = 0;
    ILAP_EACH (variant, &result->variants) {
        speedups += variant->speedup.baseline != NULL;
        calm += variant->speedup.calm_launches > 0;
    }
    if (!speedups) return "They are in every figure";
    if (!calm)
        return "Too few were left to compare on their own, so they are in every figure, and can "
               "change a speedup";
    return calm == speedups ? "A speedup leaves them out, and the times keep them"
                            : "The times keep them, and so does a speedup where too few were left";
}

void ilap_warn_of_other_load(ilap_result *result, double cpus) {
    ilap_arena *arena = result->arena;
    const char *stop = "Stop that work, or keep away from it with --cpus and fewer --threads.";
    tally t = count_calls(result);
    if (t.disturbed_blocks >= FEWEST_BLOCKS && t.disturbed_calls >= LEAST_SHARE * t.calls) {
        bool is_stolen = 2 * t.stolen_blocks > t.disturbed_blocks;
        const char *tail = t.slow_calls > 0
                               ? ilap_format(arena, ", and %.0f%% of the slowest tenth",
                                             100 * t.disturbed_slow_calls / t.slow_calls)
                               : "";
        ilap_warn(result, "other_load", "%s disturbed %.0f%% of the calls%s. %s. %s",
                  is_stolen ? "the hypervisor's other guests" : "other work",
                  100 * t.disturbed_calls / t.calls, tail, describe_effect(result),
                  is_stolen ? "A machine with cores of its own would be steadier." : stop);
    } else if (is_loaded(result, cpus)) {
        ilap_warn(result, "other_load",
                  "other work kept %.1f of the %.0f usable CPUs busy, which slows calls and can "
                  "change a speedup. %s",
                  result->sampling.other_load_cpus, cpus, stop);
    }
}
