#include "result/build.h"

#include "base/text.h"
#include "result/json.h"
#include "result/launches.h"
#include "result/settings.h"

#include <math.h>
#include <sys/utsname.h>
#include <time.h>

static json_t *describe_host(const ilap_machine *machine) {
    ilap_arena arena = {0};
    json_t *host = json_object();
    struct utsname system;
    if (uname(&system) == 0) {
        ilap_set_text(host, "name", system.nodename);
        ilap_set_text(host, "os", ilap_format(&arena, "%s %s", system.sysname, system.release));
        ilap_set_text(host, "arch", system.machine);
    }
    ilap_set_text(host, "cpu", machine->cpu);
    ilap_set(host, "features", ilap_json_strings(&machine->features));
    ilap_set_number(host, "cores", (double)machine->allowed_cores);
    ilap_set_number(host, "logical_cpus", (double)machine->logical_cpus);
    ilap_set_text(host, "affinity", ilap_cpuset_format(&arena, &machine->allowed));
    ilap_set_positive(host, "cpu_quota", machine->cpu_quota);
    if (machine->mixed_cores) ilap_set(host, "mixed_cores", json_true());
    ilap_set_text(host, "governor", machine->governor);
    ilap_set_positive(host, "memory_bytes", machine->memory_bytes);
    ilap_arena_free(&arena);
    return host;
}

static void add_model(json_t *variant, const ilap_model *model) {
    json_t *entry = ilap_set(variant, "model", json_object());
    ilap_set_text(entry, "path", model->file.path);
    if (!ilap_equal(model->name, model->file.path)) ilap_set_text(entry, "source", model->name);
    if (model->kind & ILAP_MODEL_TARGET)
        ilap_set_text(entry, "target", model->kind == ILAP_MODEL_PYTHON ? "python" : "c");
    ilap_set_text(entry, "sha256", model->file.sha256);
    ilap_set_number(entry, "size_bytes", model->size_bytes);
    if (model->graph.draws_random) ilap_set(entry, "draws_random", json_true());
    ILAP_EACH (file, &model->data_files) {
        json_t *data = ilap_add_object(entry, "data_files");
        ilap_set_text(data, "path", file->path);
        ilap_set_text(data, "sha256", file->sha256);
    }
}

static void add_placement(json_t *variant, const ilap_variant_record *record) {
    const char *asked = ilap_find_fact(&record->facts, ILAP_FACT_ASKED, "device");
    ILAP_EACH (placed, &record->placement) {
        json_t *entry = ilap_add_object(variant, "placement");
        ilap_set_text(entry, "device", placed->device);
        ilap_set_number(entry, "nodes", placed->nodes);
        ilap_set_text(entry, "unit",
                      ilap_find_fact(&record->facts, ILAP_FACT_NOTE, "placement_unit"));
        if (ilap_equal(placed->device, asked))
            ilap_set_text(entry, "hardware",
                          ilap_find_fact(&record->facts, ILAP_FACT_NOTE, "hardware"));
    }
    ilap_set_positive(variant, "cold_load_ns", record->cold_load_ns);
    ilap_set_positive(variant, "cold_first_call_ns", record->cold_first_call_ns);
    if (!record->fallback_from) return;
    json_t *fallback = ilap_set(variant, "fallback", json_object());
    ilap_set_text(fallback, "asked", record->fallback_from);
    ilap_set_text(fallback, "reason", record->fallback_reason);
    ilap_set_text(ilap_get(variant, "settings.provider"), "effective",
                  record->placement.count ? record->placement.items[0].device : "unknown");
}

static void add_output_check(json_t *variant, const char *key, const ilap_output_check *check) {
    if (!check->against) return;
    json_t *entry = ilap_set(variant, key, json_object());
    ilap_set_text(entry, "verdict", ilap_likeness_name(check->likeness));
    ilap_set_text(entry, "against", check->against);
    ilap_set_number(entry, "cosine", check->cosine);
    ilap_set_number(entry, "max_abs", check->max_abs);
    ilap_set_number(entry, "relative_error", check->relative_error);
    ilap_set_number(entry, "kl_divergence", check->kl_divergence);
    ilap_set_number(entry, "top1_agreement", check->top1_agreement);
    ilap_set_number(entry, "compared", (double)check->compared);
    if (check->unchecked.count) ilap_set(entry, "unchecked", ilap_json_strings(&check->unchecked));
    ilap_set_text(entry, "detail", check->detail);
}

