#include "measuring/runner/pace.h"

#include <math.h>

#include "core/base/text.h"
#include "core/stats/stopping.h"
#include "core/stats/summary.h"
#include "measuring/runner/coverage.h"
#include "measuring/runner/goals.h"

/* Processes of one model differ by about this much at the least, which no round averages out. */
#define LEAST_LAUNCH_SPREAD 0.01
/* Launches are long until a tail has this many times the calls that it needs. */
#define AMPLE_FOR_TAIL 4
/* A launch that other work disturbed goes on until it has this many calm pairs. */
enum { ENOUGH_PAIRS = 12 };

/* What the calm blocks of one launch show. */
typedef struct {
    ilap_estimate log_speedup;
    bool lacks_pairs; /* since others were disturbed */
} finding;

static finding look_at(const ilap_contender *baseline, const ilap_contender *variant,
                       size_t launch) {
    ilap_arena arena = {0};
    ilap_marked_series theirs = ilap_marked_series_of(baseline->record),
                       own = ilap_marked_series_of(variant->record);
    ilap_launch_pairs pairs = ilap_pair_launch(&arena, theirs, own, launch);
    ilap_launch_pairing calm = pairs.calm, all = pairs.all;
    finding found = {ilap_launch_log_speedup(&calm.baseline, &calm.variant),
                     ilap_count_pairs(&calm.baseline, &calm.variant) <
                         ILAP_MIN(ilap_count_pairs(&all.baseline, &all.variant), ENOUGH_PAIRS)};
    ilap_arena_free(&arena);
    return found;
}

/* Over this launch and the two before it, so that a round costs the same however long the run. */
static double recent_log_speedup(const ilap_contender *baseline, const ilap_contender *variant,
                                 size_t launch, double current) {
    double logs[3];
    size_t count = 0;
    for (size_t back = 0; back < ILAP_COUNT(logs) && back <= launch; back++) {
        logs[count] = !back ? current : look_at(baseline, variant, launch - back).log_speedup.value;
        if (!isnan(logs[count])) count++;
    }
    return count ? ilap_median(logs, count) : 0;
}

static const ilap_contender *first_peer(const ilap_group *members, const ilap_contender *member) {
    ILAP_EACH (other, members)
        if (!(*other)->twin_of && ilap_is_loaded(*other) &&
            ilap_equal((*other)->feed->variant->test, member->feed->variant->test))
            return *other;
    return member;
}

ilap_pace ilap_judge_pace(const ilap_runner *runner, const ilap_group *members) {
    if (ilap_share_covered(runner) < 1) return ILAP_PACE_COVERING;
    if (ilap_share_of_needed_calls(runner) < AMPLE_FOR_TAIL) return ILAP_PACE_NOISY;
    ILAP_EACH (member, members) {
        const ilap_contender *peer = first_peer(members, *member);
        if (peer == *member || (*member)->twin_of || !ilap_is_loaded(*member)) continue;
        size_t launch = runner->launches;
        finding so_far = look_at(peer, *member, launch);
        double size = fabs(recent_log_speedup(peer, *member, launch, so_far.log_speedup.value));
        /* Work that left none of the last launch's pairs alone is here to stay. */
        if (so_far.lacks_pairs &&
            (!launch || !isnan(look_at(peer, *member, launch - 1).log_speedup.value)))
            return ILAP_PACE_DISTURBED;
        if (so_far.lacks_pairs) return ILAP_PACE_NOISY;
        /* With more than two, the top two are compared as well. */
        if (runner->may_stop_early && members->count == 2 && size >= log(ILAP_PLAIN_DIFFERENCE))
            return ILAP_PACE_PLAIN;
        if (so_far.log_speedup.high - so_far.log_speedup.value >
            fmax(LEAST_LAUNCH_SPREAD, size / 10))
            return ILAP_PACE_NOISY;
    }
    return ILAP_PACE_USUAL;
}
