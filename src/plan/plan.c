#include "plan/plan.h"

#include <math.h>
#include <string.h>

#include "core/base/address.h"
#include "core/base/text.h"
#include "formats/model.h"
#include "plan/backend.h"
#include "plan/check.h"
#include "plan/command_settings.h"
#include "plan/engine_choice.h"
#include "plan/language.h"
#include "plan/layers.h"
#include "plan/names.h"
#include "plan/offers.h"
#include "plan/unused.h"
#include "plan/variant_settings.h"

/* The usual one allows for a load, and a server has loaded already. */
#define REMOTE_TIMEOUT "1min"

static ilap_model *open_model(ilap_arena *arena, const ilap_plan *plan,
                              const ilap_variant_argument *argument, ilap_error *error) {
    if (!*argument->model) {
        ilap_error_set(error, "a variant does not start with a model");
        ilap_error_hint(
            error, "Quote a variant's flags together with its model, and other flags not at all.");
        return NULL;
    }
    if (argument->opened) return argument->opened;
    ILAP_EACH (variant, &plan->variants)
        if (strcmp(variant->model->name, argument->model) == 0) return variant->model;
    ilap_model *model = ILAP_NEW(arena, ilap_model, 1);
    model->name = argument->model;
    if (argument->engine || ilap_open_model(arena, model, error)) return model;
    if (argument->place) ilap_error_context(error, "%s", argument->place);
    return NULL;
}

/* A sweep over sizes would label a model of fixed shape with sizes that it did not run. */
static bool has_sizes_to_sweep(const ilap_model *model, const char *dim) {
    if (!model->signature.is_declared) return true;
    ILAP_EACH (port, &model->signature.inputs)
        for (size_t axis = 0; axis < port->rank; axis++)
            if (port->dims[axis].size < 0 && (axis > 0 || ilap_equal(port->dims[axis].name, dim)))
                return true;
    return false;
}

static bool merge_settings(ilap_arena *arena, const ilap_plan *plan, const ilap_assignments *shared,
                           const ilap_assignments *own, const ilap_variant *base,
                           ilap_assignments *merged, ilap_error *error) {
    const ilap_model *model = base->model;
    ILAP_EACH (given, shared)
        if ((given->setting->traits & ILAP_PER_VARIANT) &&
            ilap_is_for_command(given->setting, plan->experiment) &&
            ilap_setting_applies(given->setting, base->backend.engine)) {
            ILAP_PUSH(arena, merged, *given);
            if (given->setting == &ilap_dim_setting && !has_sizes_to_sweep(model, given->key))
                ilap_choose(&merged->items[merged->count - 1], 0);
        }
    ILAP_EACH (given, own) {
        if (!ilap_is_for_command(given->setting, plan->experiment))
            return ILAP_FAIL(error, "%s does not apply to 'inferlap %s'", given->origin,
                             plan->experiment);
        if (!ilap_setting_applies(given->setting, base->backend.engine))
            return ILAP_FAIL(error, "%s does not apply to a model like %s", given->origin,
                             model->name);
        ilap_override(arena, merged, given);
    }
    size_t kept = 0;
    const ilap_device *device = ilap_device_of(merged);
    ILAP_EACH (given, merged) {
        bool fits = ilap_suits_device(given, device, error);
        if (!fits && given->source == ILAP_FROM_VARIANT) return false;
        if (fits) merged->items[kept++] = *given;
    }
    merged->count = kept;
    return true;
}

static void settle_traits(ilap_variant *variant) {
    const ilap_engine *engine = variant->backend.engine;
    variant->device = ilap_device_of(&variant->settings);
    variant->traits = engine->traits |
                      (engine->traits_with ? engine->traits_with(&variant->settings) : 0) |
                      (variant->device ? variant->device->traits : 0);
}