static bool has_own_field(const ilap_facts *facts, const char *note) {
    return (ilap_equal(note, "hardware") && ilap_find_fact(facts, ILAP_FACT_ASKED, "device")) ||
           ilap_equal(note, "fallback_reason") || ilap_equal(note, "placement_unit");
}

static void add_facts(json_t *result, json_t *variant, const ilap_variant *planned,
                      const ilap_facts *facts) {
    json_t *runtime = ilap_set(variant, "runtime", json_object());
    ILAP_EACH (fact, facts) {
        if (fact->kind == ILAP_FACT_RUNTIME) {
            ilap_set_text(runtime, "name", fact->key);
            if (*fact->value) ilap_set_text(runtime, "version", fact->value);
        }
        if (fact->kind == ILAP_FACT_WARNING)
            ilap_warn(result, fact->key, "%s: %s", planned->name, fact->value);
        if (fact->kind == ILAP_FACT_NOTE && !has_own_field(facts, fact->key)) {
            if (!ilap_get(variant, "notes")) ilap_set(variant, "notes", json_object());
            ilap_set_text(ilap_get(variant, "notes"), fact->key, fact->value);
        }
    }
    ILAP_EACH (key, &planned->unknown_options)
        ilap_warn(result, "unknown_option",
                  "the session option '%s' may have no effect: ONNX Runtime takes any key, and its "
                  "library does not mention this one. Check the spelling.",
                  *key);
    ilap_set_text(runtime, "library", planned->backend.library.path);
    ilap_set_text(runtime, "sha256", planned->backend.library.sha256);
    ilap_set_text(runtime, "build_sha256", planned->backend.build_sha256);
}

static json_t *exact_number(ilap_number number) {
    if (!number.whole || number.magnitude > INT64_MAX) return ilap_json_number(number.real);
    return json_integer(number.negative ? -(json_int_t)number.magnitude
                                        : (json_int_t)number.magnitude);
}

static json_t *add_tensor(json_t *variant, const char *list, const ilap_tensor *tensor) {
    json_t *entry = ilap_add_object(variant, list);
    ilap_set_text(entry, "name", tensor->name);
    ilap_set_text(entry, "type", ilap_type_of(tensor->type)->name);
    json_t *shape = ilap_set(entry, "shape", json_array());
    for (size_t axis = 0; axis < tensor->rank; axis++)
        json_array_append_new(shape, json_integer(tensor->shape[axis]));
    return entry;
}

static void add_feed(json_t *result, json_t *variant, const ilap_feed *feed) {
    ilap_set(variant, "inputs", json_array());
    ILAP_EACH (input, &feed->inputs) {
        json_t *entry = add_tensor(variant, "inputs", &input->tensor);
        ilap_set_text(entry, "origin", input->origin);
        ilap_set_text(entry, "given", input->given.text);
        ilap_set_text(entry, "detail", input->detail);
        if (input->warning)
            ilap_warn(result, "doubtful_input", "the input '%s' %s.", input->tensor.name,
                      input->warning);
        ilap_number least, greatest;
        if (!ilap_value_range(&input->tensor, &least, &greatest)) continue;
        ilap_set(entry, "min", exact_number(least));
        ilap_set(entry, "max", exact_number(greatest));
    }
    ILAP_EACH (choice, &feed->dims) {
        json_t *entry = ilap_add_object(variant, "dims");
        ilap_set_text(entry, "name", choice->name);
        ilap_set_number(entry, "size", (double)choice->size);
        ilap_set_text(entry, "source", choice->source);
        ilap_set_text(entry, "follows", choice->follows);
    }
}

