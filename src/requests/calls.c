#include "requests/calls.h"

#include "core/base/text.h"
#include "inputs/prepare.h"
#include "plan/variant_settings.h"
#include "requests/batch.h"
#include "requests/fit.h"
#include "requests/read.h"

typedef struct {
    ilap_request_reader reader;
    size_t *dealt;      /* the requests in the order that fills the batches */
    ilap_tensors first; /* the first request's, whose names, order and types all must have */
    const ilap_traffic *declared; /* whose inputs a target takes; or NULL */
} set_source;

/* The last batch is filled up from the first. */
static size_t request_at(const ilap_traffic *traffic, size_t call, size_t row) {
    const set_source *s = traffic->context;
    return s->dealt[(call * traffic->batch + row) % traffic->requests];
}

static const char *name(ilap_arena *arena, const ilap_traffic *traffic, size_t call) {
    const set_source *s = traffic->context;
    const char *first = ilap_name_request(arena, s->reader.set, request_at(traffic, call, 0));
    return traffic->batch > 1 ? ilap_format(arena, "the batch of %s", first) : first;
}

static bool blame(const char *request, ilap_error *error) {
    return ilap_starts_with(error->message, request) ? false : ILAP_CONTEXT(error, "%s", request);
}

/* Files may hold the same arrays in different orders. */
static bool conform(ilap_arena *arena, const set_source *s, ilap_request *request,
                    ilap_error *error) {
    const char *first = ilap_name_request(arena, s->reader.set, 0);
    ilap_tensors ordered = {0};
    ILAP_EACH (wanted, &s->first) {
        const ilap_tensor *own = ilap_find_tensor(&request->tensors, wanted->name);
        if (!own) return ILAP_FAIL(error, "it has no '%s', which %s has", wanted->name, first);
        if (own->type != wanted->type)
            return ILAP_FAIL(error, "its '%s' is %s, and that of %s is %s", own->name,
                             ilap_type_of(own->type)->name, first,
                             ilap_type_of(wanted->type)->name);
        ILAP_PUSH(arena, &ordered, *own);
    }
    ILAP_EACH (tensor, &request->tensors)
        if (!ilap_find_tensor(&s->first, tensor->name))
            return ILAP_FAIL(error, "it has '%s', which %s lacks", tensor->name, first);
    request->tensors = ordered;
    return !ordered.count || ilap_element_count(ordered.items) || ILAP_FAIL(error, "it is empty");
}

static void add_facts(const ilap_request *requests, size_t count, const ilap_feed *feed,
                      ilap_call_facts *facts) {
    double values = 0;
    for (const ilap_request *request = requests; request < requests + count; request++) {
        facts->size = ILAP_MAX(facts->size, request->size);
        facts->audio_ns += request->audio_ns;
        values += request->tensors.count ? (double)ilap_element_count(request->tensors.items) : 0;
    }
    const ilap_input *lead =
        values > 0 ? ilap_input_named(&feed->inputs, requests->tensors.items[0].name) : NULL;
    if (lead) facts->padding = 1 - values / (double)ilap_element_count(&lead->tensor);
    if ((feed->variant->traits & ILAP_TAKES_PROMPTS) &&
        !(feed->variant->traits & ILAP_PROMPTS_ARE_TEXT))
        facts->tokens = values;
    if (ilap_takes_any_input(feed) || (feed->variant->traits & ILAP_TAKES_PROMPTS))
        facts->items = (double)count;
}

static bool make(ilap_arena *arena, const ilap_traffic *traffic, size_t call, ilap_feed *feed,
                 ilap_call_facts *facts, ilap_strings *notes, ilap_error *error) {
    const set_source *s = traffic->context;
    ilap_request *requests = ILAP_NEW(arena, ilap_request, traffic->batch);
    for (size_t row = 0; row < traffic->batch; row++) {
        size_t index = request_at(traffic, call, row);
        if (!ilap_read_request(arena, &s->reader, index, &requests[row], error) ||
            !conform(arena, s, &requests[row], error))
            return blame(ilap_name_request(arena, s->reader.set, index), error);
        ILAP_EACH (note, &requests[row].notes) ilap_push_unique(arena, notes, *note);
    }
    *feed = ilap_blank_feed(arena, s->reader.feed);
    feed->traffic = NULL;
    feed->audio = traffic->audio;
    if (s->declared) {
        ilap_feed *theirs = ILAP_NEW(arena, ilap_feed, 1);
        feed->declared = theirs;
        if (!make(arena, s->declared, call, theirs, facts, notes, error)) return false;
    }
    if (!ilap_give_batch(arena, &s->reader, requests, traffic->batch, feed, error) ||
        !ilap_fill_feeds(arena, feed, 1, error))
        return blame(name(arena, traffic, call), error);
    if (!s->declared) add_facts(requests, traffic->batch, feed, facts);
    return true;
}

