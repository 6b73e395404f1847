/* Finding the text of a record. A field may be nested, as in "body.input" or "turns.0". */
#pragma once

#include "requests/set.h"

/* NULL if it has none. */
json_t *ilap_find_field(const json_t *record, const char *field);
/* Removes the field, or the outermost one that holds it. */
void ilap_drop_field(ilap_arena *arena, json_t *record, const char *field);

/* That of a field; or of a chat, whose messages are joined. NULL, with an error that does not name
 * the request, if it has no text there. */
const char *ilap_text_in(ilap_arena *arena, const json_t *record, const char *field,
                         ilap_error *error);

/* The fields that --field names, all of which the first record has. */
bool ilap_list_asked_fields(ilap_arena *arena, const ilap_request_set *set, const char *asked,
                            ilap_strings *fields, ilap_error *error);

/* With no --field: the one field, or the pair, that has the records' text or a file's name. There
 * are none if the first record has no text. */
bool ilap_choose_text_fields(ilap_arena *arena, const ilap_request_set *set, bool takes_text,
                             ilap_strings *fields, ilap_error *error);

/* For a model that takes no text, a name need not exist to be taken for a file's. */
bool ilap_is_file_name(ilap_arena *arena, const ilap_request_set *set, const char *text,
                       bool takes_text);
