#include "suite/defaults.h"

#include "core/base/text.h"

/* Whether some job has a value for it that is not this one. */
static bool is_outranked(const ilap_suite *suite, const ilap_assignment *given) {
    ILAP_EACH (job, &suite->jobs) {
        const ilap_assignment *own = ilap_lookup_key(&job->settings, given->setting, given->key);
        if (own && !ilap_equal(own->origin, given->origin)) return true;
    }
    return false;
}

static bool check_names(const ilap_suite *suite, const ilap_defaults_used *used, ilap_arena *arena,
                        ilap_error *error) {
    ILAP_EACH (job, &suite->jobs)
        ILAP_EACH (given, &job->settings)
            if (given->key && !ilap_contains(&used->named, ilap_name_default(arena, given)))
                return ILAP_FAIL(error, "%s: no model of any job has a '%s'", given->origin,
                                 given->key);
    return true;
}

static bool is_gate(const ilap_assignment *given) {
    return given->setting == &ilap_fail_slower_setting || given->setting == &ilap_limit_setting;
}

static bool refuse_gate(const char *name, ilap_error *error) {
    ilap_error_set(error, "%s would check nothing, since no job has anything to hold against it",
                   name);
    return ILAP_HINT(
        error, "Give a job a second variant, or hold it to an amount, as in 'limit: {p99: 50ms}'.");
}

bool ilap_check_defaults(const ilap_suite *suite, const ilap_assignments *overrides,
                         const ilap_defaults_used *used, ilap_selection selection,
                         ilap_result *result, ilap_error *error) {
    ilap_arena *arena = result->arena;
    bool has_all_jobs = selection == ILAP_ALL_JOBS;
    if (has_all_jobs && !check_names(suite, used, arena, error)) return false;
    ILAP_EACH (given, overrides) {
        const char *name = ilap_name_default(arena, given);
        if (ilap_contains(&used->bearing, name)) continue;
        if (is_gate(given) && selection != ILAP_SHARE_OF_JOBS) return refuse_gate(name, error);
        ilap_warn(result, "unused_setting", "%s does not apply to any %s.", name,
                  has_all_jobs ? "job" : "of these jobs");
    }
    ILAP_EACH (given, &suite->defaults) {
        const char *name = ilap_name_default(arena, given);
        if (!has_all_jobs || ilap_contains(&used->bearing, name) || is_outranked(suite, given))
            continue;
        if (is_gate(given)) return refuse_gate(name, error);
        ilap_warn(result, "unused_setting", "%s does not apply to any job.", name);
    }
    return true;
}
