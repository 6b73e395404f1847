#include "measuring/runner/drift.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/suspend.h"
#include "measuring/runner/budget.h"
#include "measuring/runner/calls.h"
#include "measuring/runner/likeness.h"
#include "plan/variant_settings.h"

/* The shares of a run's time that one variant's readings may take. */
#define SHARE_BETWEEN_TURNS 0.01
#define SHARE_AFTER_LAUNCHES 0.03
#define AFRESH_FROM_NS (200 * ILAP_MS)
/* An adapter may copy its outputs to hand them over, which must not show in the peak memory. */
enum { MOST_BYTES_BETWEEN_TURNS = 1 << 20 };

static size_t count_bytes(const ilap_tensors *tensors) {
    size_t bytes = 0;
    ILAP_EACH (tensor, tensors) bytes += tensor->size_bytes;
    return bytes;
}

static bool is_due(const ilap_contender *contender, bool launch_has_ended) {
    const ilap_tensors *first = &contender->record->outputs;
    /* Each workload has outputs of its own. */
    if (!first->count || contender->workloads.count || !ilap_is_loaded(contender)) return false;
    /* With requests it takes one more call, of the request that the first call had. */
    if (contender->feed->traffic &&
        (!launch_has_ended || contender->requests.typical_ns[0] >= ILAP_SLOW_CALL_NS))
        return false;
    double share = contender->reading_ns / ilap_since_ns(contender->origin_ns);
    /* An engine that is slow to give its outputs computes them afresh, which says little of the
     * calls. */
    bool is_afresh = !(contender->feed->variant->traits & ILAP_RUNS_USER_CODE) &&
                     contender->first_reading_ns > AFRESH_FROM_NS;
    if (is_afresh) share += contender->first_reading_ns / ilap_since_ns(contender->origin_ns);
    if (launch_has_ended)
        return (contender->record->launches.count == 1 && !is_afresh) ||
               share <= SHARE_AFTER_LAUNCHES;
    return share <= SHARE_BETWEEN_TURNS && count_bytes(first) <= MOST_BYTES_BETWEEN_TURNS;
}

static bool are_identical(const ilap_tensors *a, const ilap_tensors *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = ilap_same_shape(&a->items[i], &b->items[i]) &&
               a->items[i].size_bytes == b->items[i].size_bytes &&
               memcmp(a->items[i].data, b->items[i].data, a->items[i].size_bytes) == 0;
    return same;
}

static size_t count_infinities(const ilap_tensor *tensor) {
    size_t count = 0, values = tensor->type == ILAP_STRING ? 0 : ilap_value_count(tensor);
    for (size_t i = 0; i < values; i++) count += isinf(ilap_get_value(tensor, i).real) != 0;
    return count;
}

/* A mask may hold infinities by design, so only an output that had none counts. */
static bool check_finite(const ilap_tensors *first, const ilap_tensors *later, ilap_error *error) {
    ILAP_EACH (output, later) {
        const ilap_tensor *before = ilap_find_tensor(first, output->name);
        const char *found = ilap_count_nans(output) && !(before && ilap_count_nans(before)) ? "NaN"
                            : count_infinities(output) && !(before && count_infinities(before))
                                ? "infinity"
                                : NULL;
        if (!found) continue;
        ilap_error_set(error, "its output '%s' has %s in a later call, and had none in the first",
                       output->name, found);
        return ILAP_HINT(error, "If a call changes its inputs or its state, undo that in reset().");
    }
    return true;
}

static void keep_drift(ilap_contender *contender, const ilap_tensors *later) {
    ilap_arena *arena = contender->arena;
    ilap_variant_record *record = contender->record;
    record->drifted = (ilap_tensors){0};
    ILAP_EACH (output, later) {
        ilap_tensor copy = *output;
        copy.name = ilap_strdup(arena, output->name);
        copy.data =
            memcpy(ilap_alloc(arena, output->size_bytes, 1), output->data, output->size_bytes);
        ILAP_PUSH(arena, &record->drifted, copy);
    }
    record->drift = ilap_compare_outputs(arena, &contender->feed->variant->settings,
                                         &record->drifted, "its first call", &record->outputs);
    record->drifts_seen++;
}

static void judge(ilap_contender *contender, ilap_arena *arena, const ilap_tensors *later) {
    const ilap_assignments *settings = &contender->feed->variant->settings;
    ilap_variant_record *record = contender->record;
    ilap_error error;
    if (are_identical(&record->outputs, later)) return;
    if (!check_finite(&record->outputs, later, &error)) {
        ilap_fail_contender(contender, &error);
        return;
    }
    ilap_output_check check = ilap_compare_outputs(arena, settings, later, "", &record->outputs);
    /* Sums in another order move values near 0 out of tolerance, and the whole hardly at all. */
    bool is_rounding = check.verdict == ILAP_CLOSE &&
                       check.relative_error <= ilap_number_of(settings, &ilap_rtol_setting, 0);
    if (check.verdict > record->drift.verdict && !is_rounding) keep_drift(contender, later);
}

void ilap_watch_outputs(ilap_contender *contender, bool launch_has_ended) {
    if (!is_due(contender, launch_has_ended)) return;
    ilap_arena arena = {0};
    ilap_reply reply;
    uint64_t start = ilap_awake_ns();
    if ((!contender->feed->traffic || ilap_time_calls(contender, &arena, 1, &reply)) &&
        ilap_read_outputs(contender, &arena, &reply))
        judge(contender, &arena, &reply.tensors);
    contender->reading_ns += ilap_since_ns(start);
    ilap_arena_free(&arena);
}