/* Adds one variant for each combination of swept values. The last setting changes fastest. */
static bool expand(ilap_arena *arena, ilap_plan *plan, const ilap_variant *base,
                   const ilap_assignments *merged, const ilap_test *test, ilap_error *error) {
    size_t total = 1;
    ILAP_EACH (given, merged) {
        if (!ilap_rotates(&plan->settings, given)) total *= given->sweep.count;
        if (plan->variants.count + total > plan->most_variants)
            return ILAP_FAIL(error, "that makes more than %zu variants, which is the limit",
                             plan->most_variants);
    }
    for (size_t combination = 0; combination < total; combination++) {
        ilap_variant variant = {.model = base->model,
                                .backend = base->backend,
                                .test = test->name,
                                .standing = base->standing,
                                .sweeps_engines = base->sweeps_engines,
                                .tokens = test->tokens,
                                .answer = test->answer};
        ILAP_EACH (chosen, &base->swept) ILAP_PUSH(arena, &variant.swept, *chosen);
        size_t stride = total;
        ILAP_EACH (given, merged) {
            ilap_assignment chosen = *given;
            if (ilap_rotates(&plan->settings, given)) {
                chosen.text = ilap_join(arena, &given->sweep, ",");
                ILAP_PUSH(arena, &variant.settings, chosen);
                continue;
            }
            stride /= given->sweep.count;
            ilap_choose(&chosen, combination / stride % given->sweep.count);
            ILAP_PUSH(arena, &variant.settings, chosen);
            if (given->sweep.count > 1 || given->is_chosen)
                ILAP_PUSH(arena, &variant.swept, chosen);
        }
        ILAP_EACH (given, &test->settings) ILAP_PUSH(arena, &variant.settings, *given);
        if (ilap_has_pointless_offer(variant.backend.engine, &variant.settings)) continue;
        settle_traits(&variant);
        ILAP_PUSH(arena, &plan->variants, variant);
    }
    return true;
}

/* `base` has the model and the engine. */
static bool add_on_engine(ilap_arena *arena, ilap_plan *plan, const ilap_assignments *shared,
                          const ilap_assignments *own, const ilap_variant *base,
                          ilap_error *error) {
    const ilap_engine *engine = base->backend.engine;
    ilap_assignments merged = {0};
    ilap_tests tests = {0};
    if (!merge_settings(arena, plan, shared, own, base, &merged, error)) return false;
    const ilap_assignment *asked = ilap_lookup(&merged, &ilap_engine_setting);
    if (asked && ilap_names_engine(asked, engine)) {
        ilap_assignment chosen = *asked;
        ilap_set_text(arena, &chosen, engine->name);
        ilap_replace(arena, &merged, &chosen);
    } else {
        ilap_unset(&merged, &ilap_engine_setting, NULL);
    }
    if (engine->list_tests && !engine->list_tests(arena, base->model, &merged, &tests, error))
        return false;
    ILAP_EACH (profile, &base->swept) ilap_replace(arena, &merged, profile);
    if (!tests.count) ILAP_PUSH(arena, &tests, {0});
    ILAP_EACH (test, &tests)
        if (!expand(arena, plan, base, &merged, test, error)) return false;
    return true;
}

/* `base` has the argument's number, and `profile` is the variant's own, or NULL. An engine decides
 * which other settings apply, so a sweep over engines is expanded before theirs. */
static bool add_with_profile(ilap_arena *arena, ilap_plan *plan,
                             const ilap_variant_argument *argument, ilap_variant base,
                             const ilap_assignment *profile, ilap_error *error) {
    ilap_assignments shared = plan->settings;
    if (profile && !ilap_layer_settings(arena, &plan->settings, profile, &shared, error))
        return false;
    if (!(base.model = open_model(arena, plan, argument, error))) return false;
    const ilap_assignment *own = ilap_lookup(&argument->own, &ilap_engine_setting);
    ilap_engine_list engines = {0};
    if (argument->engine)
        ILAP_PUSH(arena, &engines, argument->engine);
    else if (!ilap_choose_engines(arena, own ? own : ilap_lookup(&shared, &ilap_engine_setting),
                                  base.model, &engines, error))
        return false;
    ilap_use_stand_ins(arena, base.model, &shared, &argument->own, &engines);
    ILAP_EACH (engine, &engines) {
        base.backend.engine = *engine;
        base.sweeps_engines = engines.count > 1;
        if (!add_on_engine(arena, plan, &shared, &argument->own, &base, error)) return false;
    }
    return true;
}

