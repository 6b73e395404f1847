#include "built_in.h"

#include "names.h"
#include "symbols.h"

#include <stdlib.h>
#include <string.h>

/* These keep their options in a struct of their own. Its four calls differ only in that type. */
#define DEFINE_APPEND(function, Options, append, create, update, release)                          \
    static OrtStatus *function(OrtSessionOptions *session, const ort_options *options) {           \
        struct Options *made = NULL;                                                               \
        OrtStatus *status = create(&made);                                                         \
        if (!status) status = update(made, ORT_OPTION_ARGUMENTS(options));                         \
        if (!status) status = append(session, made);                                               \
        if (made) release(made);                                                                   \
        return status;                                                                             \
    }

DEFINE_APPEND(append_cuda, OrtCUDAProviderOptionsV2,
              ort.SessionOptionsAppendExecutionProvider_CUDA_V2, ort.CreateCUDAProviderOptions,
              ort.UpdateCUDAProviderOptions, ort.ReleaseCUDAProviderOptions)
DEFINE_APPEND(append_tensorrt_alone, OrtTensorRTProviderOptionsV2,
              ort.SessionOptionsAppendExecutionProvider_TensorRT_V2,
              ort.CreateTensorRTProviderOptions, ort.UpdateTensorRTProviderOptions,
              ort.ReleaseTensorRTProviderOptions)
DEFINE_APPEND(append_rocm, OrtROCMProviderOptions, ort.SessionOptionsAppendExecutionProvider_ROCM,
              ort.CreateROCMProviderOptions, ort.UpdateROCMProviderOptions,
              ort.ReleaseROCMProviderOptions)
DEFINE_APPEND(append_dnnl, OrtDnnlProviderOptions, ort.SessionOptionsAppendExecutionProvider_Dnnl,
              ort.CreateDnnlProviderOptions, ort.UpdateDnnlProviderOptions,
              ort.ReleaseDnnlProviderOptions)
DEFINE_APPEND(append_cann, OrtCANNProviderOptions, ort.SessionOptionsAppendExecutionProvider_CANN,
              ort.CreateCANNProviderOptions, ort.UpdateCANNProviderOptions,
              ort.ReleaseCANNProviderOptions)

/* CUDA follows TensorRT, to take the nodes that it leaves, as in the programs that use it. */
static OrtStatus *append_tensorrt(OrtSessionOptions *session, const ort_options *options) {
    OrtStatus *status = append_tensorrt_alone(session, options);
    ort_options same_device = {0};
    if (ort_option(options, "device_id"))
        ort_set_option(&same_device, "device_id", ort_option(options, "device_id"));
    if (!status) status = append_cuda(session, &same_device);
    ort_free_options(&same_device);
    return status;
}

/* Every version of the generic call takes these spellings; newer ones take the full name too. */
static const char *generic_name(const char *full) {
    static const char *const spellings[] = {"AZURE",    "CoreML", "DML",    "JS",
                                            "OpenVINO", "QNN",    "SNPE",   "VitisAI",
                                            "WEBNN",    "WebGPU", "XNNPACK"};
    for (size_t i = 0; i < sizeof spellings / sizeof spellings[0]; i++)
        if (ort_equal(ort_short_name(spellings[i]).text, ort_short_name(full).text))
            return spellings[i];
    return full;
}

static OrtStatus *append_with_options(OrtSessionOptions *session, const char *provider,
                                      const char *full, const ort_options *options) {
    if (ort_equal(provider, "rocm")) return append_rocm(session, options);
    if (ort_equal(provider, "dnnl")) return append_dnnl(session, options);
    if (ort_equal(provider, "cann")) return append_cann(session, options);
    if (ort_equal(provider, "cuda")) return append_cuda(session, options);
    if (ort_equal(provider, "tensorrt")) return append_tensorrt(session, options);
    if (ort_equal(provider, "openvino") && ort.SessionOptionsAppendExecutionProvider_OpenVINO_V2)
        return ort.SessionOptionsAppendExecutionProvider_OpenVINO_V2(session,
                                                                     ORT_OPTION_ARGUMENTS(options));
    if (ort_equal(provider, "vitisai") && ort.SessionOptionsAppendExecutionProvider_VitisAI)
        return ort.SessionOptionsAppendExecutionProvider_VitisAI(session,
                                                                 ORT_OPTION_ARGUMENTS(options));
    return ort.SessionOptionsAppendExecutionProvider(session, generic_name(full),
                                                     ORT_OPTION_ARGUMENTS(options));
}

/* Where the generic call does not know one of these, the library exports a function for it. That
 * takes at most one number. */
static const struct export {
    const char *provider, *function, *option;
    int otherwise;
    long before_version; /* 0 for all */
} exports[] = {
    {"acl", "OrtSessionOptionsAppendExecutionProvider_ACL", "use_arena", 1, 20},
    {"acl", "OrtSessionOptionsAppendExecutionProvider_ACL", "enable_fast_math"},
    {"armnn", "OrtSessionOptionsAppendExecutionProvider_ArmNN", "use_arena", 1},
    {"migraphx", "OrtSessionOptionsAppendExecutionProvider_MIGraphX", "device_id"},
    {"coreml", "OrtSessionOptionsAppendExecutionProvider_CoreML", "coreml_flags"},
    {"nnapi", "OrtSessionOptionsAppendExecutionProvider_Nnapi", "nnapi_flags"},
    {"vsinpu", "OrtSessionOptionsAppendExecutionProvider_VSINPU"},
    {"rknpu", "OrtSessionOptionsAppendExecutionProvider_Rknpu"},
};

static const struct export *find_export(const char *provider) {
    for (size_t i = 0; i < COUNT(exports); i++)
        if (ort_equal(provider, exports[i].provider) &&
            (!exports[i].before_version || ort.minor_version < exports[i].before_version))
            return &exports[i];
    return NULL;
}

static bool read_number(const char *text, int *number) {
    char *end;
    *number = (int)strtol(text, &end, 10);
    if (*text && !*end) return true;
    *number = ort_means_on(text);
    return ort_is_among(text, (const char *[]){"true", "True", "false", "False"}, 4);
}

static bool append_exported(OrtSessionOptions *session, const struct export *export,
                            const ort_options *options, const char *failure) {
    int number = export->otherwise;
    for (size_t i = 0; i < options->count; i++) {
        if (!ort_equal(options->keys[i], export->option))
            return ort_fail(NULL, "%s: in ONNX Runtime %s it has no option '%s' (it has: %s)",
                            failure, ort.version, options->keys[i],
                            export->option ? export->option : "none");
        if (!read_number(options->values[i], &number))
            return ort_fail(NULL, "%s: %s takes a number, true or false, and not '%s'", failure,
                            export->option, options->values[i]);
    }
    OrtStatus *(*append)(OrtSessionOptions *, int);
    return find_symbol(ort.library, export->function, (void *)&append,
                       "a build that can add this provider") &&
           ort_check(append(session, number), failure);
}

bool ort_append_built_in(OrtSessionOptions *session, const char *full, const ort_options *options,
                         const char *failure) {
    ort_name provider = ort_short_name(full);
    const struct export *export = find_export(provider.text);
    OrtStatus *status = append_with_options(session, provider.text, full, options);
    if (!status || !export || !strstr(ort.GetErrorMessage(status), "Unknown provider name"))
        return ort_check(status, failure);
    ort.ReleaseStatus(status);
    return append_exported(session, export, options, failure);
}
