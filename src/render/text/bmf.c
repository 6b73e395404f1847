#include "render/text/bmf.h"

#include "core/base/text.h"
#include "measures/followed.h"
#include "render/text/phrases.h"
#include "result/json.h"

/* Bencher has these two of its own, in nanoseconds and in operations a second. */
static const char *name_measure(const char *measure) {
    if (ilap_equal(measure, "median")) return "latency";
    return ilap_equal(measure, "requests_per_second") ? "throughput" : measure;
}

static void add_metric(ilap_arena *arena, json_t *all, const char *name, const char *at,
                       const char *measure, ilap_estimate figure) {
    if (!isfinite(figure.value)) return;
    if (at) name = ilap_format(arena, "%s %s", name, at);
    if (!json_object_get(all, name)) ilap_json_set(all, name, json_object());
    json_t *metric = json_object();
    ilap_json_set(metric, "value", ilap_json_number(figure.value));
    ilap_json_set(metric, "lower_value", ilap_json_number(figure.low));
    ilap_json_set(metric, "upper_value", ilap_json_number(figure.high));
    ilap_json_set(json_object_get(all, name), name_measure(measure), metric);
}

static void add_result(ilap_arena *arena, json_t *all, const ilap_result *result) {
    ILAP_EACH (variant, &result->variants) {
        if (!ilap_variant_is_ok(variant)) continue;
        ilap_placed_figures figures = ilap_list_followed(arena, result, variant, NULL);
        const char *name = ilap_phrase_followed(
            arena, result->job.name, ilap_phrase_label(arena, variant), variant->test, NULL);
        ILAP_EACH (own, &figures)
            add_metric(arena, all, name, own->at, own->figure.name, own->figure.estimate);
    }
    ILAP_EACH (job, &result->jobs)
        if (job->result) add_result(arena, all, job->result);
}

void ilap_report_bmf(ilap_buffer *out, const ilap_result *result) {
    json_t *all = json_object();
    add_result(out->arena, all, result);
    ILAP_EACH (series, &result->series)
        if (series->current)
            add_metric(out->arena, all, ilap_phrase_series(out->arena, result, series, true),
                       series->at, series->measure,
                       series->points.items[series->points.count - 1].figure);
    ilap_lay_out_json(out, all);
    json_decref(all);
}
