#include "measuring/job/experiment.h"

#include "core/base/suggest.h"
#include "core/base/text.h"

ilap_experiment_list ilap_experiments;

void ilap_add_experiment(const ilap_experiment *experiment) {
    ILAP_PUSH(&ilap_registry_arena, &ilap_experiments, experiment);
    ilap_add_settings(experiment->settings);
    ilap_add_result_kind(&experiment->kind);
}

const ilap_experiment *ilap_find_experiment(ilap_arena *arena, const char *name,
                                            ilap_error *error) {
    ilap_strings names = {0};
    ILAP_EACH (experiment, &ilap_experiments) {
        if (ilap_equal(name, (*experiment)->kind.name)) return *experiment;
        ILAP_PUSH(arena, &names, (*experiment)->kind.name);
    }
    ilap_error_set(error, "there is no experiment named '%s'", name);
    ilap_hint_names(error, name, &names, "The experiments are");
    return NULL;
}

unsigned ilap_kinds_of(const ilap_experiment *experiment) {
    return ILAP_IN_EXPERIMENTS | (experiment->schedule ? 0 : ILAP_IN_STEADY);
}

bool ilap_experiment_takes(const ilap_experiment *experiment, const ilap_setting *setting) {
    return ilap_command_takes(experiment->kind.name, ilap_kinds_of(experiment), setting);
}
