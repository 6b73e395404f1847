/* The calls that one variant meets in turn: each is one request, or a batch of them. */
#pragma once

#include "inputs/feed.h"

/* What is known of a call without its tensors. */
typedef struct ilap_call_facts {
    double size;                    /* in the traffic's unit */
    double items, tokens, audio_ns; /* 0 where it has no such thing */
    double padding;                 /* the share of its lead input that is that */
    size_t bytes;
    uint64_t shapes; /* a hash of them all */
} ilap_call_facts;

/* Variants that are compared share this. */
typedef struct ilap_call_order {
    size_t count;
    size_t *calls;  /* any run of it has small and large ones in the proportions of the whole */
    size_t typical; /* the call of median size */
} ilap_call_order;

typedef struct ilap_traffic ilap_traffic;

/* Where calls come from. Both functions put what they make in `arena`. */
typedef struct ilap_call_source {
    /* Fills a feed, and the facts that the feed does not show. Errors name the request. */
    bool (*make)(ilap_arena *arena, const ilap_traffic *traffic, size_t call, ilap_feed *feed,
                 ilap_call_facts *facts, ilap_strings *notes, ilap_error *error);
    const char *(*name)(ilap_arena *arena, const ilap_traffic *traffic, size_t call);
} ilap_call_source;

struct ilap_traffic {
    ilap_arena *arena;
    const ilap_call_source *source;
    const void *context; /* the source's */
    const char *path;    /* NULL for sizes that rotate */
    const char *sha256, *unit;
    size_t requests, batch; /* in all, and in one call */
    ilap_strings notes;     /* how they were read, and what was left out */
    ilap_strings files;     /* that were read */
    bool is_tokenized;
    const char *tokenizer; /* its file; may be NULL */
    ilap_audio audio;      /* the feed's, now that its requests are known */

    const ilap_call_order *order;
    ilap_call_facts *facts; /* for each call */
    size_t smallest, largest;
    ilap_tensors *kept; /* for each call, as far as there is room */
    double room_bytes;
    bool is_slow_to_make; /* a call comes from files */
};

size_t ilap_count_calls(const ilap_traffic *traffic);

/* Makes every call once, which checks it. Chooses the order, unless it has one. */
bool ilap_scan_traffic(ilap_traffic *traffic, uint64_t seed, ilap_error *error);

/* Makes the typical call the feed's own. */
bool ilap_feed_traffic(ilap_traffic *traffic, ilap_feed *feed, ilap_error *error);

/* They may be in `scratch`. NULL on failure, as when a file has gone. */
const ilap_tensors *ilap_inputs_of_call(ilap_arena *scratch, ilap_traffic *traffic, size_t call,
                                        ilap_error *error);

const char *ilap_name_call(ilap_arena *arena, const ilap_traffic *traffic, size_t call);

/* The items in one call of a filled feed: what --items says, or else its rows. 0 for a language
 * model. */
double ilap_count_items(const ilap_feed *feed);
