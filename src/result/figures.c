#include "result/figures.h"
#include "core/base/text.h"

#define F ILAP_FIELD

const ilap_form ilap_estimate_form =
    ILAP_RECORD(ilap_estimate, "estimate", "With too little data there is no interval.",
                F(ilap_estimate, value, &ilap_real, ILAP_REQUIRED),
                F(ilap_estimate, low, &ilap_real), F(ilap_estimate, high, &ilap_real));

const ilap_form ilap_times_form =
    ILAP_RECORD(ilap_times, "times", "Of calls. low and high bound the median.",
                ILAP_FIELD_AS("median", ilap_times, median.value, &ilap_real, ILAP_REQUIRED),
                ILAP_INTERVAL_FIELDS(ilap_times, median), F(ilap_times, mean, &ilap_real),
                F(ilap_times, stddev, &ilap_real), F(ilap_times, min, &ilap_real),
                F(ilap_times, max, &ilap_real), F(ilap_times, p90, &ilap_real),
                F(ilap_times, p99, &ilap_real), F(ilap_times, count, &ilap_amount, ILAP_REQUIRED));

const ilap_form ilap_speedup_form =
    ILAP_RECORD(ilap_speedup, "speedup", "The baseline's time over the variant's.",
                F(ilap_speedup, baseline, &ilap_text, ILAP_REQUIRED),
                ILAP_FIELD_AS("value", ilap_speedup, ratio.value, &ilap_amount, ILAP_REQUIRED),
                ILAP_INTERVAL_FIELDS(ilap_speedup, ratio),
                F(ilap_speedup, verdict, ILAP_ONE_OF(ilap_verdict_names), ILAP_REQUIRED),
                F(ilap_speedup, level, &ilap_real), F(ilap_speedup, launches, &ilap_amount),
                F(ilap_speedup, calm_launches, &ilap_positive));

const char *const ilap_change_verdict_names[] = {"unclear", "same", "better", "worse", NULL};

static const ilap_form change_form = ILAP_RECORD(
    ilap_figure_change, "change", "The variant's figure over its baseline's.",
    ILAP_FIELD_AS("value", ilap_figure_change, ratio.value, &ilap_amount, ILAP_REQUIRED),
    ILAP_INTERVAL_FIELDS(ilap_figure_change, ratio),
    F(ilap_figure_change, baseline, &ilap_text, ILAP_REQUIRED),
    F(ilap_figure_change, verdict, ILAP_ONE_OF(ilap_change_verdict_names), ILAP_REQUIRED),
    F(ilap_figure_change, from, &ilap_real), F(ilap_figure_change, level, &ilap_real),
    F(ilap_figure_change, launches, &ilap_amount));

const ilap_form ilap_figure_form =
    ILAP_RECORD(ilap_figure, "figure", "A measure's value.",
                ILAP_FIELD_AS("value", ilap_figure, estimate.value, &ilap_real, ILAP_REQUIRED),
                ILAP_INTERVAL_FIELDS(ilap_figure, estimate), F(ilap_figure, unit, &ilap_text),
                F(ilap_figure, asked, &ilap_switch), F(ilap_figure, change, &change_form));

const ilap_form ilap_figures_form = {ILAP_FORM_MAP, sizeof(ilap_figures), .item = &ilap_figure_form,
                                     .entry_size = sizeof(ilap_figure)};

ilap_figure *ilap_find_figure(const ilap_figures *figures, const char *name) {
    ILAP_EACH (figure, figures)
        if (ilap_equal(figure->name, name)) return figure;
    return NULL;
}
