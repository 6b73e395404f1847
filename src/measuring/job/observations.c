#include "measuring/job/observations.h"

#include <inttypes.h>
#include <math.h>

#include "core/base/text.h"
#include "discovery/hash.h"
#include "measures/samples.h"
#include "measuring/job/workload.h"
#include "plan/check.h"
#include "result/fields.h"
#include "result/json.h"

static ilap_model_record describe_model(const ilap_model *model) {
    if (model->address)
        return (ilap_model_record){
            .address = model->name, .source = model->name, .size_bytes = NAN};
    return (ilap_model_record){.path = model->file.path,
                               .source =
                                   ilap_equal(model->name, model->file.path) ? NULL : model->name,
                               .target = model->format->target,
                               .sha256 = model->file.sha256,
                               .weights = model->signature.weights,
                               .size_bytes = model->size_bytes,
                               .draws_random = model->signature.draws_random,
                               .data_files = {model->data_files.items, model->data_files.count}};
}

static void add_placement(ilap_variant_result *variant, const ilap_variant_record *record) {
    const char *asked = ilap_find_fact(&record->facts, ILAP_FACT_ASKED, "device");
    variant->placement = record->placement;
    variant->fallback = record->fallback;
    ILAP_EACH (placed, &variant->placement) {
        placed->unit = ilap_find_fact(&record->facts, ILAP_FACT_NOTE, "placement_unit");
        if (ilap_equal(placed->device, asked))
            placed->hardware = ilap_find_fact(&record->facts, ILAP_FACT_NOTE, "hardware");
    }
}

static bool has_own_field(const ilap_facts *facts, const char *note) {
    return (ilap_equal(note, "hardware") && ilap_find_fact(facts, ILAP_FACT_ASKED, "device")) ||
           ilap_equal(note, "fallback_reason") || ilap_equal(note, "inputs_are_blameless") ||
           ilap_equal(note, "dtype_reason") || ilap_equal(note, "placement_unit");
}

/* What the output check leaves out is worth a warning only where there is such a check. */
static void add_facts(ilap_result *result, ilap_variant_result *variant, const ilap_facts *facts,
                      bool is_compared) {
    ILAP_EACH (fact, facts) {
        if (fact->kind == ILAP_FACT_RUNTIME) variant->runtime.name = fact->key;
        if (fact->kind == ILAP_FACT_RUNTIME && *fact->value) variant->runtime.version = fact->value;
        if (fact->kind == ILAP_FACT_WARNING &&
            (is_compared || !ilap_equal(fact->key, "unchecked_output")))
            ilap_warn(result, fact->key, "%s: %s", variant->name, fact->value);
        if (fact->kind == ILAP_FACT_NOTE && !has_own_field(facts, fact->key) &&
            !ilap_find_note(&variant->notes, fact->key))
            ILAP_PUSH(result->arena, &variant->notes,
                      {fact->key, ilap_find_fact(facts, ILAP_FACT_NOTE, fact->key)});
    }
}

/* As "NAME=VALUE". */
static ilap_strings list_effective(ilap_arena *arena, const ilap_variant *planned,
                                   const ilap_variant_record *record) {
    ilap_strings pairs = {0};
    ILAP_EACH_SETTING (setting) {
        const char *value = ilap_find_fact(&record->facts, ILAP_FACT_EFFECTIVE, setting->name);
        if ((setting->traits & ILAP_NAMES_DEVICE) && record->fallback.asked &&
            (value || ilap_lookup(&planned->settings, setting)))
            value = record->placement.count ? record->placement.items[0].device : "unknown";
        if (value) ILAP_PUSH(arena, &pairs, ilap_format(arena, "%s=%s", setting->name, value));
    }
    return pairs;
}

static ilap_value exact_number(ilap_arena *arena, ilap_number number) {
    if (!number.whole || number.magnitude > INT64_MAX)
        return (ilap_value){ilap_json_pack(arena, ilap_json_number(number.real))};
    return (ilap_value){ilap_format(
        arena, "%s%" PRIu64, number.negative && number.magnitude ? "-" : "", number.magnitude)};
}

static ilap_tensor_record describe_tensor(ilap_arena *arena, const ilap_tensor *tensor) {
    ilap_tensor_record record = {tensor->name, ilap_type_of(tensor->type)->name};
    for (size_t axis = 0; axis < tensor->rank; axis++)
        ILAP_PUSH(arena, &record.shape, (double)tensor->shape[axis]);
    return record;
}

