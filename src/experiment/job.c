#include "experiment/job.h"

#include "platform/clock.h"

bool ilap_prepare_job(ilap_arena *arena, const ilap_arguments *arguments, ilap_job *job,
                      ilap_error *error) {
    if (!ilap_make_plan(arena, arguments, &job->plan, error)) return false;
    job->start_ns = ilap_now_ns();
    job->feeds = ilap_make_feeds(arena, &job->plan, error);
    return job->feeds && ilap_hash_plan(arena, &job->plan, error);
}
