/* The requests that --requests names. Only their places are kept in memory. */
#pragma once

#include <jansson.h>

#include "core/base/error.h"

enum { ILAP_MOST_REQUESTS = 2000000 };

/* A file or a folder; or else a record, which is a line or a row of one file. */
typedef struct ilap_request_place {
    const char *path;
    size_t line, offset, size; /* of a record: in its file, and in the spool */
} ilap_request_place;

typedef struct ilap_request_set {
    const char *path;
    const char *folder; /* its own, for temporary files */
    ILAP_LIST(ilap_request_place) places;
    const char *spool;        /* has each record as a JSON object; NULL for a set of files */
    char separator;           /* of a table, whose cells are all text; otherwise 0 */
    bool is_array;            /* of JSON, so a record has a number and no line */
    const char *sha256;       /* of its content, whatever the encoding */
    ilap_strings named_files; /* that its records name, and its hash takes in */
    ilap_strings left_out;    /* files in its folder that are no request */
} ilap_request_set;

/* The field that a line of text becomes; and the one for a JSON array, or a row of bare numbers. */
#define ILAP_TEXT_FIELD "text"
#define ILAP_VALUES_FIELD "values"

/* "sentences.txt:12", "photos/cat.jpg" */
const char *ilap_name_request(ilap_arena *arena, const ilap_request_set *set, size_t index);

/* The caller frees it. NULL on failure. */
json_t *ilap_read_record(const ilap_request_set *set, size_t index, ilap_error *error);

typedef enum ilap_file_kind {
    ILAP_OTHER_FILE,
    ILAP_ARRAY_FILE,
    ILAP_IMAGE_FILE,
    ILAP_AUDIO_FILE
} ilap_file_kind;
/* By its extension. */
ilap_file_kind ilap_kind_of_file(const char *path);
