#include "measuring/runner/start.h"

#include <math.h>

#include "core/base/text.h"
#include "plan/command_settings.h"
#include "plan/secrets.h"
#include "plan/variant_settings.h"
#include "requests/traffic.h"

ilap_strings ilap_backend_settings(ilap_arena *arena, const ilap_backend *backend) {
    ilap_strings pairs = {0};
    if (backend->engine->library)
        ILAP_PUSH(arena, &pairs, ilap_format(arena, "runtime=%s", backend->library.path));
    if (backend->version)
        ILAP_PUSH(arena, &pairs, ilap_format(arena, "runtime_version=%s", backend->version));
    return pairs;
}

void ilap_begin_load_request(ilap_buffer *request, ilap_message_type type, ilap_worker_role role,
                             const char *adapter, const char *model,
                             const ilap_assignments *settings, const ilap_strings *overrides) {
    ilap_begin_message(request, type);
    ilap_put_number(request, role.mode);
    ilap_put_number(request, role.will_describe);
    ilap_put_string(request, role.folder);
    ilap_put_string(request, adapter);
    ilap_put_string(request, model);
    ILAP_EACH (pair, overrides) {
        ilap_put_string(request, ilap_pair_key(request->arena, *pair));
        ilap_put_string(request, ilap_pair_value(*pair));
    }
    ILAP_EACH_SETTING (setting) {
        const char *name = setting->name;
        if (ilap_pairs_find(overrides, name)) continue;
        const ilap_assignment *given = ilap_lookup(settings, setting);
        if (given && given->source != ILAP_FROM_DEFAULT) {
            ilap_put_string(request, "given");
            ilap_put_string(request, name);
        }
        ilap_strings values = ilap_reveal_values(request->arena, settings, setting);
        ILAP_EACH (value, &values) {
            if (given && setting->type == ILAP_VALUE_SIZE)
                *value = ilap_format(request->arena, "%.0f", round(given->number));
            ilap_put_string(request, name);
            ilap_put_string(request, *value);
        }
    }
}

static void add_pair(ilap_arena *arena, ilap_strings *pairs, const char *name, const char *value) {
    if (value) ILAP_PUSH(arena, pairs, ilap_format(arena, "%s=%s", name, value));
}

void ilap_begin_open_request(ilap_contender *contender, ilap_strings *overrides) {
    const ilap_variant *variant = contender->feed->variant;
    const ilap_launch_options *options = &contender->instance.options;
    const ilap_contender *first = contender->twin_of ? contender->twin_of : contender;
    ilap_arena *arena = contender->arena;
    add_pair(arena, overrides, "scratch", contender->scratch);
    add_pair(arena, overrides, "seed",
             ilap_text_of(contender->command_settings, &ilap_seed_setting));
    add_pair(arena, overrides, "verbose",
             ilap_text_of(contender->command_settings, &ilap_verbose_setting));
    add_pair(arena, overrides, "weights", variant->model->signature.weights);
    ILAP_EACH (pair, &variant->model->for_adapter) ILAP_PUSH(arena, overrides, *pair);
    add_pair(arena, overrides, "answer", variant->answer);
    const ilap_traffic *traffic = contender->feed->traffic;
    if (traffic) add_pair(arena, overrides, "has_requests", "true");
    if (traffic && (variant->traits & ILAP_TAKES_PROMPTS))
        add_pair(arena, overrides, "longest_prompt",
                 ilap_format(arena, "%.0f", traffic->facts[traffic->largest].size));
    ILAP_EACH (workload, &contender->workloads)
        add_pair(arena, overrides, "workload", ilap_format(arena, "%.0f", workload->size));
    ILAP_EACH (path, &contender->cupti_files) add_pair(arena, overrides, "cupti", *path);
    /* Later workers are held to what the first one did, so that one label is true of them all. */
    ILAP_EACH_SETTING (setting) {
        if (first->is_described && (setting->traits & ILAP_FIRST_WORKER_ONLY))
            add_pair(arena, overrides, setting->name, "false");
        if (setting->traits & ILAP_HELD_TO_FIRST)
            add_pair(arena, overrides, setting->name,
                     ilap_find_fact(&first->record->facts, ILAP_FACT_EFFECTIVE, setting->name));
    }
    ilap_worker_role role = {options->mode, !first->is_described,
                             options->mode == ILAP_MODE_PROFILE ? contender->scratch
                                                                : options->capture_folder};
    ilap_begin_load_request(&contender->instance.worker.request, ILAP_MSG_OPEN, role,
                            variant->backend.adapter, variant->model->file.path, &variant->settings,
                            overrides);
}

ilap_command ilap_worker_command(const ilap_contender *contender, ilap_strings *overrides) {
    ilap_arena *arena = contender->arena;
    const ilap_variant *variant = contender->feed->variant;
    const ilap_launch_options *options = &contender->instance.options;
    ilap_command command = {.may_stray = variant->traits & ILAP_RUNS_USER_CODE,
                            .cpus = options->is_pinned ? &options->cpus : NULL,
                            .environment =
                                ilap_values_of(arena, &variant->settings, &ilap_env_setting)};
    *overrides = ilap_backend_settings(arena, &variant->backend);
    ILAP_EACH (word, &options->launcher) ILAP_PUSH(arena, &command.arguments, *word);
    if (variant->backend.engine->start_worker)
        variant->backend.engine->start_worker(arena, variant, &command, overrides);
    ILAP_PUSH(arena, &command.arguments, contender->program);
    /* Metal reads one of these as the process starts: the first from macOS 14 on. */
    if (options->mode == ILAP_MODE_CAPTURE) {
        ILAP_PUSH(arena, &command.environment, "MTL_CAPTURE_ENABLED=1");
        ILAP_PUSH(arena, &command.environment, "METAL_CAPTURE_ENABLED=1");
    }
    if (!options->launcher.count) return command;
    /* Given a pipe, perf writes its whole recording there. */
    command.stdout_path = ilap_path_join(arena, options->capture_folder, ILAP_LAUNCHER_OUTPUT);
    command.folder = options->capture_folder;
    ILAP_PUSH(arena, &command.arguments, ilap_path_resolve(arena, "."));
    return command;
}
