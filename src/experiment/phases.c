#include "experiment/phases.h"

#include "analysis/phases.h"
#include "experiment/run.h"

json_t *ilap_experiment_phases(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                               ilap_error *error) {
    ilap_runner runner;
    if (!ilap_runner_open(&runner, arena, &job->plan, job->feeds, job->scratch, job->start_ns,
                          observer, error))
        return NULL;
    ILAP_EACH (contender, &runner.contenders) contender->with_phases = true;
    ilap_measure_steadily(&runner);
    return ilap_conclude("phases", job, &runner, ilap_add_phase_figures);
}
