#include "render/text/escape.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "core/base/text.h"

const char *ilap_html(ilap_arena *arena, const char *text) {
    ilap_buffer out = {.arena = arena};
    for (const char *at = ilap_printable(arena, text ? text : ""); *at; at++) {
        if (strchr("&<>\"'", *at))
            ilap_buffer_printf(&out, "&#%d;", *at);
        else
            ilap_buffer_add(&out, at, 1);
    }
    return ilap_buffer_text(&out);
}

/* Only where it would mean something, so that the source stays readable. */
static bool needs_backslash(const ilap_buffer *out, const char *at) {
    const char *line = ilap_buffer_text(out) + out->size;
    unsigned char before = out->size ? (unsigned char)line[-1] : '\n';
    while (line > ilap_buffer_text(out) && isdigit((unsigned char)line[-1])) line--;
    bool follows_number = isdigit(before) && (line == ilap_buffer_text(out) || line[-1] == '\n');
    if (before == '\n' && strchr("-+=>#[", *at)) return true;
    switch (*at) {
    case '_': return !isalnum(before) || !isalnum((unsigned char)at[1]);
    case '(':
    case '[': return before == ']';
    case ':': return before == ']' || at[1] == '/' || isalnum((unsigned char)at[1]);
    case '.': return before == 'w' || (follows_number && !isdigit((unsigned char)at[1]));
    case ')': return follows_number;
    default: return strchr("\\`*|~$^", *at);
    }
}

void ilap_add_markdown(ilap_buffer *out, const char *text) {
    bool is_indent = !out->size || out->data[out->size - 1] == '\n';
    for (const char *at = ilap_printable(out->arena, text); *at; at++) {
        is_indent &= *at == ' ';
        if (is_indent)
            ilap_buffer_puts(out, "&nbsp;");
        else if (*at == '<' || *at == '&')
            ilap_buffer_puts(out, *at == '<' ? "&lt;" : "&amp;");
        /* A backslash does not stop a mention or a reference; an element of its own does. */
        else if ((strchr("@#", *at) && isalnum((unsigned char)at[1])) ||
                 strncasecmp(at, "GH-", 3) == 0)
            ilap_buffer_printf(out, "<span>%c</span>", *at);
        else
            ilap_buffer_printf(out, "%s%c", needs_backslash(out, at) ? "\\" : "", *at);
    }
}

const char *ilap_csv_text(ilap_arena *arena, const char *text) {
    const char *plain = ilap_printable(arena, text ? text : ""),
               *first = plain + strspn(plain, " ");
    bool is_formula = *first && strchr("=+-@", *first);
    if (!is_formula && !strpbrk(plain, ",;\"")) return plain;
    ilap_buffer out = {.arena = arena};
    ilap_buffer_puts(&out, is_formula ? "\"'" : "\"");
    for (; *plain; plain++) ilap_buffer_printf(&out, "%s%c", *plain == '"' ? "\"" : "", *plain);
    ilap_buffer_puts(&out, "\"");
    return ilap_buffer_text(&out);
}
