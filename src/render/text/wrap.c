#include "render/text/wrap.h"

#include <ctype.h>
#include <string.h>

#include "core/base/text.h"

/* Places to end a line, the best first. The dot is one that parts a list. */
enum { AFTER_DOT, AT_SPACE, WITHIN_FIGURE, AFTER_MARK, ANYWHERE, KINDS_OF_BREAK };

/* The bytes of the letter or the colour's code that the text starts with. */
static size_t take_letter(const char *text, size_t *columns) {
    char letter[5] = {*text};
    size_t size = 1;
    if (*text == '\033') {
        size = strcspn(text, "m");
        return size + (text[size] != '\0');
    }
    for (; size < 4 && (text[size] & 0xC0) == 0x80; size++) letter[size] = text[size];
    *columns += ilap_text_width(letter);
    return size;
}

/* Whether this space lies within "5.1 ms", "[1.3, 1.6]" or "--time 30s", or before a dot that parts
 * a list. */
static bool is_within_figure(const char *word, const char *space) {
    static const char *const units[] = {"ns", "µs", "ms", "s", "min", "KiB", "MiB", "GiB", "Hz"};
    size_t length = strcspn(space + 1, " ,.;:)\033");
    if (*word == '[' ? space[-1] == ',' : ilap_starts_with(word, "--") && isdigit(space[1] & 0x7F))
        return true;
    for (size_t i = 0; space > word && isdigit(space[-1] & 0x7F) && i < ILAP_COUNT(units); i++)
        if (length == strlen(units[i]) && ilap_starts_with(space + 1, units[i])) return true;
    return ilap_starts_with(space + 1, "· ");
}

static const char *find_end_of_line(const char *text, size_t room, bool keeps_paths) {
    const char *breaks[KINDS_OF_BREAK] = {0}, *start = text + strspn(text, " "), *word = start;
    size_t columns = (size_t)(start - text);
    for (const char *at = start; *at;) {
        if (*at == ' ') breaks[is_within_figure(word, at) ? WITHIN_FIGURE : AT_SPACE] = at;
        if (*at == ' ' && ilap_starts_with(word, "· ") && 2 * columns > room)
            breaks[AFTER_DOT] = at;
        if (*at == ' ') word = at + 1;
        bool is_marked =
            at > start && (strchr("/\\_-,=:", at[-1]) || (at[-1] == '.' && isalpha(*at & 0x7F)));
        if (is_marked && 2 * columns > room) breaks[AFTER_MARK] = at;
        if (at > start) breaks[ANYWHERE] = at;
        at += take_letter(at, &columns);
        if (columns <= room || !breaks[ANYWHERE]) continue;
        bool is_one_word = !breaks[AT_SPACE] && !breaks[WITHIN_FIGURE];
        if (is_one_word && keeps_paths && strcspn(start, "/\\ ") < strcspn(start, " "))
            return start + strcspn(start, " ");
        size_t kind = 0;
        while (!breaks[kind]) kind++;
        return breaks[kind];
    }
    return text + strlen(text);
}

ilap_strings ilap_wrap(ilap_arena *arena, const char *text, size_t first_columns, size_t columns,
                       bool keeps_paths) {
    ilap_strings lines = {0};
    do {
        const char *end =
            find_end_of_line(text, lines.count ? columns : first_columns, keeps_paths);
        size_t size = (size_t)(end - text);
        if (*end && size > strlen(" ·") && ilap_starts_with(end - strlen(" ·"), " · "))
            size -= strlen("·");
        while (size && text[size - 1] == ' ') size--;
        ILAP_PUSH(arena, &lines, ilap_strndup(arena, text, size));
        text = end + strspn(end, " ");
    } while (*text);
    return lines;
}

/* Whether this space is between a flag and its value. */
static bool follows_flag(const char *start, const char *space) {
    const char *word = space;
    while (word > start && word[-1] != ' ') word--;
    return ilap_starts_with(word, "--") && space[1] != '-';
}

/* Whether this space, which is within brackets, lies between items or before a comprehension's
 * clause. */
static bool parts_items(const char *space) {
    return space[-1] == ',' || space[-1] == ':' || ilap_starts_with(space, " for ") ||
           ilap_starts_with(space, " if ");
}

typedef struct {
    const char *at;
    size_t depth; /* the brackets that are open there */
    bool fits;    /* with a backslash */
} code_break;

/* The last space outside quotes that fits, or else the first; `at` is NULL if there is none. Where
 * none fits, a flag is parted from its value, or a bracket from a string, so that a long path
 * stands alone. */
static code_break find_end_of_code(const char *text, size_t room, size_t open) {
    const char *start = text + strspn(text, " ");
    code_break best = {0}, last_resort = {0};
    size_t columns = (size_t)(start - text);
    char quote = 0;
    for (const char *at = start; *at && !(best.at && columns + 2 > room);
         at += take_letter(at, &columns)) {
        code_break here = {at, open, columns + 2 <= room};
        if (!quote && here.fits && at > start &&
            (*at == ' ' ? !open && follows_flag(start, at) : *at == '"' && at[-1] == '('))
            last_resort = here;
        if (*at == '\\' && quote != '\'' && at[1])
            at += take_letter(at, &columns);
        else if (quote || *at == '"' || *at == '\'')
            quote = (char)(!quote ? *at : *at == quote ? 0 : quote);
        else if (*at == '#')
            break;
        else if (strchr("([{)]}", *at))
            open = strchr("([{", *at) ? open + 1 : open - (open > 0);
        else if (*at == ' ' && at[1] != '#' && !follows_flag(start, at) &&
                 (!open || parts_items(at)))
            best = here;
    }
    return best.fits || !last_resort.at ? best : last_resort;
}

ilap_strings ilap_wrap_code(ilap_arena *arena, const char *line, size_t columns) {
    enum { INDENT = 4 };
    const char *mark = *line == '#' ? "#" : ilap_starts_with(line, "//") ? "//" : NULL;
    ilap_strings lines = {0};
    if (mark) {
        lines = ilap_wrap(arena, line, columns, columns - strlen(mark) - 1, true);
        for (size_t i = 1; i < lines.count; i++)
            lines.items[i] = ilap_format(arena, "%s %s", mark, lines.items[i]);
        return lines;
    }
    for (size_t depth = 0, indent = 0; line; indent = INDENT) {
        code_break end = indent + ilap_text_width(line) > columns
                             ? find_end_of_code(line, columns - indent, depth)
                             : (code_break){0};
        depth = end.depth;
        ILAP_PUSH(arena, &lines,
                  ilap_format(arena, "%*s%.*s%s", (int)indent, "",
                              (int)(end.at ? (size_t)(end.at - line) : strlen(line)), line,
                              end.at && !depth ? " \\" : ""));
        line = end.at ? end.at + (*end.at == ' ') : NULL;
    }
    return lines;
}
