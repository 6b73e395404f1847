#include "engines/llama/bench_results.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "measures/figures.h"
#include "plan/language.h"
#include "plan/names.h"
#include "result/fields.h"
#include "result/json.h"

enum { MOST_SETTINGS = 200 };

/* Their name and ours. Fields come and go between versions, so each is read by name. */
static const char *const renamed[][2] = {{"n_threads", "threads"},
                                         {"n_batch", "batch_size"},
                                         {"n_ubatch", "ubatch_size"},
                                         {"type_k", "cache_type_k"},
                                         {"type_v", "cache_type_v"},
                                         {"n_gpu_layers", "n_gpu_layers"},
                                         {"n_cpu_moe", "n_cpu_moe"},
                                         {"split_mode", "split_mode"},
                                         {"main_gpu", "main_gpu"},
                                         {"no_kv_offload", "no_kv_offload"},
                                         {"flash_attn", "flash_attn"},
                                         {"devices", "device"},
                                         {"tensor_split", "tensor_split"},
                                         {"tensor_buft_overrides", "override_tensor"},
                                         {"use_mmap", "mmap"},
                                         {"embeddings", "embeddings"},
                                         {"poll", "poll"},
                                         {"cpu_mask", "cpu_mask"},
                                         {"no_op_offload", "no_op_offload"}};

/* These describe the machine, the model, the test and its times. */
static const char other_fields[] =
    "build_commit build_number cpu_info gpu_info backends model_filename model_type model_size "
    "model_n_params n_prompt n_gen n_depth test_time avg_ns stddev_ns avg_ts stddev_ts samples_ns "
    "samples_ts";

typedef struct {
    const char *theirs, *ours;
} setting_field;
typedef ILAP_LIST(setting_field) setting_fields;

/* Any further field is a setting too, and keeps its name, so that a newer version's is not lost. */
static bool list_settings(ilap_arena *arena, const json_t *rows, setting_fields *settings,
                          ilap_error *error) {
    ilap_strings known = ilap_split(arena, other_fields, ' ');
    for (size_t i = 0; i < ILAP_COUNT(renamed); i++) {
        ILAP_PUSH(arena, settings, {renamed[i][0], renamed[i][1]});
        ILAP_PUSH(arena, &known, renamed[i][0]);
        ILAP_PUSH(arena, &known, renamed[i][1]);
    }
    ILAP_EACH_JSON (row, rows) {
        const char *key;
        json_t *value;
        json_object_foreach ((json_t *)row, key, value) {
            if (json_is_array(value) || json_is_object(value) || json_is_null(value) ||
                ilap_contains(&known, key))
                continue;
            if (settings->count == MOST_SETTINGS)
                return ILAP_FAIL(error, "its tests have more than %d settings", MOST_SETTINGS);
            const char *name = ilap_strdup(arena, key);
            ILAP_PUSH(arena, settings, {name, name});
            ILAP_PUSH(arena, &known, name);
        }
    }
    return true;
}

static bool is_automatic_flash(const setting_field *field, const json_t *value) {
    return ilap_equal(field->ours, "flash_attn") && json_number_value(value) < 0;
}

static bool is_row(const json_t *row) {
    return json_object_get(row, "n_prompt") && json_object_get(row, "avg_ns");
}

static double count_of(const json_t *row, const char *key) {
    return fmin(fmax(json_number_value(json_object_get(row, key)), 0), 1e9);
}

static bool varies(const json_t *rows, const char *key) {
    const json_t *first = json_object_get(json_array_get(rows, 0), key);
    ILAP_EACH_JSON (row, rows)
        if (first && !json_equal(json_object_get(row, key), first)) return true;
    return false;
}

/* As inferlap names a sweep: by the model, and whatever differs between rows. */
static const char *name_row(ilap_arena *arena, const ilap_result *result, const json_t *rows,
                            const json_t *row, const char *test, const setting_fields *settings) {
    const char *path = ilap_json_text_at(row, "model_filename"),
               *file = ilap_path_name(path ? path : "model");
    ilap_buffer name = {.arena = arena};
    ilap_buffer_add(&name, file,
                    strlen(file) - (ilap_ends_with(file, ".gguf") ? strlen(".gguf") : 0));
    if (varies(rows, "n_prompt") || varies(rows, "n_gen") || varies(rows, "n_depth"))
        ilap_buffer_printf(&name, " %s", test);
    ILAP_EACH (field, settings) {
        if (!varies(rows, field->theirs)) continue;
        const json_t *value = json_object_get(row, field->theirs);
        const ilap_setting *ours = ilap_setting_named(field->ours);
        ilap_buffer_printf(
            &name, " %s=%s", ours ? ilap_label_of_setting(arena, ours) : field->ours,
            json_is_string(value) ? json_string_value(value)
            : is_automatic_flash(field, value)
                ? "auto"
                : ilap_format(arena, "%.0f", json_is_true(value) + json_number_value(value)));
    }
    const char *unique = ilap_buffer_text(&name);
    for (size_t copy = 2; ilap_find_variant(result, unique); copy++)
        unique = ilap_format(arena, "%s #%zu", ilap_buffer_text(&name), copy);
    return unique;
}

