#include "result/fields.h"

#include <math.h>
#include <string.h>

#include "core/base/calendar.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/clock.h"

#define F ILAP_FIELD

static const ilap_form host_form = ILAP_RECORD(
    ilap_host_record, "host", NULL, F(ilap_host_record, name, &ilap_text),
    F(ilap_host_record, os, &ilap_text), F(ilap_host_record, arch, &ilap_text),
    F(ilap_host_record, cpu, &ilap_text), F(ilap_host_record, features, &ilap_texts),
    F(ilap_host_record, cores, &ilap_amount, .needs = "cpu affinity os"),
    F(ilap_host_record, logical_cpus, &ilap_amount), F(ilap_host_record, affinity, &ilap_text),
    F(ilap_host_record, cpu_quota, &ilap_amount), F(ilap_host_record, mixed_cores, &ilap_switch),
    F(ilap_host_record, governor, &ilap_text), F(ilap_host_record, memory_bytes, &ilap_amount),
    F(ilap_host_record, emulated_on, &ilap_text),
    F(ilap_host_record, clock_step_ns, &ilap_positive), F(ilap_host_record, lacks, &ilap_texts),
    F(ilap_host_record, thermal_pressure, &ilap_text),
    F(ilap_host_record, low_power, &ilap_switch));

static const ilap_form sampling_form = ILAP_RECORD(
    ilap_sampling, "sampling", NULL, F(ilap_sampling, launches, &ilap_amount, ILAP_REQUIRED),
    F(ilap_sampling, stopped_by, &ilap_text), F(ilap_sampling, exclusive, &ilap_yes_or_no),
    F(ilap_sampling, exclusive_for_memory, &ilap_switch),
    F(ilap_sampling, exclusive_for_gpu, &ilap_text), F(ilap_sampling, budget_ns, &ilap_real),
    F(ilap_sampling, elapsed_ns, &ilap_amount), F(ilap_sampling, launch_ns, &ilap_real),
    F(ilap_sampling, other_load_cpus, &ilap_real), F(ilap_sampling, disturbed_share, &ilap_amount));

static const ilap_form warning_form =
    ILAP_RECORD(ilap_warning, "warning", NULL, F(ilap_warning, code, &ilap_text, ILAP_REQUIRED),
                F(ilap_warning, message, &ilap_text, ILAP_REQUIRED));

static const ilap_form lead_form =
    ILAP_RECORD(ilap_lead, "lead", NULL, F(ilap_lead, name, &ilap_text, ILAP_REQUIRED),
                F(ilap_lead, speedup, &ilap_speedup_form, ILAP_REQUIRED));

static const ilap_form slowdown_form =
    ILAP_RECORD(ilap_estimate, "slowdown", "Empty where nothing could be compared.",
                F(ilap_estimate, value, &ilap_real), F(ilap_estimate, low, &ilap_real),
                F(ilap_estimate, high, &ilap_real));

const ilap_form ilap_gate_check_form = ILAP_RECORD(
    ilap_gate_check, "gate_check",
    "slowdown, the time over the baseline's, is for --fail-slower, and figure for --limit.",
    F(ilap_gate_check, name, &ilap_text, ILAP_REQUIRED),
    F(ilap_gate_check, measure, &ilap_text, ILAP_REQUIRED),
    F(ilap_gate_check, slowdown, &slowdown_form, ILAP_EVEN_EMPTY),
    F(ilap_gate_check, limit, &ilap_text), F(ilap_gate_check, bound, &ilap_real),
    F(ilap_gate_check, figure, &slowdown_form), F(ilap_gate_check, unit, &ilap_text),
    F(ilap_gate_check, baseline, &ilap_text), F(ilap_gate_check, detail, &ilap_text),
    F(ilap_gate_check, one_launch, &ilap_switch),
    F(ilap_gate_check, verdict, ILAP_ONE_OF(ilap_gate_verdict_names), ILAP_REQUIRED));

static const ilap_form gate_form =
    ILAP_RECORD(ilap_gate, "gate", NULL, F(ilap_gate, limit_percent, &ilap_amount),
                F(ilap_gate, verdict, ILAP_ONE_OF(ilap_gate_verdict_names), ILAP_REQUIRED),
                F(ilap_gate, checks, ILAP_LIST_OF(&ilap_gate_check_form)));

