/* Short ways to build and read a result. Setters leave a field out when it has no value, and
 * getters take NULL for an object, so that absent fields need no checks on the way. */
#pragma once

#include "stats/series.h"

#include <jansson.h>

/* Before any other use of Jansson, which otherwise leaves out in silence what it has no memory for:
 * a result would lose samples. */
void ilap_json_install(void);

/* Text that is not UTF-8 is mended. */
json_t *ilap_json_text(const char *text);
/* An integer where the value is whole; NULL where it is not finite. */
json_t *ilap_json_number(double value);
/* With null for NaN. */
json_t *ilap_json_numbers(const ilap_numbers *values);
json_t *ilap_json_strings(const ilap_strings *strings);

/* Takes over `value`, which may be NULL, and returns it. */
json_t *ilap_set(json_t *object, const char *key, json_t *value);
void ilap_set_text(json_t *object, const char *key, const char *text);
void ilap_set_number(json_t *object, const char *key, double value);
void ilap_set_positive(json_t *object, const char *key, double value);
/* Sets `value_key`, "low" and "high". */
void ilap_set_estimate(json_t *object, const char *value_key, ilap_estimate estimate);
/* Adds an empty object to the array at `key`, making the array if need be, and returns the object.
 */
json_t *ilap_add_object(json_t *object, const char *key);

/* `path` is keys joined by dots. */
json_t *ilap_get(const json_t *object, const char *path);
const char *ilap_get_text(const json_t *object, const char *path); /* NULL if absent */
double ilap_get_number(const json_t *object, const char *path);    /* NaN if absent */
/* Text as it is, and any other value as JSON; NULL for NULL. */
const char *ilap_json_as_text(ilap_arena *arena, const json_t *value);
/* An array's texts, or NULL if it has none. */
const char *ilap_join_json(ilap_arena *arena, const json_t *array, const char *separator);
/* The items of an array by a number of theirs, the largest in size first. */
typedef ILAP_LIST(const json_t *) ilap_ranking;
ilap_ranking ilap_rank_by(ilap_arena *arena, const json_t *array, const char *path);
bool ilap_is(const json_t *object, const char *path, const char *text);
ilap_estimate ilap_get_estimate(const json_t *object, const char *value_key);

#define ILAP_EACH_JSON(item, array)                                                                \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                   \
        for (json_t * item; (item = json_array_get(array, item##_index)); item##_index++)

/* Adds a warning to a result, unless it has that very one. */
void ilap_warn(json_t *result, const char *code, const char *format, ...) ILAP_PRINTF(3);

bool ilap_variant_is_ok(const json_t *variant);
bool ilap_is_a_baseline(const json_t *result, const json_t *variant);
json_t *ilap_find_variant(const json_t *result, const char *name);
/* The length of the chain that a `dispatch` variant's latency is of; NaN for any other. */
double ilap_timed_steps(const json_t *variant);
/* A setting's effective value; NULL if absent. */
json_t *ilap_effective(const json_t *owner, const char *setting);
