#include "result/variant.h"

#include <math.h>

#include "core/base/text.h"

#define F ILAP_FIELD

static const ilap_form data_file_form = ILAP_RECORD(
    ilap_hashed_file, "data_file", NULL, F(ilap_hashed_file, path, &ilap_text, ILAP_REQUIRED),
    F(ilap_hashed_file, sha256, &ilap_text));

static const ilap_form model_form = ILAP_RECORD(
    ilap_model_record, "model", NULL, F(ilap_model_record, path, &ilap_text),
    F(ilap_model_record, address, &ilap_text), F(ilap_model_record, source, &ilap_text),
    F(ilap_model_record, target, &ilap_text), F(ilap_model_record, sha256, &ilap_text),
    F(ilap_model_record, size_bytes, &ilap_amount), F(ilap_model_record, weights, &ilap_text),
    F(ilap_model_record, draws_random, &ilap_switch),
    F(ilap_model_record, data_files, ILAP_LIST_OF(&data_file_form)));

static const ilap_form runtime_form = ILAP_RECORD(
    ilap_runtime_record, "runtime", NULL, F(ilap_runtime_record, name, &ilap_text),
    F(ilap_runtime_record, version, &ilap_text), F(ilap_runtime_record, library, &ilap_text),
    F(ilap_runtime_record, sha256, &ilap_text), F(ilap_runtime_record, build_sha256, &ilap_text));

static const ilap_form placement_form = ILAP_RECORD(
    ilap_placement, "placement", NULL, F(ilap_placement, device, &ilap_text, ILAP_REQUIRED),
    F(ilap_placement, nodes, &ilap_amount), F(ilap_placement, unit, &ilap_text),
    F(ilap_placement, hardware, &ilap_text));

static const ilap_form fallback_form = ILAP_RECORD(
    ilap_fallback, "fallback", "The device that was asked for and not had.",
    F(ilap_fallback, asked, &ilap_text, ILAP_REQUIRED), F(ilap_fallback, reason, &ilap_text));

static const ilap_form exact_number = {ILAP_FORM_VALUE, sizeof(ilap_value), .item = &ilap_real};

static const ilap_form tensor_form = ILAP_RECORD(
    ilap_tensor_record, "tensor", NULL, F(ilap_tensor_record, name, &ilap_text, ILAP_REQUIRED),
    F(ilap_tensor_record, type, &ilap_text, ILAP_REQUIRED),
    F(ilap_tensor_record, shape, ILAP_LIST_OF(&ilap_amount), ILAP_REQUIRED),
    F(ilap_tensor_record, origin, &ilap_text), F(ilap_tensor_record, given, &ilap_text),
    F(ilap_tensor_record, detail, &ilap_text), F(ilap_tensor_record, min, &exact_number),
    F(ilap_tensor_record, max, &exact_number),
    F(ilap_tensor_record, invented, ILAP_LIST_OF(&ilap_real)),
    F(ilap_tensor_record, nans, &ilap_positive), F(ilap_tensor_record, sha256, &ilap_text));

static const ilap_form dim_form =
    ILAP_RECORD(ilap_dim_record, "dim", NULL, F(ilap_dim_record, name, &ilap_text, ILAP_REQUIRED),
                F(ilap_dim_record, size, &ilap_amount, ILAP_REQUIRED),
                F(ilap_dim_record, source, &ilap_text, ILAP_REQUIRED),
                F(ilap_dim_record, follows, &ilap_text), F(ilap_dim_record, reason, &ilap_text));

static const ilap_form check_form = ILAP_RECORD(
    ilap_output_check, "output_check", NULL,
    F(ilap_output_check, verdict, ILAP_ONE_OF(ilap_likeness_names), ILAP_REQUIRED),
    F(ilap_output_check, against, &ilap_text, ILAP_REQUIRED),
    F(ilap_output_check, cosine, &ilap_real), F(ilap_output_check, max_abs, &ilap_real),
    F(ilap_output_check, relative_error, &ilap_real),
    F(ilap_output_check, kl_divergence, &ilap_real),
    F(ilap_output_check, top1_agreement, &ilap_real), F(ilap_output_check, compared, &ilap_amount),
    F(ilap_output_check, unchecked, &ilap_texts), F(ilap_output_check, matched, &ilap_texts),
    F(ilap_output_check, detail, &ilap_text), F(ilap_output_check, request, &ilap_text),
    F(ilap_output_check, requests, &ilap_positive),
    F(ilap_output_check, requests_apart, &ilap_positive));

static const ilap_form capture_form =
    ILAP_RECORD(ilap_capture, "capture", NULL, F(ilap_capture, kind, &ilap_text, ILAP_REQUIRED),
                F(ilap_capture, path, &ilap_text));

