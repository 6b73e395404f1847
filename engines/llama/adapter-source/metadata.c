#include "metadata.h"
#include "native.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    char key[128];
    const char *type, *value; /* the type runs on into ":VALUE" */
} typed_override;

/* False past the last. The tool has checked that each is KEY=TYPE:VALUE. */
static bool read_override(size_t index, typed_override *typed) {
    const char *text = host->setting("override_kv", index);
    if (!text) return false;
    snprintf(typed->key, sizeof typed->key, "%.*s", (int)strcspn(text, "="), text);
    typed->type = strchr(text, '=') + 1;
    typed->value = strchr(typed->type, ':') + 1;
    return true;
}

struct llama_model_kv_override *list_metadata_overrides(void) {
    size_t count = 0;
    while (host->setting("override_kv", count)) count++;
    struct llama_model_kv_override *list = allocate(count + 1, sizeof *list);
    typed_override typed;
    for (size_t i = 0; read_override(i, &typed); i++) {
        struct llama_model_kv_override *entry = &list[i];
        snprintf(entry->key, sizeof entry->key, "%s", typed.key);
        if (strncmp(typed.type, "int:", 4) == 0) {
            entry->tag = LLAMA_KV_OVERRIDE_TYPE_INT;
            entry->val_i64 = strtoll(typed.value, NULL, 10);
        } else if (strncmp(typed.type, "float:", 6) == 0) {
            entry->tag = LLAMA_KV_OVERRIDE_TYPE_FLOAT;
            entry->val_f64 = ilap_read_plain_real(typed.value, NULL);
        } else if (strncmp(typed.type, "bool:", 5) == 0) {
            entry->tag = LLAMA_KV_OVERRIDE_TYPE_BOOL;
            entry->val_bool = strcmp(typed.value, "true") == 0;
        } else {
            entry->tag = LLAMA_KV_OVERRIDE_TYPE_STR;
            snprintf(entry->val_str, sizeof entry->val_str, "%s", typed.value);
        }
    }
    return list;
}

bool check_metadata_types(void) {
    return !*findings.mistyped_key ||
           fail(NULL, "--override-kv has the wrong type for %s", findings.mistyped_key);
}

void warn_of_unread_metadata(void) {
    typed_override typed;
    for (size_t i = 0; read_override(i, &typed); i++) {
        char quoted[sizeof typed.key + 2], message[256];
        snprintf(quoted, sizeof quoted, "'%s'", typed.key);
        if (strstr(findings.overridden_keys, quoted)) continue;
        snprintf(message, sizeof message,
                 "--override-kv had no effect on %s, which llama.cpp does not read for this model.",
                 quoted);
        host->warn("unused_setting", message);
    }
}

/* llama.cpp gives the file's own value, even where it uses an override. */
static bool read_key(const struct llama_model *model, const char *key, char *value,
                     size_t capacity) {
    typed_override typed;
    for (size_t i = 0; read_override(i, &typed); i++)
        if (strcmp(typed.key, key) == 0) return snprintf(value, capacity, "%s", typed.value) > 0;
    return llama_model_meta_val_str(model, key, value, capacity) > 0;
}

bool read_model_key(const struct llama_model *model, const char *name, char *value,
                    size_t capacity) {
    char architecture[64] = "", key[128];
    read_key(model, "general.architecture", architecture, sizeof architecture);
    snprintf(key, sizeof key, "%s.%s", architecture, name);
    return read_key(model, key, value, capacity);
}
