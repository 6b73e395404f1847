#include "measuring/runner/coverage.h"

#include <math.h>

#include "measuring/runner/requests.h"

void ilap_align_requests(ilap_runner *runner) {
    ILAP_EACH (contender, &runner->contenders)
        ILAP_EACH (other, &runner->contenders)
            if (!other->record->error && ilap_share_requests(contender, other))
                contender->requests.position =
                    ILAP_MIN(contender->requests.position, other->requests.position);
}

double ilap_share_covered(const ilap_runner *runner) {
    double share = INFINITY;
    ILAP_EACH (contender, &runner->contenders)
        if (contender->feed->traffic && !contender->record->error && !contender->twin_of)
            share = fmin(share, (double)contender->requests.position /
                                    (double)contender->feed->traffic->order->count);
    return share;
}