/* A profile gives other settings, so a sweep over profiles is expanded before theirs. */
static bool add_variants(ilap_arena *arena, ilap_plan *plan, const ilap_variant_argument *argument,
                         size_t number, ilap_error *error) {
    const ilap_assignment *own = ilap_lookup(&argument->own, &ilap_device_profile_setting),
                          *profiles =
                              own ? own
                                  : ilap_lookup(&plan->settings, &ilap_device_profile_setting);
    ilap_variant base = {.standing.argument = number};
    if (!profiles || profiles->sweep.count == 1)
        return add_with_profile(arena, plan, argument, base, own, error);
    for (size_t i = 0; i < profiles->sweep.count; i++) {
        ilap_assignment chosen = *profiles;
        ilap_choose(&chosen, i);
        base.swept = (ilap_assignments){&chosen, 1, 0};
        if (!add_with_profile(arena, plan, argument, base, &chosen, error)) return false;
    }
    return true;
}

/* Whether there are several models, and each runs on the same several engines. */
static bool is_grid_of_engines(const ilap_plan *plan) {
    bool has_several = false;
    ILAP_EACH (variant, &plan->variants) {
        has_several |= variant->standing.argument != plan->variants.items[0].standing.argument;
        ILAP_EACH (other, &plan->variants)
            if (!variant->sweeps_engines ||
                !ilap_engine_loads(other->backend.engine, variant->model->format))
                return false;
    }
    return has_several;
}

/* In a grid, the models are compared on each engine. Otherwise the engines are what is compared,
 * and each stands as a model of its own would. */
static void stand_engines(ilap_arena *arena, ilap_plan *plan) {
    bool is_grid = is_grid_of_engines(plan);
    size_t added = 0;
    ilap_variant previous = plan->variants.items[0];
    ILAP_EACH (variant, &plan->variants) {
        added += !is_grid && variant->sweeps_engines &&
                 variant->standing.argument == previous.standing.argument &&
                 variant->backend.engine != previous.backend.engine;
        previous = *variant;
        variant->standing.argument += added;
        if (is_grid)
            ILAP_PUSH(arena, &variant->standing.point,
                      ilap_format(arena, "engine=%s", variant->backend.engine->name));
    }
}

static void find_points(ilap_arena *arena, ilap_plan *plan) {
    ilap_assignments swept = {0};
    ILAP_EACH (variant, &plan->variants)
        ILAP_EACH (chosen, &variant->swept) ilap_replace(arena, &swept, chosen);
    ILAP_EACH (variant, &plan->variants) {
        variant->standing.test = variant->test;
        ILAP_EACH (any, &swept) {
            const ilap_assignment *own =
                ilap_lookup_key(&variant->settings, any->setting, any->key);
            if (own)
                ILAP_PUSH(arena, &variant->standing.point,
                          ilap_format(arena, "%s=%s", ilap_path_of_setting(arena, own), own->text));
        }
    }
}

static bool resolve_cpus(ilap_arena *arena, const ilap_machine *machine, ilap_variant *variant,
                         ilap_error *error) {
    const ilap_assignment *given = ilap_lookup(&variant->settings, &ilap_cpus_setting);
    variant->has_cpus = strcmp(given->text, "auto") != 0 && strcmp(given->text, "all") != 0;
    if (!variant->has_cpus) return true;
    if (!ilap_cpuset_parse(given->text, &variant->cpus, error))
        return ILAP_CONTEXT(error, "%s", given->origin);
    if (!machine->can_pin)
        return ILAP_FAIL(error, "%s: this system cannot pin a process to CPUs", given->origin);
    for (size_t cpu = 0; cpu < ILAP_MAX_CPUS; cpu++)
        if (ilap_cpuset_has(&variant->cpus, cpu) && !ilap_cpuset_has(&machine->allowed, cpu))
            return ILAP_FAIL(error, "%s: CPU %zu is not one that this process may use (%s)",
                             given->origin, cpu, ilap_cpuset_format(arena, &machine->allowed));
    return true;
}

