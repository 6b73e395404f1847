#include "requests/feeds.h"

#include "core/base/text.h"
#include "inputs/prepare.h"
#include "plan/variant_settings.h"
#include "requests/calls.h"
#include "requests/choose.h"
#include "requests/fit.h"
#include "requests/open.h"
#include "requests/rotation.h"

/* Calls that were made once are kept, up to this much for all variants. */
#define KEPT_BYTES 0x1p27

typedef struct {
    ilap_request_reader reader;
    const char *tokenizer; /* its file, if it used one */
    ilap_traffic *traffic;
} prepared;

typedef struct {
    ilap_arena *arena;
    const char *scratch;
    ilap_engine_tokenizer *tokenizer;
    double room_bytes;
    ILAP_LIST(prepared) done;
} context;

static bool agree_on(const ilap_feed *a, const ilap_feed *b, const ilap_setting *const *settings) {
    ilap_arena arena = {0};
    bool agree = true;
    for (; agree && *settings; settings++) {
        ilap_strings x = ilap_values_of(&arena, &a->variant->settings, *settings),
                     y = ilap_values_of(&arena, &b->variant->settings, *settings);
        agree = ilap_equal(ilap_join(&arena, &x, "\n"), ilap_join(&arena, &y, "\n"));
    }
    ilap_arena_free(&arena);
    return agree;
}

static const ilap_request_set *open_set(context *c, const ilap_assignment *given,
                                        ilap_error *error) {
    ILAP_EACH (earlier, &c->done)
        if (ilap_equal(earlier->reader.set->path, given->text)) return earlier->reader.set;
    return ilap_open_requests(c->arena, given->text, c->scratch, error);
}

/* A language model's one input. */
static void add_prompt(ilap_arena *arena, ilap_feed *feed) {
    ilap_port *port = ILAP_NEW(arena, ilap_port, 1);
    const ilap_signature *signature = &feed->variant->model->signature;
    *port = (ilap_port){
        "input_ids", .type = ILAP_INT32,       .has_shape = true,
        .rank = 1,   .dims = {{-1, "tokens"}}, .needs = ILAP_NEW(arena, ilap_input_needs, 1)};
    if (feed->variant->traits & ILAP_PROMPTS_ARE_TEXT)
        *port =
            (ilap_port){"prompt", .type = ILAP_STRING, .has_shape = true, .rank = 1, .dims = {{1}}};
    else if (signature->positions > feed->variant->tokens && signature->positions <= INT32_MAX)
        port->needs->axes[0] =
            (ilap_axis_needs){.most = (int64_t)(signature->positions - feed->variant->tokens),
                              .capped_by = "its table of positions"};
    ilap_error ignored;
    ilap_add_input(arena, feed, port, port->name, &ignored);
    ILAP_PUSH(arena, &feed->blank, feed->inputs.items[0]);
}

