#include "experiments/tune/conduct.h"

#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "experiments/tune/changes.h"
#include "experiments/tune/confirm.h"
#include "experiments/tune/findings.h"
#include "experiments/tune/heat.h"
#include "measuring/job/job.h"
#include "plan/command_settings.h"
#include "result/fields.h"

static void announce(ilap_search *search, const ilap_search_clock *clock) {
    const ilap_spot *spots = search->plan->space.spots;
    size_t leader = ilap_find_leader(&search->race);
    search->expected_ns = clock->budget_ns;
    search->doing = ilap_format(search->arena, "%zu/%zu · %s", ilap_count_tried(search),
                                search->race.count, leader == ILAP_NOBODY ? "trying" : "leader:");
    const char *changes = ilap_phrase_changes(
        search->arena, &spots[leader == ILAP_NOBODY ? 0 : leader].settings, &spots[0].settings);
    search->leader = changes ? changes : "the default";
}

static bool run_heats(ilap_search *search, ilap_error *error) {
    bool has_run = true;
    for (bool is_over = false;
         has_run && !is_over && !ilap_interrupted() && !search->race.entrants[0].is_out;) {
        ilap_arena arena = {0};
        ilap_search_clock clock = ilap_read_clock(search);
        ilap_heat heat = ilap_next_heat(&arena, &search->race, &clock);
        announce(search, &clock);
        is_over = !heat.members.count;
        has_run = is_over || ilap_run_heat(search, &heat, error);
        ilap_arena_free(&arena);
    }
    return has_run;
}

static void rule_out_suspects(ilap_search *search) {
    for (size_t i = 1; i < search->race.count; i++) {
        const char *failure = search->trials[i].failure_beside_others;
        if (failure)
            ilap_rule_out(search, i,
                          ilap_format(search->arena,
                                      "beside others, and with no time to try it alone: %s",
                                      failure));
    }
}

/* For a search that Ctrl-C ended, or the default's failure in a later heat. */
static ilap_result *end_unconfirmed(const ilap_search *search) {
    ilap_result *result = ilap_begin_job_result(search->arena, search->job);
    result->sampling.launches = 0;
    result->sampling.stopped_by = ilap_interrupted() ? "interrupt" : "failure";
    result->sampling.elapsed_ns = ilap_since_ns(search->job->start_ns);
    if (ilap_interrupted()) return result;
    ilap_variant_result *usual = ilap_add_variant(result, search->job->plan.variants.items[0].name);
    usual->status = ILAP_VARIANT_FAILED;
    usual->error = search->trials[0].reason;
    return result;
}

static ilap_result *search_and_confirm(ilap_search *search, ilap_error *error) {
    ilap_search_clock clock = ilap_read_clock(search);
    announce(search, &clock);
    ilap_result *first = ilap_try_default(search, error);
    if (!first) return NULL;
    if (search->race.entrants[0].is_out && !ilap_variant_is_ok(first->variants.items)) return first;
    if (search->race.entrants[0].is_out) {
        ilap_error_set(error, "--goal: %s has no %s", first->variants.items[0].name,
                       search->plan->goal.name);
        return NULL;
    }
    if (!run_heats(search, error)) return NULL;
    rule_out_suspects(search);
    search->search_ns = ilap_since_ns(search->job->start_ns);
    return ilap_interrupted() || search->race.entrants[0].is_out ? end_unconfirmed(search)
                                                                 : ilap_confirm(search, error);
}

ilap_result *ilap_conduct_tuning(ilap_arena *arena, const ilap_job *job, ilap_observer observer,
                                 ilap_error *error) {
    ilap_search search;
    ilap_open_search(&search, arena, job, observer);
    bool is_dry = ilap_is_on(&job->plan.settings, &ilap_dry_run_setting);
    ilap_result *result =
        is_dry ? ilap_begin_job_result(arena, job) : search_and_confirm(&search, error);
    if (result) result->dry_run = is_dry;
    if (result) ilap_add_findings(result, &search);
    ilap_close_search(&search);
    return result;
}
