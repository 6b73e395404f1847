#include "measuring/runner/pace.h"

#include <math.h>

#include "core/base/text.h"
#include "core/stats/stopping.h"
#include "core/stats/summary.h"
#include "measuring/runner/goals.h"

/* Processes of one model differ by about this much at the least, which no round averages out. */
#define LEAST_LAUNCH_SPREAD 0.01
/* Launches are long until a tail has this many times the calls that it needs. */
#define AMPLE_FOR_TAIL 4

/* Over this launch and the two before it, so that a round costs the same however long the run. */
static double recent_log_speedup(const ilap_series *a, const ilap_series *b, size_t launch,
                                 double so_far) {
    double logs[3] = {so_far};
    size_t count = 0;
    if (!isnan(so_far)) count++;
    for (size_t back = 1; back < ILAP_COUNT(logs) && back <= launch; back++) {
        logs[count] = ilap_launch_log_speedup(a, b, launch - back).value;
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
    if (ilap_share_of_needed_calls(runner) < AMPLE_FOR_TAIL) return ILAP_PACE_NOISY;
    ILAP_EACH (member, members) {
        const ilap_contender *peer = first_peer(members, *member);
        if (peer == *member || (*member)->twin_of) continue;
        const ilap_series *theirs = &peer->record->series, *own = &(*member)->record->series;
        size_t launch = runner->launches;
        ilap_estimate so_far = ilap_launch_log_speedup(theirs, own, launch);
        double size = fabs(recent_log_speedup(theirs, own, launch, so_far.value));
        /* With more than two, the top two are compared as well. */
        if (runner->may_stop_early && members->count == 2 && size >= log(ILAP_PLAIN_DIFFERENCE))
            return ILAP_PACE_PLAIN;
        if (so_far.high - so_far.value > fmax(LEAST_LAUNCH_SPREAD, size / 10))
            return ILAP_PACE_NOISY;
    }
    return ILAP_PACE_USUAL;
}
