#include "core/base/groups.h"

#include "core/base/text.h"

void ilap_add_to_group(ilap_arena *arena, ilap_groups *groups, const char *text, const char *name) {
    size_t i = 0;
    if (!text) return;
    while (i < groups->count && !ilap_equal(groups->items[i].text, text)) i++;
    if (i == groups->count) ILAP_PUSH(arena, groups, {text});
    ILAP_PUSH(arena, &groups->items[i].names, name);
}