static const ilap_form provider_form =
    ILAP_RECORD(ilap_provider, "provider", NULL, F(ilap_provider, name, &ilap_text, ILAP_REQUIRED),
                F(ilap_provider, devices, &ilap_texts, ILAP_EVEN_EMPTY),
                F(ilap_provider, status, &ilap_text), F(ilap_provider, error, &ilap_text));

static const ilap_form runtime_form =
    ILAP_RECORD(ilap_found_runtime, "found_runtime", NULL,
                F(ilap_found_runtime, name, &ilap_text, ILAP_REQUIRED),
                F(ilap_found_runtime, library, &ilap_text, ILAP_REQUIRED),
                F(ilap_found_runtime, status, &ilap_text), F(ilap_found_runtime, error, &ilap_text),
                F(ilap_found_runtime, version, &ilap_text),
                F(ilap_found_runtime, providers, ILAP_LIST_OF(&provider_form)));

static const ilap_form side_form =
    ILAP_RECORD(ilap_diff_side, "side", "One of the two results of a diff.",
                F(ilap_diff_side, path, &ilap_text, ILAP_REQUIRED),
                F(ilap_diff_side, experiment, &ilap_text), F(ilap_diff_side, command, &ilap_text),
                F(ilap_diff_side, created, &ilap_text), F(ilap_diff_side, source, &ilap_text),
                F(ilap_diff_side, commit, &ilap_text), F(ilap_diff_side, label, &ilap_text));

static const char *const comparison_statuses[] = {"ok",     "added",         "removed",
                                                  "failed", "failed before", NULL};

const ilap_form ilap_comparison_form = ILAP_RECORD(
    ilap_comparison, "comparison", NULL, F(ilap_comparison, name, &ilap_text, ILAP_REQUIRED),
    F(ilap_comparison, old_name, &ilap_text),
    F(ilap_comparison, measure, &ilap_text, ILAP_REQUIRED),
    F(ilap_comparison, status, ILAP_ONE_OF(comparison_statuses), ILAP_REQUIRED),
    F(ilap_comparison, error, &ilap_text), F(ilap_comparison, ungated, &ilap_switch),
    F(ilap_comparison, unit, &ilap_text), F(ilap_comparison, old, &ilap_real),
    F(ilap_comparison, new, &ilap_real), F(ilap_comparison, speedup, &ilap_speedup_form),
    F(ilap_comparison, different_work, &ilap_switch),
    F(ilap_comparison, measures, &ilap_figures_form));

static const ilap_form inner_result = {ILAP_FORM_RESULT, sizeof(ilap_result *)};

const ilap_form ilap_job_form = ILAP_RECORD(
    ilap_job_entry, "job", "One job of a suite. Its result has no samples.",
    F(ilap_job_entry, name, &ilap_text, ILAP_REQUIRED),
    F(ilap_job_entry, experiment, &ilap_text, ILAP_REQUIRED),
    F(ilap_job_entry, status, &ilap_text, ILAP_REQUIRED),
    F(ilap_job_entry, fingerprint, &ilap_text), F(ilap_job_entry, reason, &ilap_text),
    F(ilap_job_entry, variants, &ilap_amount), F(ilap_job_entry, budget_ns, &ilap_amount),
    F(ilap_job_entry, limit_ns, &ilap_amount), F(ilap_job_entry, page, &ilap_text),
    F(ilap_job_entry, result, &inner_result), F(ilap_job_entry, error, &ilap_text));

static const ilap_form mark_form =
    ILAP_RECORD(ilap_job_mark, "job_mark", "In a result that a suite made.",
                F(ilap_job_mark, name, &ilap_text, ILAP_REQUIRED),
                F(ilap_job_mark, fingerprint, &ilap_text, ILAP_REQUIRED));

static const ilap_form format_form = {ILAP_FORM_NUMBER, sizeof(double), .least = 1,
                                      .most = ILAP_RESULT_FORMAT};

#define R(...) F(ilap_result, __VA_ARGS__)