static bool find_tokens(context *c, prepared *p, ilap_error *error) {
    ilap_request_reader *reader = &p->reader;
    const ilap_feed *feed = reader->feed;
    const ilap_variant *variant = feed->variant;
    bool is_open = ilap_takes_any_input(feed), has_own = variant->traits & ILAP_TAKES_PROMPTS;
    if (!reader->fields.count || reader->names_files || feed->declared ||
        (is_open ? !ilap_lookup(&variant->settings, &ilap_tokenizer_setting)
                 : ilap_input_for(feed, ILAP_OF_TEXT) || !ilap_input_for(feed, ILAP_OF_TOKENS)))
        return true;
    if (!ilap_find_tokenizer(c->arena, variant, &p->tokenizer, error)) return false;
    /* A server has no folder to hold one, but the file that it is compared with may. */
    ILAP_EACH (earlier, &c->done)
        if (!p->tokenizer && (variant->traits & ILAP_IS_REMOTE)) p->tokenizer = earlier->tokenizer;
    if (!p->tokenizer && !has_own) {
        ilap_error_set(error, "%s holds text, and there is no tokenizer.json beside %s",
                       reader->set->path, variant->model->name);
        return ILAP_HINT(error,
                         "Name one with --tokenizer PATH or hf:OWNER/REPO. For a model that takes "
                         "phonemes or other ids, give those as JSONL, under the input's name.");
    }
    static const ilap_setting *const bearing[] = {&ilap_field_setting, &ilap_max_tokens_setting,
                                                  NULL};
    ILAP_EACH (earlier, &c->done)
        if (earlier->reader.set == reader->set && earlier->reader.tokens &&
            agree_on(feed, earlier->reader.feed, bearing) &&
            (p->tokenizer
                 ? ilap_equal(earlier->tokenizer, p->tokenizer)
                 : !earlier->tokenizer && earlier->reader.feed->variant->model == variant->model))
            reader->tokens = earlier->reader.tokens;
    if (!reader->tokens)
        reader->tokens = ilap_tokenize(c->arena, reader->set, &reader->fields, variant,
                                       p->tokenizer, c->tokenizer, error);
    return reader->tokens;
}

static void add_notes(ilap_arena *arena, const prepared *p) {
    const ilap_request_reader *reader = &p->reader;
    const ilap_token_store *tokens = reader->tokens;
    const ilap_strings *left_out = &reader->set->left_out;
    ilap_strings *notes = &p->traffic->notes;
    if (reader->fields.count &&
        (reader->fields.count > 1 || !ilap_equal(reader->fields.items[0], ILAP_TEXT_FIELD)))
        ILAP_PUSH(
            arena, notes,
            ilap_format(arena, "read from '%s'", ilap_join(arena, &reader->fields, "' and '")));
    if (tokens) ILAP_PUSH(arena, notes, ilap_format(arena, "tokenized by %s", tokens->tokenizer));
    if (tokens && tokens->cut)
        ILAP_PUSH(arena, notes,
                  ilap_format(arena, "%zu %s cut to %zu tokens", tokens->cut,
                              tokens->cut == 1 ? "is" : "are", tokens->longest));
    if (left_out->count)
        ILAP_PUSH(arena, notes,
                  ilap_format(arena, "%zu file%s of another kind %s left out (%s%s)",
                              left_out->count, ilap_plural(left_out->count),
                              left_out->count == 1 ? "is" : "are", left_out->items[0],
                              left_out->count > 1 ? ", ..." : ""));
    ILAP_EACH (place, &reader->set->places)
        if (place->path) ILAP_PUSH(arena, &p->traffic->files, place->path);
    ILAP_EACH (path, &reader->set->named_files) ILAP_PUSH(arena, &p->traffic->files, *path);
    if (p->tokenizer) ILAP_PUSH(arena, &p->traffic->files, p->tokenizer);
    p->traffic->tokenizer = p->tokenizer;
    p->traffic->is_tokenized = tokens != NULL;
}

/* The variants of a sweep mostly take the very same calls. */
static ilap_traffic *find_alike(const context *c, const ilap_feed *feed) {
    ILAP_EACH (earlier, &c->done) {
        const ilap_feed *other = earlier->reader.feed;
        if (other->variant->model == feed->variant->model && other->declared == feed->declared &&
            other->variant->tokens == feed->variant->tokens &&
            agree_on(feed, other, ilap_input_settings.list) &&
            agree_on(feed, other, ilap_request_settings.list))
            return earlier->traffic;
    }
    return NULL;
}

static bool share_order(const context *c, const prepared *p, ilap_error *error) {
    const ilap_variant *variant = p->reader.feed->variant;
    ILAP_EACH (earlier, &c->done) {
        const ilap_variant *other = earlier->reader.feed->variant;
        if (earlier->reader.set != p->reader.set) continue;
        if (earlier->traffic->batch == p->traffic->batch) {
            p->traffic->order = earlier->traffic->order;
        } else if (ilap_equal(other->test, variant->test)) {
            ilap_error_set(
                error,
                "%s takes %zu requests in a call and %s takes %zu, so their calls cannot be paired",
                other->name, earlier->traffic->batch, variant->name, p->traffic->batch);
            return ILAP_HINT(error, "Give each its own --batch, in quotes with its model, and "
                                    "compare their items a second.");
        }
    }
    return true;
}

