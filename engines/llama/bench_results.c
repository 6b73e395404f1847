#include "engines/llama/bench_results.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "measures/figures.h"
#include "plan/language.h"
#include "plan/names.h"
#include "result/fields.h"
#include "result/json.h"

/* Their name and ours. Fields come and go between versions, so each is read by name. */
static const char *const settings[][2] = {{"n_threads", "threads"},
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
                            const json_t *row, const char *test) {
    const char *path = ilap_json_text_at(row, "model_filename"),
               *file = ilap_path_name(path ? path : "model");
    ilap_buffer name = {.arena = arena};
    ilap_buffer_add(&name, file,
                    strlen(file) - (ilap_ends_with(file, ".gguf") ? strlen(".gguf") : 0));
    if (varies(rows, "n_prompt") || varies(rows, "n_gen") || varies(rows, "n_depth"))
        ilap_buffer_printf(&name, " %s", test);
    for (size_t i = 0; i < ILAP_COUNT(settings); i++) {
        const json_t *value = json_object_get(row, settings[i][0]);
        const ilap_setting *ours = ilap_setting_named(settings[i][1]);
        const char *label = ours ? ilap_label_of_setting(arena, ours) : settings[i][1];
        if (varies(rows, settings[i][0]))
            ilap_buffer_printf(
                &name, " %s=%s", label,
                json_is_string(value)
                    ? json_string_value(value)
                    : ilap_format(arena, "%.0f", json_is_true(value) + json_number_value(value)));
    }
    const char *unique = ilap_buffer_text(&name);
    for (size_t copy = 2; ilap_find_variant(result, unique); copy++)
        unique = ilap_format(arena, "%s #%zu", ilap_buffer_text(&name), copy);
    return unique;
}

static void add_settings(ilap_arena *arena, ilap_variant_result *variant, const json_t *row) {
    for (size_t i = 0; i < ILAP_COUNT(settings); i++) {
        json_t *value = json_object_get(row, settings[i][0]);
        /* It writes some switches as numbers. */
        if (json_is_integer(value) &&
            (ilap_equal(settings[i][1], "no_op_offload") ||
             ilap_equal(settings[i][1], "flash_attn")) &&
            json_integer_value(value) >= 0)
            value = json_boolean(json_integer_value(value));
        ilap_value packed = {ilap_json_pack(arena, json_incref(value))};
        if (value)
            ILAP_PUSH(arena, &variant->settings, {settings[i][1], packed, packed, ILAP_FROM_FLAG});
    }
}

static const char *text_of(ilap_arena *arena, const json_t *row, const char *key) {
    return ilap_json_as_text(arena, json_object_get(row, key));
}

static bool add_row(ilap_result *result, const json_t *rows, const json_t *row) {
    static const char *const noted[] = {"backends", "gpu_info", "model_type", "model_size"};
    ilap_arena *arena = result->arena;
    double prompt = count_of(row, "n_prompt"), generated = count_of(row, "n_gen");
    const char *test = ilap_name_test(arena, (int64_t)prompt, (int64_t)generated,
                                      (int64_t)count_of(row, "n_depth"));
    ilap_variant_result *variant =
        ilap_add_variant(result, name_row(arena, result, rows, row, test));
    variant->test = test;
    variant->tokens = prompt + generated;
    variant->model.path = text_of(arena, row, "model_filename");
    variant->runtime = (ilap_runtime_record){"llama.cpp", text_of(arena, row, "build_commit")};
    add_settings(arena, variant, row);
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
    ILAP_EACH_JSON (row, rows)
        sound = sound &&
                (add_row(result, rows, row) ||
                 ILAP_FAIL(error, "its test number %zu has no usable samples_ns", row_index + 1));
    return sound ? result : NULL;
}

const ilap_importer ilap_llama_bench_importer = {"llama-bench", "-o json or -o jsonl", is_row,
                                                 convert};
