/* `inferlap phases`: where the time of one call goes, on the host. */
#include "analysis/phases.h"
#include "experiment/experiment.h"
#include "experiment/run.h"

static json_t *measure(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                       ilap_error *error) {
    ilap_runner runner;
    if (!ilap_start_job(arena, job, observer, &runner, error)) return NULL;
    ILAP_EACH (contender, &runner.contenders) contender->with_phases = true;
    ilap_measure_steadily(&runner);
    return ilap_conclude("phases", job, &runner, ilap_add_phase_figures);
}

const ilap_experiment ilap_phases = {"phases", ILAP_IN_PHASES, .measure = measure};