const ilap_form ilap_result_form = ILAP_RECORD(
    ilap_result, NULL,
    "Times are nanoseconds. A field that does not apply is absent, and later versions add fields. "
    "docs/reference/results.md explains them.",
    R(format, &format_form, ILAP_REQUIRED), R(inferlap, &ilap_text),
    R(experiment, &ilap_text, ILAP_REQUIRED), R(source, &ilap_text), R(command, &ilap_text),
    R(created, &ilap_text), R(created_fraction_ns, &ilap_amount), R(commit, &ilap_text),
    R(uncommitted, &ilap_switch), R(label, &ilap_text), R(host, &host_form), R(seed, &ilap_amount),
    R(settings, &ilap_settings_form), R(sampling, &sampling_form), R(old, &side_form),
    R(new, &side_form), R(warnings, ILAP_LIST_OF(&warning_form)),
    R(variants, ILAP_LIST_OF(&ilap_variant_form)), R(leads, ILAP_LIST_OF(&lead_form)),
    R(tune, &ilap_tune_form), R(runtimes, ILAP_LIST_OF(&runtime_form)),
    R(differences, ILAP_LIST_OF(&ilap_difference_form)),
    R(comparisons, ILAP_LIST_OF(&ilap_comparison_form), .needs = "old new"),
    R(history, &ilap_history_form), R(series, ILAP_LIST_OF(&ilap_history_series_form)),
    R(gate, &gate_form), R(skipped, &ilap_texts), R(name, &ilap_text), R(dry_run, &ilap_switch),
    R(jobs, ILAP_LIST_OF(&ilap_job_form)), R(job, &mark_form));

ilap_result *ilap_new_result(ilap_arena *arena, const char *experiment) {
    ilap_result *result = ilap_clear(&ilap_result_form, ILAP_NEW(arena, ilap_result, 1));
    result->arena = arena;
    result->format = ILAP_RESULT_FORMAT;
    result->experiment = experiment;
    result->kind = ilap_find_result_kind(experiment);
    return result;
}

static ilap_host_record describe_host(ilap_arena *arena, const ilap_machine *machine) {
    ilap_host_record host = {.name = machine->name,
                             .os = machine->os,
                             .arch = machine->arch,
                             .emulated_on = machine->emulated_on,
                             .cpu = machine->cpu,
                             .features = machine->features,
                             .cores = (double)machine->allowed_cores,
                             .logical_cpus = (double)machine->logical_cpus,
                             .affinity = ilap_cpuset_format(arena, &machine->allowed),
                             .cpu_quota = machine->cpu_quota > 0 ? machine->cpu_quota : NAN,
                             .mixed_cores = machine->mixed_cores,
                             .governor = machine->governor,
                             .clock_step_ns = machine->clock_step_ns,
                             .memory_bytes =
                                 machine->memory_bytes > 0 ? machine->memory_bytes : NAN};
    ILAP_EACH (lack, &machine->lacks) ILAP_PUSH(arena, &host.lacks, *lack);
    if (isnan(ilap_read_cpu_times("", &machine->allowed).busy_ns))
        ILAP_PUSH(arena, &host.lacks, ILAP_LACKS_CPU_LOAD);
    /* The worse of what it was as the command began, and what it is now. */
    static const char *const heats[] = {NULL, "moderate", "heavy", "critical"};
    ilap_power_state now = ilap_read_power_state("");
    host.thermal_pressure = heats[ILAP_MAX(machine->power.heat, now.heat)];
    host.low_power = machine->power.is_saving_power || now.is_saving_power;
    if (!host.features.items) ILAP_START_LIST(arena, &host.features);
    return host;
}

ilap_result *ilap_begin_result(ilap_arena *arena, const char *experiment, const char *command,
                               const ilap_machine *machine) {
    ilap_result *result = ilap_new_result(arena, experiment);
    uint64_t now_ns = ilap_read_clock_ns(CLOCK_REALTIME), second_ns = (uint64_t)ILAP_S,
             now_s = now_ns / second_ns;
    result->inferlap = ILAP_VERSION;
    result->command = command;
    result->created = ilap_format_moment(arena, (double)now_s);
    result->created_fraction_ns = (double)(now_ns % second_ns);
    if (machine) result->host = describe_host(arena, machine);
    return result;
}

void ilap_make_own(const ilap_result *result, ilap_own *own) {
    own->form = result->kind ? result->kind->variant_form : NULL;
    if (own->form)
        own->record = ilap_clear(own->form, ilap_alloc(result->arena, 1, own->form->size));
}

