#include "runner/request.h"

#include "base/text.h"

#include <math.h>

ilap_strings ilap_backend_settings(ilap_arena *arena, const ilap_backend *backend) {
    ilap_strings pairs = {0};
    if (backend->kind)
        ILAP_PUSH(arena, &pairs, ilap_format(arena, "runtime=%s", backend->library.path));
    if (backend->version)
        ILAP_PUSH(arena, &pairs, ilap_format(arena, "runtime_version=%s", backend->version));
    return pairs;
}

void ilap_begin_load_request(ilap_buffer *request, ilap_message_type type, const char *adapter,
                             const char *model, const ilap_assignments *settings,
                             const ilap_strings *overrides) {
    ilap_begin_message(request, type);
    ilap_put_string(request, adapter);
    ilap_put_string(request, model);
    ILAP_EACH (pair, overrides) {
        ilap_put_string(request, ilap_pair_key(request->arena, *pair));
        ilap_put_string(request, ilap_pair_value(*pair));
    }
    for (ilap_setting_id id = 0; id < ILAP_SETTING_COUNT; id++) {
        const char *name = ilap_setting_table[id].name;
        if (ilap_pairs_find(overrides, name)) continue;
        const ilap_assignment *given = ilap_lookup(settings, id);
        if (given && given->source != ILAP_FROM_DEFAULT) {
            ilap_put_string(request, "given");
            ilap_put_string(request, name);
        }
        ilap_strings values = ilap_values_of(request->arena, settings, id);
        ILAP_EACH (value, &values) {
            if (given && ilap_setting_table[id].type == ILAP_VALUE_SIZE)
                *value = ilap_format(request->arena, "%.0f", round(given->number));
            ilap_put_string(request, name);
            ilap_put_string(request, *value);
        }
    }
}
