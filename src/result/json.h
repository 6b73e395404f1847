/* Helpers for Jansson, for the code that reads or writes JSON. */
#pragma once

#include <jansson.h>

#include "core/base/buffer.h"

/* Before any other use of Jansson, which otherwise leaves out in silence what it has no memory for:
 * a result would lose samples. */
void ilap_json_install(void);

/* Text that is not UTF-8 is mended. NULL gives NULL. */
json_t *ilap_json_text(const char *text);
/* An integer where the value is whole; NULL where it is not finite. */
json_t *ilap_json_number(double value);
/* Takes over `value`. Does nothing if that is NULL. */
void ilap_json_set(json_t *object, const char *key, json_t *value);
/* NULL unless the object has text under this key. */
const char *ilap_json_text_at(const json_t *object, const char *key);

/* Writes it on one line, and frees it. NULL gives NULL. */
const char *ilap_json_pack(ilap_arena *arena, json_t *value);
json_t *ilap_json_unpack(const char *packed);
/* Text as it is, and any other value as JSON, the same however it was saved; NULL for NULL. */
const char *ilap_json_as_text(ilap_arena *arena, const json_t *value);

#define ILAP_EACH_JSON(item, array)                                                                \
    for (size_t item##_index = 0, item##_once = 1; item##_once; item##_once = 0)                   \
        for (json_t * item; (item = json_array_get(array, item##_index)); item##_index++)

/* Indented for reading, with each array of plain values on one line. Numbers read back exactly. */
void ilap_lay_out_json(ilap_buffer *out, json_t *json);
