#include "requests/traffic.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/signals.h"
#include "core/stats/summary.h"
#include "inputs/audio.h"
#include "plan/variant_settings.h"

enum { MOST_NOTES = 12 };

size_t ilap_count_calls(const ilap_traffic *traffic) {
    return (traffic->requests + traffic->batch - 1) / traffic->batch;
}

const char *ilap_name_call(ilap_arena *arena, const ilap_traffic *traffic, size_t call) {
    return traffic->source->name(arena, traffic, call);
}

double ilap_count_items(const ilap_feed *feed) {
    const ilap_variant *variant = feed->variant;
    return ilap_number_of(&variant->settings, &ilap_items_setting,
                          variant->traits & ILAP_TAKES_TENSORS ? (double)ilap_count_rows(feed) : 0);
}

static void add_facts(const ilap_feed *feed, ilap_call_facts *facts) {
    if (facts->items == 0 || ilap_lookup(&feed->variant->settings, &ilap_items_setting))
        facts->items = ilap_count_items(feed);
    if (facts->audio_ns == 0) facts->audio_ns = ilap_audio_in_ns(feed);
    ILAP_EACH (input, &feed->inputs) {
        facts->bytes += input->tensor.size_bytes;
        for (size_t axis = 0; axis < input->tensor.rank; axis++)
            facts->shapes = ilap_random_next(
                &(ilap_random){facts->shapes + (uint64_t)input->tensor.shape[axis]});
    }
}

/* Calls of one size keep the order of their file, in case that is sorted by something else. */
static const ilap_call_order *choose_order(const ilap_traffic *traffic, uint64_t seed) {
    ilap_arena scratch = {0};
    size_t count = ilap_count_calls(traffic),
           *by_size = ilap_rank(&scratch, &traffic->facts->size, sizeof *traffic->facts, count);
    ilap_call_order *order = ILAP_NEW(traffic->arena, ilap_call_order, 1);
    *order = (ilap_call_order){count, ILAP_NEW(traffic->arena, size_t, count), by_size[count / 2]};
    ilap_random random = ilap_random_stream(seed, "requests");
    ilap_random_even_order(&random, order->calls, count);
    for (size_t i = 0; i < count; i++) order->calls[i] = by_size[order->calls[i]];
    ilap_arena_free(&scratch);
    return order;
}

bool ilap_scan_traffic(ilap_traffic *traffic, uint64_t seed, ilap_error *error) {
    size_t count = ilap_count_calls(traffic);
    traffic->facts = ILAP_NEW(traffic->arena, ilap_call_facts, count);
    traffic->kept = ILAP_NEW(traffic->arena, ilap_tensors, count);
    bool sound = true;
    for (size_t call = 0; sound && call < count; call++) {
        ilap_arena scratch = {0};
        ilap_feed feed;
        ilap_strings notes = {0};
        sound = !ilap_interrupted() || ILAP_FAIL(error, "interrupted");
        sound = sound && traffic->source->make(&scratch, traffic, call, &feed,
                                               &traffic->facts[call], &notes, error);
        if (sound) add_facts(&feed, &traffic->facts[call]);
        if (traffic->facts[call].size < traffic->facts[traffic->smallest].size)
            traffic->smallest = call;
        if (traffic->facts[call].size > traffic->facts[traffic->largest].size)
            traffic->largest = call;
        ILAP_EACH (note, &notes)
            if (traffic->notes.count < MOST_NOTES && !ilap_contains(&traffic->notes, *note))
                ILAP_PUSH(traffic->arena, &traffic->notes, ilap_strdup(traffic->arena, *note));
        ilap_arena_free(&scratch);
    }
    if (sound && !traffic->order) traffic->order = choose_order(traffic, seed);
    return sound;
}

bool ilap_feed_traffic(ilap_traffic *traffic, ilap_feed *feed, ilap_error *error) {
    ilap_feed made;
    if (!traffic->source->make(traffic->arena, traffic, traffic->order->typical, &made,
                               &(ilap_call_facts){0}, &(ilap_strings){0}, error))
        return false;
    feed->inputs = made.inputs;
    feed->dims = made.dims;
    feed->traffic = traffic;
    return true;
}

const ilap_tensors *ilap_inputs_of_call(ilap_arena *scratch, ilap_traffic *traffic, size_t call,
                                        ilap_error *error) {
    if (traffic->kept[call].count) return &traffic->kept[call];
    ilap_arena making = {0};
    ilap_feed feed;
    bool sound = traffic->source->make(&making, traffic, call, &feed, &(ilap_call_facts){0},
                                       &(ilap_strings){0}, error),
         keeps = (double)traffic->facts[call].bytes <= traffic->room_bytes;
    ilap_arena *arena = keeps ? traffic->arena : scratch;
    ilap_tensors *tensors = keeps ? &traffic->kept[call] : ILAP_NEW(scratch, ilap_tensors, 1);
    size_t before = arena->bytes;
    for (size_t i = 0; sound && i < feed.inputs.count; i++) {
        ilap_tensor copy = ilap_tensor_to_send(&making, &feed.inputs.items[i]);
        copy.name = ilap_strdup(arena, copy.name);
        copy.data = memcpy(ilap_alloc(arena, copy.size_bytes, 1), copy.size_bytes ? copy.data : "",
                           copy.size_bytes);
        ILAP_PUSH(arena, tensors, copy);
    }
    if (keeps) traffic->room_bytes -= (double)(arena->bytes - before);
    ilap_arena_free(&making);
    return sound ? tensors : NULL;
}
