#include "result/tuning.h"

#include "core/base/text.h"

#define C(...) ILAP_FIELD(ilap_candidate, __VA_ARGS__)
#define T(...) ILAP_FIELD(ilap_tune_record, __VA_ARGS__)

const char *const ilap_fate_names[] = {"untried", "out",      "beyond limits",
                                       "beaten",  "unbeaten", NULL};

const ilap_form ilap_candidate_form = ILAP_RECORD(
    ilap_candidate, "candidate", "Its figures are from the search, and have no interval.",
    C(name, &ilap_text, ILAP_REQUIRED), C(settings, ILAP_NOTES_FORM),
    C(status, ILAP_ONE_OF(ilap_fate_names), ILAP_REQUIRED), C(reason, &ilap_text),
    C(launches, &ilap_positive), C(relative, &ilap_positive), C(median_ns, &ilap_positive),
    C(items_per_second, &ilap_positive), C(memory_bytes, &ilap_positive));

const ilap_form ilap_tune_form = ILAP_RECORD(
    ilap_tune_record, "tune", "The result's variants are the confirming run, the default first.",
    T(goal, &ilap_text, ILAP_REQUIRED), T(best, &ilap_text), T(challenger, &ilap_text),
    T(leader, &ilap_text), T(gain, &ilap_figure_form), T(tried, &ilap_amount, ILAP_REQUIRED),
    T(budget_ns, &ilap_amount), T(search_ns, &ilap_amount), T(noise, &ilap_amount),
    T(profile, ILAP_NOTES_FORM), T(language, &ilap_text), T(code, &ilap_texts),
    T(candidates, ILAP_LIST_OF(&ilap_candidate_form), ILAP_REQUIRED));

const ilap_candidate *ilap_find_candidate(const ilap_tune_record *tune, const char *name) {
    ILAP_EACH (candidate, &tune->candidates)
        if (ilap_equal(candidate->name, name)) return candidate;
    return NULL;
}
