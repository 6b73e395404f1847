#include "plan/variant_settings.h"

#include "plan/device.h"
#include "plan/engine_choice.h"

const ilap_setting ilap_name_setting =
    ILAP_SETTING("name", "TEXT", "what to call the variant (default: its file's name)",
                 .traits = ILAP_PER_VARIANT | ILAP_UNRECORDED);
const ilap_setting ilap_engine_setting =
    ILAP_SETTING("engine", "NAME",
                 "the kind of runtime, for each model that it can load (default: the one for the "
                 "model's format)",
                 .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, .check = ilap_check_engine_name);
const ilap_setting ilap_dtype_setting =
    ILAP_SETTING("dtype", "f32|bf16|f16", "the type to compute in (default: the file's own)",
                 .type = ILAP_VALUE_CHOICE, .choices = "f32|bf16|f16",
                 .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, .engine_traits = ILAP_TAKES_OPTIONS);
const ilap_setting ilap_engine_option_setting =
    ILAP_SETTING("engine_option", "KEY=VALUE", "one of the engine's own options",
                 .traits = ILAP_PER_VARIANT | ILAP_KEYED | ILAP_MAY_BE_PATH,
                 .engine_traits = ILAP_TAKES_OPTIONS);
const ilap_setting ilap_runtime_setting =
    ILAP_SETTING("runtime", "PATH",
                 "the runtime's library, install prefix, build tree or Python environment "
                 "(default: the active environment, then the system)",
                 .traits = ILAP_PER_VARIANT | ILAP_IS_PATH, .engine_traits = ILAP_HAS_LIBRARY);
const ilap_setting ilap_threads_setting =
    ILAP_SETTING("threads", "N", "threads for one call (default: the usable physical cores)",
                 .alias = "t", ILAP_BETWEEN(ILAP_VALUE_INTEGER, 1, 1024),
                 .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, .not_for_traits = ILAP_IS_REMOTE);
const ilap_setting ilap_streams_setting =
    ILAP_SETTING("streams", "N",
                 "callers that run at once, and divide the default --threads; for a server, the "
                 "most requests in flight (default: 1, and 1000 for a server in throughput)",
                 ILAP_BETWEEN(ILAP_VALUE_INTEGER, 1, 10000),
                 .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, .experiment = "throughput|run|tune");
const ilap_setting ilap_cpus_setting =
    ILAP_SETTING("cpus", "LIST",
                 "CPUs to run on, such as 0-3,8; 'auto' starts the variants' turns on one core and "
                 "pins one-thread CPU variants to it, and 'all' does neither",
                 .default_text = "auto", .traits = ILAP_PER_VARIANT | ILAP_TAKES_LIST);
const ilap_setting ilap_env_setting =
    ILAP_SETTING("env", "KEY=VALUE", "an environment variable, set before the worker starts",
                 .traits = ILAP_PER_VARIANT | ILAP_KEYED);
const ilap_setting ilap_allow_fallback_setting = ILAP_SETTING(
    "allow_fallback", NULL,
    "measure a variant that did not get the device it asked for, and label it with what ran",
    .type = ILAP_VALUE_BOOL, .default_text = "false",
    .traits = ILAP_PER_VARIANT | ILAP_FIRST_WORKER_ONLY);
const ilap_setting ilap_device_profile_setting = ILAP_SETTING(
    "device_profile", "FILE", "a YAML file of settings, or the name of one that ships: p150",
    .traits = ILAP_PER_VARIANT | ILAP_MAY_BE_PATH);

static const ilap_setting sweep_setting =
    ILAP_SETTING("sweep", "NAME=A,B",
                 "one variant for each value of any setting, or of a key such as param.batch or "
                 "env.OMP_NUM_THREADS",
                 .traits = ILAP_PER_VARIANT | ILAP_KEYED | ILAP_NAMES_ANOTHER);

