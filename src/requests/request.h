/* One request, as tensors for a model's inputs. */
#pragma once

#include "inputs/feed.h"
#include "requests/columns.h"
#include "requests/tokens.h"

/* How one model's inputs are read from a set. */
typedef struct ilap_request_reader {
    const ilap_request_set *set;
    const ilap_feed *feed;
    ilap_strings fields;  /* that have the text, or a file's name */
    bool names_files;     /* its first record does */
    ilap_strings numbers; /* the fields that --field chose for a model that takes no text */
    ilap_columns columns; /* of the records, for a target */
    const ilap_token_store *tokens; /* NULL unless the text is tokenized */
} ilap_request_reader;

/* The first of its tensors leads: masks and lengths follow that one's length. */
typedef struct ilap_request {
    ilap_tensors tensors; /* under the inputs' names, with a batch where the inputs have one */
    enum { ILAP_OF_ARRAYS, ILAP_OF_TOKENS, ILAP_OF_TEXT, ILAP_OF_PICTURE, ILAP_OF_SOUND } kind;
    double size; /* in values, tokens, bytes, pixels or samples */
    double audio_ns;
    double offset_s, duration_s; /* of the part of a recording to take; 0 for the rest of it */
    const char *detail;          /* how a picture was read; may be NULL */
    ilap_strings notes;          /* what else was changed or left out */
} ilap_request;
