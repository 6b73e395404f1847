/* From JSON to a typed result.
 *
 * What the types cannot hold goes into the result's `outline`, so that writing it again loses
 * nothing. The outline is JSON with the file's keys, in the file's order. An unknown field, or one
 * that reads as absent such as `false`, is there as its JSON in a string. Any other is null, or
 * the outline of what is inside it. */
#pragma once

#include <jansson.h>

#include "result/result.h"

/* A new number, if the value is a string that holds one and nothing else; otherwise NULL. */
json_t *ilap_unquote(const json_t *value);

/* Holds the JSON to the forms, so that no report meets a field that it cannot use, and takes
 * numbers in quotes for numbers. NULL on failure, with a message that names the first field that is
 * wrong. */
ilap_result *ilap_read_result(ilap_arena *arena, json_t *json, ilap_error *error);

/* Before a field of the result is replaced: forgets what was saved inside it. */
void ilap_forget_saved(ilap_result *result, const char *key);