static const ilap_setting *const variant_settings_list[] = {&ilap_name_setting,
                                                            &sweep_setting,
                                                            &ilap_engine_setting,
                                                            &ilap_runtime_setting,
                                                            &ilap_device_setting,
                                                            &ilap_dtype_setting,
                                                            &ilap_engine_option_setting,
                                                            &ilap_threads_setting,
                                                            &ilap_cpus_setting,
                                                            &ilap_env_setting,
                                                            &ilap_allow_fallback_setting,
                                                            &ilap_device_profile_setting,
                                                            NULL};
const ilap_setting_group ilap_variant_settings = {"Any variant", ILAP_SECTION_VARIANT,
                                                  variant_settings_list};

const ilap_setting ilap_param_setting =
    ILAP_SETTING("param", "KEY=VALUE", "a value for the target to read",
                 .traits = ILAP_PER_VARIANT | ILAP_KEYED | ILAP_MAY_BE_PATH,
                 .engine_traits = ILAP_RUNS_USER_CODE);

const ilap_setting ilap_dim_setting = ILAP_SETTING(
    "dim", "NAME=N", "the size of a free dimension (default: 1 for a batch, 128 for a sequence)",
    ILAP_BETWEEN(ILAP_VALUE_INTEGER, 0, 0x1p40),
    .traits = ILAP_PER_VARIANT | ILAP_KEYED | ILAP_SWEEPS, .engine_traits = ILAP_TAKES_TENSORS);
const ilap_setting ilap_shape_setting = ILAP_SETTING(
    "shape", "INPUT=1x3x224x224", "the whole shape of an input; giving it again sweeps",
    .traits = ILAP_PER_VARIANT | ILAP_KEYED | ILAP_SWEEPS_IF_REPEATED,
    .engine_traits = ILAP_TAKES_TENSORS);
const ilap_setting ilap_input_setting =
    ILAP_SETTING("input", "NAME=SPEC",
                 "an input's values: ones, zeros, a constant, a range such as 0..99, a list such "
                 "as 0.5,1,2, or a .npy, .pb, PNG or JPEG file",
                 .traits = ILAP_PER_VARIANT | ILAP_KEYED | ILAP_MAY_BE_PATH,
                 .engine_traits = ILAP_TAKES_TENSORS);
const ilap_setting ilap_inputs_setting = ILAP_SETTING(
    "inputs", "NPZ|DIR", "several inputs: an .npz file, or an ONNX test_data_set folder",
    .traits = ILAP_PER_VARIANT | ILAP_IS_PATH, .engine_traits = ILAP_TAKES_TENSORS);
const ilap_setting ilap_image_scale_setting =
    ILAP_SETTING("image_scale", "SCALE",
                 "pixels as 0 to 1, -1 to 1, normalised for ImageNet, or 0 to 255 (default: unit, "
                 "and raw for an integer input)",
                 .type = ILAP_VALUE_CHOICE, .choices = "unit|signed|imagenet|raw",
                 .traits = ILAP_PER_VARIANT, .engine_traits = ILAP_TAKES_TENSORS);
const ilap_setting ilap_seed_setting = ILAP_SETTING(
    "seed", "N", "the seed of generated inputs, and of the order of requests", .default_text = "0",
    ILAP_BETWEEN(ILAP_VALUE_INTEGER, 0, 0x1p53 - 1), .traits = ILAP_UNRECORDED);
const ilap_setting ilap_expect_setting =
    ILAP_SETTING("expect", "NPZ|DIR", "outputs that a variant must match, or fail",
                 .traits = ILAP_PER_VARIANT | ILAP_IS_PATH);
const ilap_setting ilap_rtol_setting =
    ILAP_SETTING("rtol", "X", "the relative tolerance of a match", .default_text = "1e-3",
                 ILAP_BETWEEN(ILAP_VALUE_REAL, 0, 1e9), .traits = ILAP_PER_VARIANT);
const ilap_setting ilap_atol_setting =
    ILAP_SETTING("atol", "X", "the absolute tolerance of a match", .default_text = "1e-7",
                 ILAP_BETWEEN(ILAP_VALUE_REAL, 0, 1e30), .traits = ILAP_PER_VARIANT);
const ilap_setting ilap_min_cosine_setting = ILAP_SETTING(
    "min_cosine", "X", "fail a variant whose output has a lower cosine to the baseline's",
    ILAP_BETWEEN(ILAP_VALUE_REAL, -1, 1), .traits = ILAP_PER_VARIANT);

