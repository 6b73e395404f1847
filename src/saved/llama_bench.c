#include "saved/llama_bench.h"

#include "analysis/figures.h"
#include "analysis/tokens.h"
#include "base/text.h"
#include "plan/language.h"
#include "plan/names.h"
#include "result/build.h"
#include "result/json.h"

#include <string.h>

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

bool ilap_is_llama_bench_row(const json_t *row) {
    return ilap_get(row, "n_prompt") && ilap_get(row, "avg_ns");
}

static double count_of(const json_t *row, const char *key) {
    return fmin(fmax(json_number_value(ilap_get(row, key)), 0), 1e9);
}

static bool varies(const json_t *rows, const char *key) {
    const json_t *first = ilap_get(json_array_get(rows, 0), key);
    ILAP_EACH_JSON (row, rows)
        if (first && !json_equal(ilap_get(row, key), first)) return true;
    return false;
}

/* As inferlap names a sweep: by the model, and whatever differs between rows. */
static const char *name_row(ilap_arena *arena, const json_t *result, const json_t *rows,
                            const json_t *row, const char *test) {
    const char *path = ilap_get_text(row, "model_filename"),
               *file = ilap_path_name(path ? path : "model");
    ilap_buffer name = {.arena = arena};
    ilap_buffer_add(&name, file,
                    strlen(file) - (ilap_ends_with(file, ".gguf") ? strlen(".gguf") : 0));
    if (varies(rows, "n_prompt") || varies(rows, "n_gen") || varies(rows, "n_depth"))
        ilap_buffer_printf(&name, " %s", test);
    for (size_t i = 0; i < ILAP_COUNT(settings); i++) {
        const json_t *value = ilap_get(row, settings[i][0]);
        const char *label = settings[i][1];
        for (ilap_setting_id id = 0; id < ILAP_SETTING_COUNT; id++)
            if (ilap_equal(ilap_setting_table[id].name, settings[i][1]))
                label = ilap_label_of_setting(arena, id);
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

static bool add_row(ilap_arena *arena, json_t *result, const json_t *rows, const json_t *row) {
    double prompt = count_of(row, "n_prompt"), generated = count_of(row, "n_gen");
    const char *test = ilap_name_test(arena, (int64_t)prompt, (int64_t)generated,
                                      (int64_t)count_of(row, "n_depth"));
    const char *name = name_row(arena, result, rows, row, test);
    json_t *variant = ilap_add_object(result, "variants");
    ilap_set_text(variant, "name", name);
    ilap_set_text(variant, "status", "ok");
    ilap_set_text(variant, "test", test);
    ilap_set_number(variant, "tokens", prompt + generated);
    ilap_set_text(ilap_set(variant, "model", json_object()), "path",
                  ilap_get_text(row, "model_filename"));
    json_t *runtime = ilap_set(variant, "runtime", json_object()),
           *described = ilap_set(variant, "settings", json_object());
    ilap_set_text(runtime, "name", "llama.cpp");
    ilap_set_text(runtime, "version", ilap_get_text(row, "build_commit"));
    for (size_t i = 0; i < ILAP_COUNT(settings); i++) {
        json_t *value = ilap_get(row, settings[i][0]),
               *entry = value ? ilap_set(described, settings[i][1], json_object()) : NULL;
        /* It writes some switches as numbers. */
        if (json_is_integer(value) &&
            (ilap_equal(settings[i][1], "no_op_offload") ||
             ilap_equal(settings[i][1], "flash_attn")) &&
            json_integer_value(value) >= 0)
            value = json_boolean(json_integer_value(value));
        json_object_set(entry, "requested", value);
        json_object_set(entry, "effective", value);
        ilap_set_text(entry, "source", "flag");
    }
    static const char *const noted[] = {"backends", "gpu_info", "model_type", "model_size"};
    json_t *notes = ilap_set(variant, "notes", json_object());
    for (size_t i = 0; i < ILAP_COUNT(noted); i++)
        ilap_set_text(notes, noted[i], ilap_json_as_text(arena, ilap_get(row, noted[i])));
    json_t *launch = ilap_add_object(variant, "launches");
    ILAP_EACH_JSON (sample, ilap_get(row, "samples_ns")) {
        if (!(json_number_value(sample) >= 1)) return false;
        json_array_append(ilap_set(ilap_add_object(launch, "blocks"), "samples_ns", json_array()),
                          sample);
    }
    return ilap_get(launch, "blocks") && ilap_is_llama_bench_row(row);
}

json_t *ilap_convert_llama_bench(const json_t *rows, ilap_error *error) {
    ilap_arena arena = {0};
    const json_t *first = json_array_get(rows, 0);
    json_t *result =
        json_pack("{s:i, s:s, s:s, s:{}, s:{s:i}}", "format", ILAP_RESULT_FORMAT, "experiment",
                  "run", "source", "llama-bench", "host", "sampling", "launches", 1);
    ilap_set_text(result, "created", ilap_get_text(first, "test_time"));
    ilap_set_text(ilap_get(result, "host"), "cpu", ilap_get_text(first, "cpu_info"));
    ilap_warn(result, "llama_bench",
              "llama-bench's samples come from one process, so they cannot show the spread between "
              "launches. It records the settings asked for, not those that ran, and no placement, "
              "outputs or model hash.");
    bool sound = json_array_size(rows) <= ILAP_MAX_VARIANTS ||
                 ILAP_FAIL(error, "it has more than %d tests", ILAP_MAX_VARIANTS);
    ILAP_EACH_JSON (row, rows)
        sound = sound &&
                (add_row(&arena, result, rows, row) ||
                 ILAP_FAIL(error, "its test number %zu has no usable samples_ns", row_index + 1));
    ilap_arena_free(&arena);
    if (!sound) {
        json_decref(result);
        return NULL;
    }
    ilap_add_figures(result);
    ilap_add_token_figures(result);
    json_object_del(result, "leads");
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) json_object_del(variant, "speedup");
    return result;
}