static void add_settings(ilap_arena *arena, ilap_variant_result *variant, const json_t *row,
                         const setting_fields *settings) {
    ILAP_EACH (field, settings) {
        json_t *value = json_object_get(row, field->theirs);
        const ilap_setting *ours = ilap_setting_named(field->ours);
        if (!value) continue;
        /* It writes some switches as numbers. */
        bool is_switch = json_is_integer(value) && ours && ours->type == ILAP_VALUE_BOOL;
        ilap_value packed = {
            ilap_json_pack(arena, is_automatic_flash(field, value) ? json_string("auto")
                                  : is_switch ? json_boolean(json_integer_value(value))
                                              : json_incref(value))};
        ILAP_PUSH(arena, &variant->settings, {field->ours, packed, packed, ILAP_FROM_FLAG});
    }
}

static const char *text_of(ilap_arena *arena, const json_t *row, const char *key) {
    return ilap_json_as_text(arena, json_object_get(row, key));
}

static bool add_row(ilap_result *result, const json_t *rows, const json_t *row,
                    const setting_fields *settings) {
    static const char *const noted[] = {"backends", "gpu_info", "model_type", "model_size"};
    ilap_arena *arena = result->arena;
    double prompt = count_of(row, "n_prompt"), generated = count_of(row, "n_gen");
    const char *test = ilap_name_test(arena, (int64_t)prompt, (int64_t)generated,
                                      (int64_t)count_of(row, "n_depth"));
    ilap_variant_result *variant =
        ilap_add_variant(result, name_row(arena, result, rows, row, test, settings));
    variant->test = test;
    variant->tokens = prompt + generated;
    variant->model.path = text_of(arena, row, "model_filename");
    variant->runtime = (ilap_runtime_record){"llama.cpp", text_of(arena, row, "build_commit")};
    add_settings(arena, variant, row, settings);
    for (size_t i = 0; i < ILAP_COUNT(noted); i++)
        if (json_object_get(row, noted[i]))
            ILAP_PUSH(arena, &variant->notes, {noted[i], text_of(arena, row, noted[i])});
    ilap_launch *launch = ILAP_ADD(arena, &variant->launches, &ilap_launch_form);
    ILAP_EACH_JSON (sample, json_object_get(row, "samples_ns")) {
        if (!(json_number_value(sample) >= 1)) return false;
        ilap_block *block = ILAP_ADD(arena, &launch->blocks, &ilap_block_form);
        ILAP_PUSH(arena, &block->samples_ns, json_number_value(sample));
    }
    if (!launch->blocks.count || !is_row(row)) return false;
    ilap_fill_fields(&(ilap_subject){variant, .own = ilap_observations_of(arena, variant),
                                     .own_level = ILAP_CONFIDENCE});
    return true;
}

/* The result has no speedups, since the rows were not measured together. */
static ilap_result *convert(ilap_arena *arena, const json_t *rows, ilap_error *error) {
    ilap_result *result = ilap_new_result(arena, "run");
    result->source = "llama-bench";
    result->created = text_of(arena, json_array_get(rows, 0), "test_time");
    result->host.cpu = text_of(arena, json_array_get(rows, 0), "cpu_info");
    result->sampling.launches = 1;
    ilap_warn(result, "llama_bench",
              "llama-bench's samples come from one process, so they cannot show the spread between "
              "launches. It records the settings asked for, not those that ran, and no placement, "
              "outputs or model hash.");
    bool sound = json_array_size(rows) <= ILAP_MAX_VARIANTS ||
                 ILAP_FAIL(error, "it has more than %d tests", ILAP_MAX_VARIANTS);
    setting_fields settings = {0};
    sound = sound && list_settings(arena, rows, &settings, error);
    ILAP_EACH_JSON (row, rows)
        sound = sound &&
                (add_row(result, rows, row, &settings) ||
                 ILAP_FAIL(error, "its test number %zu has no usable samples_ns", row_index + 1));
    return sound ? result : NULL;
}

const ilap_importer ilap_llama_bench_importer = {"llama-bench", "-o json or -o jsonl", is_row,
                                                 convert};
