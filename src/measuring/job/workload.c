#include "measuring/job/workload.h"

#include <math.h>

#include "core/base/text.h"
#include "inputs/audio.h"
#include "measures/requests.h"
#include "requests/traffic.h"

static void add_requests(ilap_arena *arena, ilap_variant_result *variant,
                         const ilap_traffic *traffic) {
    const ilap_call_facts *facts = traffic->facts;
    ilap_requests_record *requests = &variant->requests;
    size_t calls = ilap_count_calls(traffic), covered = 0;
    double padding = 0, sizes = 0;
    for (size_t call = 0; call < calls; call++) {
        padding += facts[call].padding / (double)calls;
        sizes += facts[call].size;
    }
    *requests = (ilap_requests_record){traffic->path,
                                       traffic->sha256,
                                       (double)traffic->requests,
                                       (double)traffic->batch,
                                       0,
                                       traffic->unit,
                                       facts[traffic->smallest].size,
                                       facts[traffic->largest].size,
                                       round(100 * sizes / (double)calls) / 100,
                                       round(1000 * padding) / 1000,
                                       traffic->notes,
                                       ilap_tally_requests(arena, &variant->launches)};
    ILAP_EACH (timed, &requests->timed) {
        size_t call = (size_t)timed->index;
        timed->name = ilap_name_call(arena, traffic, call);
        timed->size = facts[call].size;
        covered += ILAP_MIN(traffic->batch, traffic->requests - call * traffic->batch);
    }
    requests->covered = (double)covered;
    variant->items = facts[traffic->order->typical].items;
    variant->tokens += facts[traffic->order->typical].tokens;
}

static void warn_of_invented_data(ilap_result *result, const ilap_feed *feed,
                                  const ilap_variant_record *record) {
    ilap_arena *arena = result->arena;
    ilap_strings steering = {0};
    const char *op = NULL, *empty = NULL;
    bool any_invented = false, any_empty = false;
    ILAP_EACH (input, &feed->inputs) {
        const char *steers = ilap_needs_of(input->port)->steers;
        any_invented |= input->is_guess;
        any_empty |= !ilap_element_count(&input->tensor);
        if (!input->is_guess || !steers || feed->declared) continue;
        ILAP_PUSH(arena, &steering, input->port->name);
        if (!op) op = steers;
    }
    ILAP_EACH (output, &record->outputs)
        if (!empty && !ilap_element_count(output) && any_invented && !any_empty)
            empty = output->name;
    if (record->error || (!op && !empty)) return;
    ilap_warn(
        result, "data_dependent",
        "the time of %s depends on the data%s%s. Give real values with --requests or --input.",
        feed->variant->model->name,
        op ? ilap_format(arena, ": the invented values of '%s' decide the work of its %s",
                         ilap_join(arena, &steering, "', '"), op)
           : "",
        empty ? ilap_format(arena, "%s its output '%s' is empty, so part of it ran on nothing",
                            op ? ", and" : ": on invented values", empty)
              : "");
}

void ilap_add_workload(ilap_result *result, ilap_variant_result *variant, const ilap_feed *feed,
                       const ilap_variant_record *record) {
    const ilap_audio *audio = &feed->audio;
    variant->items = ilap_count_items(feed);
    if (audio->rate > 0 && (audio->input || record->audio_output))
        variant->audio =
            (ilap_audio_record){audio->input, record->audio_output, audio->rate_source, audio->rate,
                                feed->traffic ? 0 : round(ilap_audio_in_ns(feed))};
    if (feed->traffic) add_requests(result->arena, variant, feed->traffic);
    warn_of_invented_data(result, feed, record);
}
