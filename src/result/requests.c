#include "result/requests.h"

#define F ILAP_FIELD

static const ilap_form timed_form =
    ILAP_RECORD(ilap_timed_request, "timed_request", "One request, or one batch of them.",
                F(ilap_timed_request, index, &ilap_amount, ILAP_REQUIRED),
                F(ilap_timed_request, name, &ilap_text, ILAP_REQUIRED),
                F(ilap_timed_request, size, &ilap_amount, ILAP_REQUIRED),
                F(ilap_timed_request, calls, &ilap_amount, ILAP_REQUIRED),
                F(ilap_timed_request, median_ns, &ilap_sample, ILAP_REQUIRED));

const ilap_form ilap_requests_form = ILAP_RECORD(
    ilap_requests_record, "requests", "The set that its calls came from.",
    F(ilap_requests_record, path, &ilap_text),
    F(ilap_requests_record, sha256, &ilap_text, ILAP_REQUIRED),
    F(ilap_requests_record, count, &ilap_amount, ILAP_REQUIRED),
    F(ilap_requests_record, batch, &ilap_amount, ILAP_REQUIRED),
    F(ilap_requests_record, covered, &ilap_amount, ILAP_REQUIRED),
    F(ilap_requests_record, unit, &ilap_text, ILAP_REQUIRED),
    F(ilap_requests_record, least_size, &ilap_amount),
    F(ilap_requests_record, most_size, &ilap_amount),
    F(ilap_requests_record, mean_size, &ilap_positive),
    F(ilap_requests_record, padding, &ilap_positive), F(ilap_requests_record, notes, &ilap_texts),
    F(ilap_requests_record, repeats_are_faster, &ilap_switch),
    F(ilap_requests_record, timed, ILAP_LIST_OF(&timed_form), ILAP_IS_SAMPLES));

const ilap_form ilap_audio_form = ILAP_RECORD(
    ilap_audio_record, "audio", "The tensor that realtime_factor goes by.",
    F(ilap_audio_record, input, &ilap_text), F(ilap_audio_record, output, &ilap_text),
    F(ilap_audio_record, rate, &ilap_amount, ILAP_REQUIRED),
    F(ilap_audio_record, rate_source, &ilap_text), F(ilap_audio_record, ns, &ilap_positive));
