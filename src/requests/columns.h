/* A target declares no inputs, so a field's type comes from its values in all the records. */
#pragma once

#include "requests/set.h"

/* A field, over all records. */
typedef struct ilap_column {
    const char *name;
    int32_t type; /* 0 if no tensor can hold it, or it is left out */
} ilap_column;
typedef ILAP_LIST(ilap_column) ilap_columns;

/* Those of the first record. One that some record lacks, or has with another kind of value, is left
 * out if `are_extras`, and is otherwise an error. So is one that only a later record has. */
bool ilap_type_columns(ilap_arena *arena, const ilap_request_set *set, bool are_extras,
                       ilap_columns *columns, ilap_error *error);

/* 0 if it is left out. */
int32_t ilap_type_of_column(const ilap_columns *columns, const char *name);