static const ilap_setting *const input_settings_list[] = {&ilap_dim_setting,
                                                          &ilap_shape_setting,
                                                          &ilap_input_setting,
                                                          &ilap_inputs_setting,
                                                          &ilap_image_scale_setting,
                                                          &ilap_seed_setting,
                                                          &ilap_expect_setting,
                                                          &ilap_rtol_setting,
                                                          &ilap_atol_setting,
                                                          &ilap_min_cosine_setting,
                                                          NULL};
const ilap_setting_group ilap_input_settings = {"Inputs and outputs", ILAP_SECTION_INPUTS,
                                                input_settings_list};

const ilap_setting ilap_requests_setting = ILAP_SETTING(
    "requests", "PATH",
    "requests to meet in turn: a folder of arrays, images or audio, or a text, JSONL or CSV file",
    .traits = ILAP_PER_VARIANT | ILAP_IS_PATH, .engine_traits = ILAP_TAKES_REQUESTS);
const ilap_setting ilap_tokenizer_setting = ILAP_SETTING(
    "tokenizer", "PATH|hf:NAME", "a tokenizer.json for their text (default: the model's own)",
    .traits = ILAP_PER_VARIANT | ILAP_MAY_BE_PATH, .engine_traits = ILAP_TAKES_REQUESTS);
const ilap_setting ilap_field_setting = ILAP_SETTING(
    "field", "NAME[,NAME]",
    "the field that has the text, a pair of texts or a file's name; or a table's columns",
    .traits = ILAP_PER_VARIANT | ILAP_TAKES_LIST, .engine_traits = ILAP_TAKES_REQUESTS);
const ilap_setting ilap_max_tokens_setting =
    ILAP_SETTING("max_tokens", "N", "cut longer texts to this many tokens", ILAP_COUNT_FROM(1),
                 .traits = ILAP_PER_VARIANT, .engine_traits = ILAP_TAKES_REQUESTS);
const ilap_setting ilap_batch_setting =
    ILAP_SETTING("batch", "N", "rows in one call; requests are padded to the longest",
                 ILAP_BETWEEN(ILAP_VALUE_INTEGER, 1, 1 << 20),
                 .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, .engine_traits = ILAP_TAKES_TENSORS);
const ilap_setting ilap_rotate_setting = ILAP_SETTING(
    "rotate", NULL,
    "one session meets the sizes of --dim, --shape and --batch in turn, in place of a sweep",
    .type = ILAP_VALUE_BOOL, .engine_traits = ILAP_TAKES_TENSORS);
const ilap_setting ilap_items_setting = ILAP_SETTING(
    "items", "N", "items in one call, for items_per_second (default: the rows of the batch)",
    ILAP_BETWEEN(ILAP_VALUE_REAL, 1e-9, 1e15), .traits = ILAP_PER_VARIANT);
const ilap_setting ilap_audio_rate_setting = ILAP_SETTING(
    "audio_rate", "HZ", "the rate of the audio that the model takes or gives, for realtime_factor",
    ILAP_BETWEEN(ILAP_VALUE_REAL, 1, 1e6), .traits = ILAP_PER_VARIANT,
    .engine_traits = ILAP_TAKES_TENSORS);
const ilap_setting ilap_audio_setting =
    ILAP_SETTING("audio", "NAME", "the input or output that is the audio (default: the waveform)",
                 .traits = ILAP_PER_VARIANT, .engine_traits = ILAP_TAKES_TENSORS);

static const ilap_setting *const request_settings_list[] = {
    &ilap_requests_setting, &ilap_tokenizer_setting,
    &ilap_field_setting,    &ilap_max_tokens_setting,
    &ilap_batch_setting,    &ilap_rotate_setting,
    &ilap_items_setting,    &ilap_audio_rate_setting,
    &ilap_audio_setting,    NULL};
const ilap_setting_group ilap_request_settings = {"Your own traffic", ILAP_SECTION_INPUTS,
                                                  request_settings_list};