/* Runtimes count the machine's cores and overlook affinity and quotas, so the count is always
 * passed to them. */
static bool resolve_threads(ilap_arena *arena, const ilap_machine *machine, ilap_variant *variant,
                            ilap_error *error) {
    if (ilap_lookup(&variant->settings, &ilap_threads_setting) ||
        (variant->traits & ILAP_IS_REMOTE))
        return true;
    double cores = (double)ilap_usable_cores(machine);
    if (variant->has_cpus) cores = fmin(cores, (double)ilap_cpuset_count(&variant->cpus));

    cores = floor(cores / (double)ilap_count_streams(variant));
    return ilap_assign(arena, &variant->settings, &ilap_threads_setting, ILAP_FROM_DEFAULT,
                       "--threads", ilap_format(arena, "%.0f", fmax(cores, 1)), error);
}

bool ilap_names_a_server(const ilap_arguments *arguments) {
    ILAP_EACH (argument, &arguments->variants)
        if (ilap_is_address(argument->model)) return true;
    return false;
}

/* A server reads a prompt and generates in one request, so the files beside it must do the same. */
static bool suit_servers(ilap_arena *arena, const ilap_arguments *arguments, ilap_plan *plan,
                         ilap_error *error) {
    return !ilap_names_a_server(arguments) ||
           ilap_set_default(arena, &plan->settings, &ilap_joined_setting, "true", error);
}

/* A server that only reads texts does what a model of tensors does with them, and is compared with
 * that, unless a language model's file is there to compare it with. */
static void match_readers(ilap_plan *plan) {
    ILAP_EACH (variant, &plan->variants) {
        bool has_peer = false;
        ILAP_EACH (other, &plan->variants)
            has_peer |= !(other->traits & ILAP_IS_REMOTE) && ilap_equal(other->test, variant->test);
        if ((variant->traits & ILAP_PROMPTS_ARE_TEXT) && !variant->tokens && !has_peer)
            variant->test = NULL;
    }
}

/* A server gives no logits, so the files beside it are checked on what it does give. */
static void match_answers(ilap_plan *plan) {
    ILAP_EACH (server, &plan->variants)
        ILAP_EACH (file, &plan->variants)
            if (server->answer && file->test && !(file->traits & ILAP_IS_REMOTE) &&
                ilap_equal(file->test, server->test))
                file->answer = server->answer;
}

bool ilap_make_plan(ilap_arena *arena, const ilap_arguments *arguments, ilap_plan *plan,
                    ilap_error *error) {
    *plan = (ilap_plan){arguments->settings, .experiment = arguments->experiment,
                        .most_variants = arguments->most_variants ? arguments->most_variants
                                                                  : ILAP_MAX_VARIANTS};
    ilap_read_machine(arena, "", &plan->machine);
    if (!suit_servers(arena, arguments, plan, error)) return false;
    ILAP_EACH (argument, &arguments->variants)
        if (!add_variants(arena, plan, argument, ILAP_INDEX(argument, &arguments->variants), error))
            return false;
    match_readers(plan);
    match_answers(plan);
    if (!ilap_check_plan(arena, plan, error)) return false;
    ILAP_EACH (variant, &plan->variants)
        if (!resolve_cpus(arena, &plan->machine, variant, error) ||
            !resolve_threads(arena, &plan->machine, variant, error) ||
            ((variant->traits & ILAP_IS_REMOTE) &&
             !ilap_set_default(arena, &variant->settings, &ilap_timeout_setting, REMOTE_TIMEOUT,
                               error)))
            return false;
    if (!ilap_find_backends(arena, plan, error)) return false;
    ilap_name_variants(arena, plan->variants.items, plan->variants.count);
    stand_engines(arena, plan);
    find_points(arena, plan);
    ilap_list_unused(arena, plan, &plan->unused);
    return true;
}