static void add_variant(json_t *result, const ilap_feed *feed, const ilap_variant_record *record) {
    const ilap_variant *planned = feed->variant;
    json_t *variant = ilap_add_object(result, "variants");
    ilap_set_text(variant, "name", planned->name);
    ilap_set_text(variant, "status", record->error ? "failed" : "ok");
    ilap_set_text(variant, "error", record->error);
    if (record->hint && *record->hint) ilap_set_text(variant, "hint", record->hint);
    if (record->log.count) ilap_set(variant, "log", ilap_json_strings(&record->log));
    ilap_set_text(variant, "test", planned->test);
    ilap_set_positive(variant, "tokens", (double)planned->tokens);
    if (planned->model->file.path) add_model(variant, planned->model);
    add_facts(result, variant, planned, &record->facts);
    ilap_set(variant, "settings", ilap_describe_settings(&planned->settings, &record->facts, true));
    add_placement(variant, record);
    add_feed(result, variant, feed);
    ILAP_EACH (output, &record->outputs)
        ilap_set_positive(add_tensor(variant, "outputs", output), "nans",
                          (double)ilap_count_nans(output));
    add_output_check(variant, "output",
                     record->against_baseline.against ? &record->against_baseline
                                                      : &record->against_expected);
    add_output_check(variant, "expect", &record->against_expected);
    ILAP_EACH (capture, &record->captures) {
        json_t *entry = ilap_add_object(variant, "captures");
        ilap_set_text(entry, "kind", capture->key);
        if (*capture->value) ilap_set_text(entry, "path", capture->value);
    }
    ilap_set_text(variant, "capture_error", record->capture_error);
    size_t timed = record->launches.count;
    while (timed && !record->launches.items[timed - 1].blocks.count) timed--;
    for (size_t i = 0; i < timed; i++) ilap_add_launch(variant, &record->launches.items[i]);
}

static void add_sampling(json_t *result, const ilap_recording *recording) {
    json_t *sampling = ilap_set(result, "sampling", json_object());
    ilap_set_number(sampling, "launches", (double)recording->launches);
    ilap_set_text(sampling, "stopped_by", recording->stopped_by);
    ilap_set(sampling, "exclusive", json_boolean(recording->exclusive));
    if (recording->exclusive_for_memory) ilap_set(sampling, "exclusive_for_memory", json_true());
    ilap_set_number(sampling, "budget_ns", recording->budget_ns);
    ilap_set_number(sampling, "elapsed_ns", recording->elapsed_ns);
    ilap_set_positive(sampling, "launch_ns", round(recording->launch_ns));
    ilap_set_number(sampling, "other_load_cpus", round(recording->other_load_cpus * 100) / 100);
}

json_t *ilap_begin_result(const char *experiment, const char *command,
                          const ilap_machine *machine) {
    json_t *result = json_object();
    char created[32] = "";
    struct tm parts;
    time_t now = time(NULL);
    if (gmtime_r(&now, &parts)) strftime(created, sizeof created, "%Y-%m-%dT%H:%M:%SZ", &parts);

    ilap_set_number(result, "format", ILAP_RESULT_FORMAT);
    ilap_set_text(result, "inferlap", ILAP_VERSION);
    ilap_set_text(result, "experiment", experiment);
    ilap_set_text(result, "command", command);
    ilap_set_text(result, "created", created);
    if (machine) ilap_set(result, "host", describe_host(machine));
    return result;
}

json_t *ilap_build_result(const char *experiment, const char *command, const ilap_plan *plan,
                          const ilap_feed *feeds, const ilap_recording *recording) {
    json_t *result = ilap_begin_result(experiment, command, &plan->machine);
    ilap_set_number(result, "seed", ilap_number_of(&plan->settings, ILAP_SET_SEED, 0));
    ilap_set(result, "settings", ilap_describe_settings(&plan->settings, &(ilap_facts){0}, false));
    add_sampling(result, recording);
    ilap_set(result, "warnings", json_array());
    for (size_t i = 0; i < plan->variants.count; i++)
        add_variant(result, &feeds[i], &recording->variants[i]);
    return result;
}