/* What --batch says, or else as many as fill a batch whose size is settled. */
static size_t choose_batch(ilap_arena *arena, const ilap_feed *feed, const ilap_request *first) {
    const ilap_input *lead =
        first->tensors.count ? ilap_input_named(&feed->blank, first->tensors.items[0].name) : NULL;
    int axis = lead && lead->port->rank == first->tensors.items[0].rank && lead->port->rank > 1
                   ? ilap_batch_axis(lead->port)
                   : -1;
    int64_t rows = axis >= 0 && first->tensors.items[0].shape[axis] == 1
                       ? ilap_settled_size(arena, feed, lead, (size_t)axis)
                       : 1;
    return (size_t)ilap_number_of(&feed->variant->settings, &ilap_batch_setting,
                                  rows > 1 && (double)rows <= ilap_batch_setting.most ? (double)rows
                                                                                      : 1);
}

static bool check_batch(const ilap_feed *feed, const ilap_request *first, size_t batch,
                        ilap_error *error) {
    const ilap_input *lead =
        first->tensors.count ? ilap_input_named(&feed->blank, first->tensors.items[0].name) : NULL;
    if (!lead || !lead->port->has_shape || ilap_takes_any_input(feed)) return true;
    int axis = ilap_batch_axis(lead->port);
    int64_t fixed = axis < 0 ? 1 : lead->port->dims[axis].size,
            rows = axis < 0 ? 1 : first->tensors.items[0].shape[axis];
    if (fixed < 0 || fixed == rows * (int64_t)batch || (lead->port->rank == 1 && batch == 1))
        return true;
    if (axis < 0)
        return ILAP_FAIL(error, "--batch %zu: the input '%s' of %s has no batch", batch,
                         lead->port->name, feed->variant->model->name);
    ilap_error_set(error, "--batch %zu: the input '%s' of %s has a fixed batch of %.0f", batch,
                   lead->port->name, feed->variant->model->name, (double)fixed);
    return ILAP_HINT(error, "Export the model with a free batch, or leave out --batch.");
}

/* A target's inputs have no names until there is a request. */
static ilap_audio find_audio(const ilap_feed *feed, const ilap_request *first) {
    ilap_audio audio = feed->audio;
    const char *input =
        first->kind == ILAP_OF_SOUND && first->tensors.count ? first->tensors.items[0].name : NULL;
    ILAP_EACH (tensor, &first->tensors) {
        ilap_port port = {tensor->name, .type = tensor->type, .rank = tensor->rank};
        if (!input && !audio.input && ilap_takes_any_input(feed) &&
            (audio.output ? ilap_equal(audio.output, tensor->name) : ilap_is_waveform(&port)))
            input = tensor->name;
    }
    if (!input) return audio;
    if (audio.rate == 0 && first->kind == ILAP_OF_SOUND)
        return (ilap_audio){ILAP_USUAL_AUDIO_RATE, "the files", input};
    return (ilap_audio){audio.rate, audio.rate_source, input};
}

ilap_traffic *ilap_traffic_of_set(ilap_arena *arena, const ilap_request_reader *reader,
                                  ilap_error *error) {
    static const ilap_call_source source = {make, name};
    static const char *const units[] = {"values", "tokens", "bytes", "pixels", "samples"};
    const ilap_feed *feed = reader->feed;
    const ilap_request_set *set = reader->set;
    set_source *s = ILAP_NEW(arena, set_source, 1);
    *s = (set_source){*reader, ILAP_NEW(arena, size_t, set->places.count),
                      .declared = feed->declared ? feed->declared->traffic : NULL};
    ilap_request first;
    if (!ilap_read_request(arena, reader, 0, &first, error)) {
        blame(ilap_name_request(arena, set, 0), error);
        return NULL;
    }
    s->first = first.tensors;
    ilap_traffic *traffic = ILAP_NEW(arena, ilap_traffic, 1);
    *traffic = (ilap_traffic){arena,
                              &source,
                              s,
                              set->path,
                              set->sha256,
                              s->declared ? s->declared->unit : units[first.kind],
                              set->places.count,
                              s->declared ? s->declared->batch : choose_batch(arena, feed, &first)};
    traffic->is_slow_to_make = !set->spool || reader->names_files;
    traffic->audio = s->declared ? s->declared->audio : find_audio(feed, &first);
    for (size_t i = 0; i < traffic->requests; i++) s->dealt[i] = i;
    /* Neighbours in a sorted file would need less padding than real traffic does. */
    ilap_random random = ilap_random_stream(feed->seed, "batches");
    if (traffic->batch > 1) ilap_random_order(&random, s->dealt, traffic->requests);
    return check_batch(feed, &first, traffic->batch, error) ? traffic : NULL;
}
