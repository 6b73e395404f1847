#include "runner/pace.h"

#include "base/text.h"
#include "stats/stopping.h"
#include "stats/summary.h"

/* Processes of one model differ by about this much at the least, which no round averages out. */
#define LEAST_LAUNCH_SPREAD 0.01

static double log_speedup_so_far(const ilap_contender *a, const ilap_contender *b) {
    ilap_arena arena = {0};
    const ilap_series *first = &a->record->series, *second = &b->record->series;
    ilap_numbers logs = ilap_log_speedups(&arena, first, second);
    double typical = logs.count ? ilap_median(logs.items, logs.count) : 0;
    ilap_arena_free(&arena);
    return typical;
}

static const ilap_contender *first_peer(const ilap_group *members, const ilap_contender *member) {
    ILAP_EACH (other, members)
        if (!(*other)->original && ilap_is_loaded(*other) &&
            ilap_equal((*other)->feed->variant->test, member->feed->variant->test))
            return *other;
    return member;
}

ilap_pace ilap_judge_pace(const ilap_runner *runner, const ilap_group *members) {
    ILAP_EACH (member, members) {
        const ilap_contender *peer = first_peer(members, *member);
        if (peer == *member || (*member)->original) continue;
        double size = fabs(log_speedup_so_far(peer, *member));
        /* With more than two, the top two are compared as well. */
        if (runner->may_hurry && members->count == 2 && size >= log(ILAP_PLAIN_DIFFERENCE))
            return ILAP_PACE_PLAIN;
        ilap_estimate own = ilap_launch_log_speedup(
            &peer->record->series, &(*member)->record->series, runner->recording.launches);
        if (own.high - own.value > fmax(LEAST_LAUNCH_SPREAD, size / 10)) return ILAP_PACE_NOISY;
    }
    return ILAP_PACE_USUAL;
}
