#include "core/platform/windows/command.h"

#include "core/base/buffer.h"
#include "core/base/text.h"

/* Backslashes are special only before a quote, where each pair stands for one. */
static void add_argument(ilap_buffer *line, const char *argument) {
    ilap_buffer_separate(line, " ");
    if (*argument && !strpbrk(argument, " \t\n\v\"")) {
        ilap_buffer_puts(line, argument);
        return;
    }
    ilap_buffer_puts(line, "\"");
    for (const char *at = argument; *at; at++) {
        char after_backslashes = at[strspn(at, "\\")];
        if (after_backslashes == '"' || !after_backslashes) ilap_buffer_puts(line, "\\");
        ilap_buffer_add(line, at, 1);
    }
    ilap_buffer_puts(line, "\"");
}

wchar_t *ilap_command_line(ilap_arena *arena, const ilap_strings *arguments) {
    ilap_buffer line = {.arena = arena};
    ILAP_EACH (argument, arguments)
        add_argument(&line, line.size ? *argument : ilap_replace_char(arena, *argument, '/', '\\'));
    return ilap_widen(arena, line.data, line.size);
}

/* The key ends at the first "=" after its first letter. Its case does not matter. */
static int compare_keys(const void *left, const void *right) {
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    return CompareStringA(LOCALE_INVARIANT, NORM_IGNORECASE, a, (int)strcspn(a + 1, "=") + 1, b,
                          (int)strcspn(b + 1, "=") + 1) -
           CSTR_EQUAL;
}

static void unset(ilap_strings *pairs, const char *key) {
    for (size_t i = pairs->count; *key && i-- > 0;)
        if (compare_keys((const void *)&pairs->items[i], (const void *)&key) == 0)
            pairs->items[i] = pairs->items[--pairs->count];
}

static void set(ilap_arena *arena, ilap_strings *pairs, const char *pair) {
    unset(pairs, pair);
    ILAP_PUSH(arena, pairs, pair);
}

wchar_t *ilap_environment_block(ilap_arena *arena, const ilap_command *command, const char *more) {
    ilap_strings pairs = {0};
    ilap_buffer block = {.arena = arena};
    wchar_t *own = GetEnvironmentStringsW();
    for (const wchar_t *pair = own; pair && *pair; pair += wcslen(pair) + 1)
        ILAP_PUSH(arena, &pairs, ilap_narrow(arena, pair));
    FreeEnvironmentStringsW(own);
    ILAP_EACH (key, &command->unset) unset(&pairs, *key);
    ILAP_EACH (pair, &command->environment) set(arena, &pairs, *pair);
    set(arena, &pairs, more);
    qsort((void *)pairs.items, pairs.count, sizeof *pairs.items, compare_keys);
    ILAP_EACH (pair, &pairs) ilap_buffer_add(&block, *pair, strlen(*pair) + 1);
    return ilap_widen(arena, block.data, block.size);
}
