#include "measuring/runner/recording.h"

#include <string.h>

const char *ilap_find_fact(const ilap_facts *facts, ilap_fact_kind kind, const char *key) {
    const char *value = NULL;
    ILAP_EACH (fact, facts)
        if (fact->kind == kind && strcmp(fact->key, key) == 0) value = fact->value;
    return value;
}

ilap_marked_series ilap_marked_series_of(const ilap_variant_record *record) {
    return (ilap_marked_series){&record->series, &record->launches};
}