static void add_tensors(ilap_result *result, ilap_variant_result *variant, const ilap_feed *feed,
                        const ilap_tensors *outputs) {
    ilap_arena *arena = result->arena;
    ILAP_START_LIST(arena, &variant->inputs);
    ILAP_EACH (input, &feed->inputs) {
        ilap_arena scratch = {0};
        ilap_tensor sent = ilap_tensor_to_send(&scratch, input);
        ilap_tensor_record record = describe_tensor(arena, &sent);
        ilap_number least, greatest;
        record.origin = input->origin;
        record.given = input->given.text;
        /* That of a reordered input is its counterpart's, and would name the wrong layout. */
        record.detail = input->reorder == ILAP_SAME_ORDER ? input->detail : NULL;
        if (ilap_value_range(&sent, &least, &greatest)) {
            record.min = exact_number(arena, least);
            record.max = exact_number(arena, greatest);
        }
        ilap_arena_free(&scratch);
        for (size_t i = 0;
             input->sets_work && i < ILAP_MIN(ilap_value_count(&input->tensor), ILAP_MAX_RANK); i++)
            ILAP_PUSH(arena, &record.invented, ilap_get_value(&input->tensor, i).real);
        ILAP_PUSH(arena, &variant->inputs, record);
        if (input->warning)
            ilap_warn(result, "doubtful_input", "the input '%s' %s.", record.name, input->warning);
    }
    variant->matched = feed->matched;
    if (feed->unmatched)
        ilap_warn(result, "unmatched_input",
                  "%s. So the two are fed different values, and their work and outputs may differ.",
                  feed->unmatched);
    ILAP_EACH (choice, &feed->dims)
        ILAP_PUSH(
            arena, &variant->dims,
            {choice->name, (double)choice->size, choice->source, choice->follows, choice->reason});
    ILAP_EACH (output, outputs) {
        ilap_tensor_record record = describe_tensor(arena, output);
        record.nans = (double)ilap_count_nans(output);
        record.sha256 = ilap_hash_bytes(arena, output->data, output->size_bytes);
        ILAP_PUSH(arena, &variant->outputs, record);
    }
}

/* Those that the server counted in a typical call, and not those that were asked for. */
static double count_usual_tokens(const ilap_variant_result *variant) {
    ilap_arena arena = {0};
    ilap_numbers counts = {0};
    ILAP_EACH_BLOCK (block, variant) ilap_add_numbers(&arena, &counts, &block->tokens);
    double usual = counts.count ? ilap_median_of(&counts) : 0;
    ilap_arena_free(&arena);
    return usual;
}

void ilap_add_observations(ilap_result *result, const ilap_plan *plan, const ilap_feed *feed,
                           const ilap_variant_record *record) {
    const ilap_variant *planned = feed->variant;
    const ilap_backend *backend = &planned->backend;
    ilap_variant_result *variant = ilap_add_variant(result, planned->name);
    variant->status = record->error ? ILAP_VARIANT_FAILED : ILAP_VARIANT_OK;
    variant->error = record->error;
    variant->hint = record->hint && *record->hint ? record->hint : NULL;
    variant->log = record->log;
    variant->test = planned->test;
    variant->tokens = (double)planned->tokens;
    variant->sweep =
        (ilap_sweep_record){(double)planned->standing.argument, planned->standing.point};
    if (planned->model->format) variant->model = describe_model(planned->model);
    variant->runtime = (ilap_runtime_record){.library = backend->library.path,
                                             .sha256 = backend->library.sha256,
                                             .build_sha256 = backend->build_sha256};
    add_facts(result, variant, &record->facts,
              !ilap_is_alone_in_test(plan, planned) || record->against_expected.against);
    ilap_strings effective = list_effective(result->arena, planned, record);
    variant->settings = ilap_describe_settings(result->arena, &planned->settings, &effective, true);
    add_placement(variant, record);
    if (backend->engine->add_warnings) backend->engine->add_warnings(result, planned, variant);
    add_tensors(result, variant, feed, &record->outputs);

    if (record->against_expected.against)
        variant->output = variant->expect = record->against_expected;
    if (record->against_baseline.against) variant->output = record->against_baseline;
    if (record->drift.against) variant->drift = record->drift;
    variant->has_unread_outputs = record->has_unread_outputs;
    variant->doubt = ilap_find_fact(&record->facts, ILAP_FACT_WARNING, "unfinished_on_device")
                         ? "did not wait for its GPU"
                         : record->doubt;
    variant->sensors = record->sensors;
    if (record->cold_load_ns > 0) variant->cold_load_ns = record->cold_load_ns;
    if (record->cold_first_call_ns > 0) variant->cold_first_call_ns = record->cold_first_call_ns;
    variant->captures = record->captures;
    variant->capture_error = record->capture_error;
    size_t timed = record->launches.count;
    while (timed && !record->launches.items[timed - 1].blocks.count) timed--;
    if (timed) variant->launches = (ilap_launches){record->launches.items, timed, 0};
    ilap_add_workload(result, variant, feed, record);
    if (planned->traits & ILAP_IS_REMOTE) variant->tokens = count_usual_tokens(variant);
}