static ilap_traffic *prepare(context *c, const ilap_feed *feed, const ilap_assignment *given,
                             ilap_error *error) {
    prepared p = {{open_set(c, given, error), feed}};
    if (!p.reader.set || !ilap_choose_fields(c->arena, &p.reader, error) ||
        !find_tokens(c, &p, error) ||
        !(p.traffic = ilap_traffic_of_set(c->arena, &p.reader, error)) ||
        !share_order(c, &p, error))
        return NULL;
    p.traffic->room_bytes = c->room_bytes;
    add_notes(c->arena, &p);
    ILAP_PUSH(c->arena, &c->done, p);
    return ilap_scan_traffic(p.traffic, feed->seed, error) ? p.traffic : NULL;
}

static bool add_traffic(context *c, ilap_feed *feed, ilap_error *error) {
    const ilap_assignment *given = ilap_lookup(&feed->variant->settings, &ilap_requests_setting),
                          *expect = ilap_lookup(&feed->variant->settings, &ilap_expect_setting);
    if (!given) return true;
    if (expect) {
        ilap_error_set(error, "%s gives the outputs of one call, so it cannot go with %s",
                       expect->origin, given->origin);
        return ILAP_HINT(error, "Name a second variant to compare the outputs over all requests.");
    }
    if (feed->variant->traits & ILAP_TAKES_PROMPTS) add_prompt(c->arena, feed);
    ilap_traffic *traffic = find_alike(c, feed);
    if (!traffic && !(traffic = prepare(c, feed, given, error))) return false;
    if (!ilap_feed_traffic(traffic, feed, error)) return false;
    feed->audio = traffic->audio;
    return true;
}

ilap_feed *ilap_make_feeds(ilap_arena *arena, const ilap_plan *plan, const char *scratch,
                           ilap_engine_tokenizer *tokenizer, ilap_error *error) {
    size_t count = plan->variants.count;
    context c = {arena, scratch, tokenizer, KEPT_BYTES / (double)count};
    if (ilap_is_on(&plan->settings, &ilap_rotate_setting))
        return ilap_rotate_sizes(arena, plan, c.room_bytes, error);
    ilap_feed *feeds = ilap_draft_feeds(arena, plan, error);
    /* Models come before the targets that take their inputs. */
    for (size_t i = 0; feeds && i < 2 * count; i++)
        if ((feeds[i % count].declared != NULL) == (i >= count) &&
            !add_traffic(&c, &feeds[i % count], error))
            return NULL;
    return feeds && ilap_fill_feeds(arena, feeds, count, error) ? feeds : NULL;
}

void ilap_list_unused_for_text(ilap_arena *arena, const ilap_feed *feeds, size_t count,
                               ilap_strings *sentences) {
    static const ilap_setting *const settings[] = {&ilap_tokenizer_setting,
                                                   &ilap_max_tokens_setting};
    for (const ilap_feed *feed = feeds; feed < feeds + count; feed++)
        if (feed->traffic && feed->traffic->is_tokenized) return;
    for (const ilap_feed *feed = feeds; feed < feeds + count; feed++)
        for (size_t i = 0; feed->traffic && feed->traffic->path && i < ILAP_COUNT(settings); i++) {
            const ilap_assignment *given = ilap_lookup(&feed->variant->settings, settings[i]);
            if (given && !given->is_optional)
                ilap_push_unique(
                    arena, sentences,
                    ilap_format(arena, "%s has no effect: no text is tokenized.", given->origin));
        }
}
