#include "measuring/runner/survey.h"

#include <math.h>
#include <stdio.h>

#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "measuring/runner/calls.h"
#include "measuring/runner/lifecycle.h"
#include "measuring/runner/likeness.h"
#include "measuring/runner/requests.h"
#include "plan/command_settings.h"

/* For each variant, unless --time is given; and otherwise the share of that for all. */
#define LONGEST_NS (6 * ILAP_S)
#define SHARE_OF_TIME 0.25
/* The same where a limit on the outputs needs every request. */
#define LONGEST_FOR_LIMIT_NS (30 * ILAP_S)
#define SHARE_FOR_LIMIT 0.5
/* For all variants. */
#define MOST_BYTES 0x1p30

static size_t count_kept(const ilap_contender *contender) {
    size_t offsets = contender->requests.output_offsets.count;
    return offsets ? offsets - 1 : 0;
}

static bool keep_outputs(ilap_contender *contender, size_t call, FILE *file, size_t *size) {
    ilap_arena arena = {0};
    ilap_buffer message = {.arena = &arena};
    ilap_reply reply;
    bool kept = ilap_time_request(contender, &arena, call, &reply) &&
                ilap_read_outputs(contender, &arena, &reply);
    if (kept) {
        ilap_begin_message(&message, ILAP_MSG_TENSOR);
        ilap_put_tensors(&message, &reply.tensors);
        *size += message.size;
        kept = fwrite(message.data, message.size, 1, file) && fflush(file) == 0;
    }
    ilap_arena_free(&arena);
    return kept;
}

static double allowance_ns(const ilap_runner *runner) {
    bool has_limit = false;
    ILAP_EACH (limit, &runner->asked->limits) has_limit |= limit->kind == ILAP_OF_OUTPUT;
    if (!ilap_lookup(&runner->plan->settings, &ilap_time_setting))
        return has_limit ? LONGEST_FOR_LIMIT_NS : LONGEST_NS;
    return (has_limit ? SHARE_FOR_LIMIT : SHARE_OF_TIME) * runner->budget.budget_ns /
           (double)runner->plan->variants.count;
}

void ilap_survey_requests(ilap_runner *runner, ilap_contender *contender) {
    const ilap_call_order *order = contender->feed->traffic->order;
    ilap_request_progress *progress = &contender->requests;
    double variants = (double)runner->plan->variants.count, allowed_ns = allowance_ns(runner);
    size_t most = order->count, size = 0;
    ILAP_EACH (other, &runner->contenders)
        if (ilap_share_requests(contender, other) && count_kept(other) && !other->record->error)
            most = ILAP_MIN(most, count_kept(other));
    uint64_t start = ilap_awake_ns();
    ilap_launch_options options = ilap_usual_options(contender);
    progress->outputs_path = ilap_path_join(contender->arena, contender->scratch, "outputs");
    FILE *file = ilap_begin_launch(contender, &options, NULL) && contender->record->outputs.count
                     ? fopen(progress->outputs_path, "we")
                     : NULL;
    /* A slow start would leave no time for requests, so it counts only against --time. */
    if (!ilap_lookup(&runner->plan->settings, &ilap_time_setting)) start = ilap_awake_ns();
    ILAP_PUSH(contender->arena, &progress->output_offsets, 0);
    for (size_t i = 0;
         file && i < most && (i < runner->least_surveyed || ilap_since_ns(start) < allowed_ns) &&
         (double)size < MOST_BYTES / variants &&
         keep_outputs(contender, order->calls[i], file, &size);
         i++)
        ILAP_PUSH(contender->arena, &progress->output_offsets, size);
    if (file) fclose(file);
    ilap_end_launch(contender);
    contender->record->launches.count = contender->record->series.count = 0;
}

static bool read_kept(ilap_arena *arena, const ilap_contender *contender, size_t position,
                      ilap_tensors *outputs) {
    const size_t *offsets = contender->requests.output_offsets.items + position;
    ilap_message_header header = {.size = offsets[1] - offsets[0] - sizeof header};
    uint8_t *fields = ilap_room_for_fields(arena, &header);
    ilap_error ignored;
    if (!fields || !ilap_read_at(contender->requests.outputs_path, offsets[0] + sizeof header,
                                 fields, header.size, &ignored))
        return false;
    *outputs = ilap_take_tensors(arena, &(ilap_message_reader){{fields, header.size}});
    return true;
}

static bool is_worse(const ilap_output_check *a, const ilap_output_check *b) {
    if (!a->new_nans != !b->new_nans) return a->new_nans;
    if (a->verdict != b->verdict) return a->verdict > b->verdict;
    return a->relative_error > b->relative_error;
}

/* The verdict and its words are the worst request's, and each figure is the worst of any. */
static void merge(ilap_arena *arena, ilap_output_check *all, const ilap_output_check *one,
                  bool is_worst) {
    if (is_worst) {
        all->verdict = one->verdict;
        all->detail = one->detail ? ilap_strdup(arena, one->detail) : NULL;
        all->new_nans = one->new_nans;
    }
    all->is_blank &= one->is_blank;
    all->cosine = fmin(all->cosine, one->cosine);
    all->max_abs = fmax(all->max_abs, one->max_abs);
    all->relative_error = fmax(all->relative_error, one->relative_error);
    all->kl_divergence = fmax(all->kl_divergence, one->kl_divergence);
    all->top1_agreement = fmin(all->top1_agreement, one->top1_agreement);
    if (all->verdict == ILAP_INCOMPARABLE) all->cosine = all->max_abs = all->relative_error = NAN;
}

void ilap_compare_surveys(const ilap_contender *contender, const ilap_contender *baseline,
                          ilap_output_check *check) {
    if (contender->held_to || !ilap_share_requests(contender, baseline)) return;
    const ilap_traffic *traffic = contender->feed->traffic;
    ilap_output_check worst = *check;
    size_t worst_call = traffic->order->typical, compared = 0, apart = 0;
    for (size_t i = 0;
         i < ILAP_MIN(count_kept(contender), count_kept(baseline)) && !ilap_interrupted(); i++) {
        ilap_arena arena = {0};
        ilap_tensors own, theirs;
        if (read_kept(&arena, contender, i, &own) && read_kept(&arena, baseline, i, &theirs)) {
            ilap_output_check one = ilap_compare_variants(&arena, contender->feed->variant, &own,
                                                          baseline->feed->variant, &theirs);
            bool is_worst = is_worse(&one, &worst);
            merge(contender->arena, check, &one, is_worst);
            if (is_worst) worst = one, worst_call = traffic->order->calls[i];
            compared++;
            apart += one.verdict != ILAP_MATCH;
        }
        ilap_arena_free(&arena);
    }
    if (check->verdict != ILAP_MATCH)
        check->request = ilap_name_call(contender->arena, traffic, worst_call);
    check->requests = (double)ILAP_MIN(ILAP_MAX(compared, 1) * traffic->batch, traffic->requests);
    check->requests_apart = (double)ILAP_MIN(apart * traffic->batch, traffic->requests);
}