ilap_variant_result *ilap_add_variant(ilap_result *result, const char *name) {
    ilap_variant_result *variant = ILAP_ADD(result->arena, &result->variants, &ilap_variant_form);
    variant->name = name;
    ilap_make_own(result, &variant->own);
    return variant;
}

static void *duplicate(ilap_arena *arena, const void *from, size_t size) {
    return memcpy(ilap_alloc(arena, 1, size), from, size);
}

static void detach_items(ilap_arena *arena, ilap_slot list) {
    ilap_strings old;
    memcpy(&old, list.at, sizeof old);
    ilap_make_items(arena, list, old.count);
    memcpy(*(void **)list.at, (void *)old.items,
           old.count * (list.form->entry_size ? list.form->entry_size : list.form->item->size));
}

/* With `detach`, it also drops the samples within it, and copies all else that is pointed to. */
static void tidy(ilap_arena *arena, ilap_slot slot, bool detach) {
    ilap_form_kind kind = slot.form->kind;
    bool is_dropped = detach && slot.field && (slot.field->flags & ILAP_IS_SAMPLES);
    if (is_dropped || !ilap_is_present(slot)) {
        if (is_dropped || kind == ILAP_FORM_NUMBER) ilap_clear(slot.form, slot.at);
    } else if (kind == ILAP_FORM_TEXT || kind == ILAP_FORM_VALUE) {
        /* A suite is tidied after every job, so text that is already valid must cost no memory. */
        ilap_arena scratch = {0};
        const char **text = (const char **)slot.at, *valid = ilap_valid_utf8(&scratch, *text);
        if (detach || !ilap_equal(valid, *text)) *text = ilap_strdup(arena, valid);
        ilap_arena_free(&scratch);
    } else if (kind == ILAP_FORM_RECORD) {
        ilap_own *own =
            slot.form == &ilap_variant_form ? &((ilap_variant_result *)slot.at)->own : NULL;
        if (detach && own && own->form)
            own->record = duplicate(arena, own->record, own->form->size);
        ILAP_EACH_SLOT (field, ilap_field_of, slot) tidy(arena, field, detach);
    } else if (kind == ILAP_FORM_LIST || kind == ILAP_FORM_MAP) {
        if (detach) detach_items(arena, slot);
        ILAP_EACH_SLOT (item, ilap_item_of, slot) {
            if (kind == ILAP_FORM_MAP)
                tidy(arena, (ilap_slot){&ilap_text, (void *)ilap_name_of(slot, item)}, detach);
            tidy(arena, item, detach);
        }
    }
}

void ilap_tidy_result(ilap_result *result) {
    tidy(result->arena, (ilap_slot){&ilap_result_form, result}, false);
}

ilap_launch ilap_copy_launch(ilap_arena *arena, ilap_launch launch) {
    tidy(arena, (ilap_slot){&ilap_launch_form, &launch}, true);
    return launch;
}

ilap_result *ilap_copy_figures(ilap_arena *arena, const ilap_result *result) {
    ilap_result *copy = duplicate(arena, result, sizeof *result);
    copy->arena = arena;
    if (copy->outline) copy->outline = ilap_strdup(arena, copy->outline);
    tidy(arena, (ilap_slot){&ilap_result_form, copy}, true);
    return copy;
}

static ilap_slot step_into(ilap_slot from, const char *key) {
    if (from.form->kind == ILAP_FORM_RESULT)
        from = (ilap_slot){&ilap_result_form, *(void **)from.at};
    if (from.at && from.form->kind == ILAP_FORM_RECORD && ilap_is_present(from))
        return ilap_field_named(from, key);
    if (from.form->kind == ILAP_FORM_MAP)
        ILAP_EACH_SLOT (item, ilap_item_of, from)
            if (ilap_equal(*ilap_name_of(from, item), key)) return item;
    return (ilap_slot){0};
}

ilap_slot ilap_follow(ilap_slot from, const char *path) {
    ilap_arena arena = {0};
    ilap_strings keys = ilap_split(&arena, path, '.');
    ILAP_EACH (key, &keys)
        if (from.form) from = step_into(from, *key);
    ilap_arena_free(&arena);
    return from;
}
