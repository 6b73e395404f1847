#include "result/history.h"

#define P(...) ILAP_FIELD(ilap_history_point, __VA_ARGS__)
#define C(...) ILAP_FIELD(ilap_history_change, __VA_ARGS__)
#define S(...) ILAP_FIELD(ilap_history_series, __VA_ARGS__)
#define H(...) ILAP_FIELD(ilap_history_record, __VA_ARGS__)

const ilap_form ilap_difference_form = ILAP_RECORD(
    ilap_diff_entry, "difference", NULL, ILAP_FIELD(ilap_diff_entry, name, &ilap_text),
    ILAP_FIELD(ilap_diff_entry, field, &ilap_text, ILAP_REQUIRED),
    ILAP_FIELD(ilap_diff_entry, old, &ilap_text), ILAP_FIELD(ilap_diff_entry, new, &ilap_text));

const ilap_form ilap_history_point_form =
    ILAP_RECORD(ilap_history_point, "history_point", "One result's figure.",
                P(created, &ilap_text, ILAP_REQUIRED), P(commit, &ilap_text), P(label, &ilap_text),
                P(path, &ilap_text),
                ILAP_FIELD_AS("value", ilap_history_point, figure.value, &ilap_real, ILAP_REQUIRED),
                ILAP_INTERVAL_FIELDS(ilap_history_point, figure), P(ratio, &ilap_estimate_form),
                P(level, &ilap_real), P(stands_out, &ilap_switch));

const ilap_form ilap_history_change_form = ILAP_RECORD(
    ilap_history_change, "history_change",
    "The level from points[index] on, over the level before it.",
    C(index, &ilap_amount, ILAP_REQUIRED), C(change, &ilap_estimate_form, ILAP_REQUIRED),
    C(verdict, ILAP_ONE_OF(ilap_change_verdict_names), ILAP_REQUIRED),
    C(earliest, &ilap_amount, ILAP_REQUIRED), C(latest, &ilap_amount, ILAP_REQUIRED),
    C(from, &ilap_real, ILAP_REQUIRED), C(to, &ilap_real, ILAP_REQUIRED), C(gradual, &ilap_switch),
    C(paired, &ilap_switch), C(differences, ILAP_LIST_OF(&ilap_difference_form), ILAP_EVEN_EMPTY));

const ilap_form ilap_history_series_form = ILAP_RECORD(
    ilap_history_series, "series", "One measure of one variant on one machine, the oldest first.",
    S(name, &ilap_text, ILAP_REQUIRED), S(measure, &ilap_text, ILAP_REQUIRED), S(at, &ilap_text),
    S(unit, &ilap_text), S(job, &ilap_text), S(experiment, &ilap_text), S(test, &ilap_text),
    S(host, &ilap_text), S(setup, &ilap_text), S(baseline, &ilap_text), S(asked, &ilap_switch),
    S(current, &ilap_switch), S(noise, &ilap_amount),
    S(points, ILAP_LIST_OF(&ilap_history_point_form), ILAP_REQUIRED),
    S(changes, ILAP_LIST_OF(&ilap_history_change_form), ILAP_REQUIRED),
    S(shared_changes, ILAP_LIST_OF(&ilap_history_change_form)));

const ilap_form ilap_history_form =
    ILAP_RECORD(ilap_history_record, "history", "What the series were read from.",
                H(results, &ilap_amount, ILAP_REQUIRED), H(first, &ilap_text), H(last, &ilap_text),
                H(failed, &ilap_texts));

ilap_estimate ilap_followed_in(const ilap_history_series *series, const ilap_history_point *point) {
    return series->baseline ? point->ratio : point->figure;
}

static bool lie_within(const ilap_history_changes *changes, size_t points) {
    ILAP_EACH (change, changes)
        if (!(1 <= change->earliest && change->earliest <= change->index &&
              change->index <= change->latest && change->latest < (double)points))
            return false;
    return true;
}

bool ilap_is_sound_series(const ilap_history_series *series) {
    size_t points = series->points.count;
    return points && lie_within(&series->changes, points) &&
           lie_within(&series->shared_changes, points);
}
