#include "core/platform/linux/proc.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/files.h"

const char *ilap_read_in(ilap_arena *arena, const char *folder, const char *name) {
    return ilap_read_text(arena, ilap_format(arena, "%s/%s", folder, name));
}

const char *ilap_proc_field(ilap_arena *arena, const char *text, const char *key) {
    size_t length = strlen(key);
    for (const char *line = text; line && *line; line += strcspn(line, "\n"), line += *line != 0) {
        if (strncmp(line, key, length) != 0 || !strspn(line + length, " \t:")) continue;
        const char *value = line + length + strspn(line + length, " \t:");
        return ilap_trim(arena, ilap_strndup(arena, value, strcspn(value, "\n")));
    }
    return NULL;
}

double ilap_proc_number(const char *text) { return text ? strtod(text, NULL) : 0; }
