#include "measuring/runner/new_inputs.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "measures/samples.h"
#include "measuring/runner/budget.h"
#include "measuring/runner/calls.h"

/* A new input must be this much slower every time. The margin is for caches that writing it
 * emptied.
 */
#define SLOWER 2
#define MARGIN_NS (100 * ILAP_US)
enum { TRIES = 3 };

static bool is_random(const ilap_input *input) { return ilap_equal(input->origin, "random"); }

/* Random values may trade places, and any fraction may shrink a little. Other integers are ids,
 * lengths or offsets, which a change could make invalid. */
static bool can_vary(const ilap_input *input) {
    const ilap_type_info *type = ilap_type_of(input->tensor.type);
    return input->tensor.size_bytes && type->size &&
           (type->kind == ILAP_KIND_FLOAT || is_random(input));
}

static bool send_varied(ilap_contender *contender, const ilap_input *input, size_t turn) {
    ilap_arena arena = {0};
    ilap_reply reply;
    const ilap_tensor *original = &input->tensor;
    ilap_tensor varied = *original;
    size_t count = ilap_value_count(original);
    bool sent = (varied.data = ilap_try_alloc(&arena, original->size_bytes, 1)) != NULL;
    for (size_t i = 0; sent && i < count; i++) {
        ilap_number value = ilap_get_value(original, is_random(input) ? (i + turn) % count : i);
        if (ilap_type_of(original->type)->kind == ILAP_KIND_FLOAT)
            value = ilap_real_number(value.real * (1 - (double)turn / 64));
        ilap_set_value(&varied, i, value);
    }
    if (sent) {
        ilap_worker *worker = &contender->instance.worker;
        ilap_begin_message(&worker->request, ILAP_MSG_INPUT);
        ilap_put_tensor_without_data(&worker->request, &varied);
        ilap_worker_send_with(worker, (ilap_bytes){varied.data, varied.size_bytes});
        sent = ilap_await_times(contender, &arena, "changing the inputs", 0, 0, &reply);
    }
    ilap_arena_free(&arena);
    return sent;
}

/* Turn 0 gives the inputs as they were. */
static bool send_all(ilap_contender *contender, size_t turn) {
    if (!ilap_is_loaded(contender)) return false;
    ILAP_EACH (input, &contender->feed->inputs)
        if (can_vary(input) && !send_varied(contender, input, turn)) return false;
    if (!ilap_is_remote(contender)) return true;
    /* A client has made a request of the old values. */
    ilap_reply reply;
    ilap_begin_message(&contender->instance.worker.request, ILAP_MSG_BIND);
    ilap_worker_send(&contender->instance.worker);
    return ilap_await_times(contender, contender->arena, "changing the inputs", 0, 0, &reply);
}

/* NaN on failure. */
static double time_call(ilap_contender *contender) {
    ilap_arena arena = {0};
    ilap_reply reply;
    bool timed = ilap_is_loaded(contender) && ilap_time_calls(contender, &arena, 1, &reply);
    ilap_arena_free(&arena);
    return timed ? contender->call_ns : NAN;
}

static bool is_much_slower(double ns, double usual_ns) {
    return ns > SLOWER * usual_ns + MARGIN_NS;
}

/* The time of the quickest new input; NaN unless each was slow, and then quick when repeated. */
static double time_new_inputs(ilap_contender *contender, double usual_ns) {
    double quickest_ns = INFINITY;
    for (size_t turn = 1; turn <= TRIES; turn++) {
        if (!send_all(contender, turn)) return NAN;
        double new_ns = time_call(contender);
        if (!is_much_slower(new_ns, usual_ns) || !is_much_slower(new_ns, time_call(contender)))
            return NAN;
        quickest_ns = fmin(quickest_ns, new_ns);
    }
    return quickest_ns;
}

void ilap_try_new_inputs(ilap_contender *contender) {
    const ilap_series *series = &contender->record->series;
    bool any = false;
    ILAP_EACH (input, &contender->feed->inputs) any |= can_vary(input);
    if (!any || contender->has_tried_new_inputs || !ilap_is_loaded(contender) ||
        !(contender->feed->variant->traits & (ILAP_RUNS_USER_CODE | ILAP_IS_REMOTE)))
        return;
    contender->has_tried_new_inputs = true;
    double call_ns = contender->call_ns,
           usual_ns = contender->feed->traffic ? contender->requests.typical_ns[0]
                                               : ilap_median_of(&series->items[series->count - 1]);
    /* One more slow call is worth making only if the first, whose input was new, stood out. */
    if (usual_ns >= ILAP_SLOW_CALL_NS &&
        !is_much_slower(ilap_current_launch(contender)->first_call_ns, usual_ns))
        return;
    contender->instance.may_fail = true;
    double new_ns = time_new_inputs(contender, usual_ns);
    /* The target may still use its inputs, or its last answer, as it closes. */
    if (send_all(contender, 0) && usual_ns < ILAP_SLOW_CALL_NS) time_call(contender);
    contender->call_ns = call_ns;
    if (isnan(new_ns)) return;
    contender->record->doubt = "answers from a cache";
    ilap_arena *arena = contender->arena;
    ILAP_PUSH(
        arena, &contender->record->facts,
        {ILAP_FACT_WARNING, "cached_input",
         ilap_format(arena,
                     "a new input takes %s, and the repeated one that was timed %s, so it "
                     "answers from a cache. %s",
                     ilap_format_duration(arena, new_ns), ilap_format_duration(arena, usual_ns),
                     ilap_is_remote(contender) ? "Turn that off, or give many --requests."
                                               : "Clear that in reset(), or turn it off.")});
}