static const ilap_form sweep_form =
    ILAP_RECORD(ilap_sweep_record, "sweep", NULL, F(ilap_sweep_record, argument, &ilap_amount),
                F(ilap_sweep_record, point, &ilap_texts));

static const char *const statuses[] = {"ok", "failed", NULL};
static const ilap_form own_form = {ILAP_FORM_OWN, sizeof(ilap_own)};

#define V(...) F(ilap_variant_result, __VA_ARGS__)

/* The samples go last, so that someone who opens the file sees the figures first. */
const ilap_form ilap_variant_form = ILAP_RECORD(
    ilap_variant_result, "variant",
    "A model with settings. One that is ok has latency_ns, and one that failed has error.",
    V(name, &ilap_text, ILAP_REQUIRED), V(status, ILAP_ONE_OF(statuses), ILAP_REQUIRED),
    V(error, &ilap_text), V(hint, &ilap_text), V(log, &ilap_texts), V(test, &ilap_text),
    V(tokens, &ilap_positive), V(items, &ilap_positive), V(audio, &ilap_audio_form),
    V(sweep, &sweep_form), V(model, &model_form), V(runtime, &runtime_form, ILAP_EVEN_EMPTY),
    V(notes, ILAP_NOTES_FORM), V(settings, &ilap_settings_form),
    V(placement, ILAP_LIST_OF(&placement_form)), V(cold_load_ns, &ilap_amount),
    V(cold_first_call_ns, &ilap_amount), V(fallback, &fallback_form),
    V(inputs, ILAP_LIST_OF(&tensor_form)), V(dims, ILAP_LIST_OF(&dim_form)),
    V(outputs, ILAP_LIST_OF(&tensor_form)), V(matched, &ilap_texts),
    V(has_unread_outputs, &ilap_switch), V(output, &check_form), V(expect, &check_form),
    V(drift, &check_form), V(doubt, &ilap_text), V(captures, ILAP_LIST_OF(&capture_form)),
    V(capture_error, &ilap_text), V(profile_error, &ilap_text), V(load_ns, &ilap_amount),
    V(first_call_ns, &ilap_amount), V(peak_rss_bytes, &ilap_amount),
    V(latency_ns, &ilap_times_form), V(speedup, &ilap_speedup_form),
    V(tokens_per_second, &ilap_estimate_form), V(first_token_ns, &ilap_times_form),
    V(token_ns, &ilap_times_form), V(measures, &ilap_figures_form), V(sensors, &ilap_sensors_form),
    V(own, &own_form), V(requests, &ilap_requests_form),
    V(launches, ILAP_LIST_OF(&ilap_launch_form), ILAP_IS_SAMPLES));

bool ilap_variant_is_ok(const ilap_variant_result *variant) {
    return variant->status == ILAP_VARIANT_OK;
}

ilap_speedup ilap_like_speedup(const ilap_variant_result *variant) {
    const ilap_figure *median = ilap_find_figure(&variant->measures, "median");
    if (!median || ilap_equal(median->change.baseline, variant->speedup.baseline))
        return variant->speedup;
    const ilap_figure_change *change = &median->change;
    return (ilap_speedup){change->baseline, ilap_invert(change->ratio), change->verdict,
                          change->level, change->launches};
}

const char *ilap_baseline_name(const ilap_variant_result *variant) {
    return ilap_like_speedup(variant).baseline;
}

const char *ilap_find_note(const ilap_notes *notes, const char *name) {
    ILAP_EACH (note, notes)
        if (ilap_equal(note->name, name)) return note->text;
    return NULL;
}

double ilap_timed_steps(const ilap_variant_result *variant) {
    const ilap_blocks *blocks = variant->launches.count ? &variant->launches.items->blocks : NULL;
    return blocks && blocks->count && blocks->items->steps > 0 ? blocks->items->steps : NAN;
}

const char *ilap_precision_of(ilap_arena *arena, const ilap_variant_result *variant) {
    const char *weights = variant->model.weights,
               *dtype = ilap_value_text(arena,
                                        ilap_find_setting(&variant->settings, "dtype")->effective);
    if (!dtype || !weights) return dtype ? dtype : weights;
    if (ilap_equal(weights, dtype) || ilap_equal(weights, "f32")) return dtype;
    /* What a quantized model does between its quantized parts is usually in f32. */
    bool is_quantized = !ilap_ends_with(weights, "f16") && !ilap_equal(weights, "f64");
    return is_quantized && ilap_equal(dtype, "f32")
               ? weights
               : ilap_format(arena, "%s, %s weights", dtype, weights);
}
