#include "measuring/runner/recording.h"

#include <string.h>

const char *ilap_find_fact(const ilap_facts *facts, ilap_fact_kind kind, const char *key) {
    const char *value = NULL;
    ILAP_EACH (fact, facts)
        if (fact->kind == kind && strcmp(fact->key, key) == 0) value = fact->value;
    return value;
}
