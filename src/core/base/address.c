#include "core/base/address.h"

#include <string.h>
#include <strings.h>

#include "core/base/buffer.h"
#include "core/base/text.h"

#define MARK "://"
#define SPACES " \t\n"

bool ilap_is_address(const char *text) {
    return strncasecmp(text, "http" MARK, strlen("http" MARK)) == 0 ||
           strncasecmp(text, "https" MARK, strlen("https" MARK)) == 0;
}

/* `rest` follows the mark. A password may hold any character that should have been escaped, so all
 * is hidden up to the last "@". */
static void add_hidden(ilap_buffer *out, const char *rest) {
    const char *at = strrchr(rest, '@'), *query = strchr(rest, '?');
    if (at) ilap_buffer_puts(out, ILAP_HIDDEN);
    /* Then the "@" is in a password or in a query, and which cannot be told. */
    if (at && query && query < at) return;
    if (at) rest = at;
    ilap_buffer_add(out, rest, strcspn(rest, "?"));
    ilap_strings pairs = query ? ilap_split(out->arena, query + 1, '&') : (ilap_strings){0};
    ILAP_EACH (pair, &pairs)
        ilap_buffer_printf(out, "%c%.*s" ILAP_HIDDEN, pair == pairs.items ? '?' : '&',
                           strchr(*pair, '=') ? (int)strcspn(*pair, "=") + 1 : 0, *pair);
}

const char *ilap_hide_in_addresses(ilap_arena *arena, const char *text) {
    ilap_buffer out = {.arena = arena};
    for (const char *mark; (mark = strstr(text, MARK));) {
        const char *rest = mark + strlen(MARK);
        size_t length = strcspn(rest, SPACES);
        /* A quote that closes the address is no part of it. */
        if (length && strchr("'\"", rest[length - 1])) length--;
        ilap_buffer_add(&out, text, (size_t)(rest - text));
        add_hidden(&out, ilap_strndup(arena, rest, length));
        text = rest + length;
    }
    ilap_buffer_puts(&out, text);
    return ilap_buffer_text(&out);
}

static const char *from_host(const char *address) {
    const char *at = strrchr(address, '@');
    return at ? at + 1 : strstr(address, MARK) + strlen(MARK);
}

const char *ilap_host_of(ilap_arena *arena, const char *address) {
    return ilap_strndup(arena, from_host(address), strcspn(from_host(address), "/?#"));
}

const char *ilap_path_of(ilap_arena *arena, const char *address) {
    const char *path = from_host(address) + strcspn(from_host(address), "/?#");
    size_t length = strcspn(path, "?#");
    while (length && path[length - 1] == '/') length--;
    return ilap_strndup(arena, path, length);
}
