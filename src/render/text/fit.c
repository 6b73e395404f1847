#include "render/text/fit.h"

#include "core/base/text.h"
#include "render/text/wrap.h"

enum {
    GAP = 2,
    /* Text and headings are made no narrower than these while there is another way. The first holds
     * any figure with its interval. */
    NARROW_TEXT = 24,
    NARROW_HEADING = 9,
    /* Text up to this wide stays on one line at the cost of a column that is merely useful. */
    UNBROKEN_TEXT = 36
};

typedef struct {
    size_t index; /* in a row */
    size_t width, least;
    ilap_need need;
    bool is_drawing, has_heading;
} column;
typedef ILAP_LIST(column) columns;

static const char *text_at(ilap_arena *arena, const ilap_row *row, size_t index) {
    const char *text = index < row->count ? row->items[index].text : NULL;
    return ilap_printable(arena, text ? text : "");
}

/* Those that have something under their heading. */
static columns list_columns(ilap_arena *arena, const ilap_grid *grid) {
    columns all = {0};
    ILAP_EACH (heading, grid->items) {
        column own = {ILAP_INDEX(heading, grid->items), .need = heading->need};
        for (const ilap_row *row = grid->items + 1; row < grid->items + grid->count; row++) {
            if (own.index >= row->count || row->items[own.index].spills) continue;
            size_t width = ilap_text_width(text_at(arena, row, own.index));
            own.width = ILAP_MAX(own.width, width);
            own.is_drawing |= row->items[own.index].is_drawing;
        }
        if (!own.width) continue;
        size_t heading_width = ilap_text_width(text_at(arena, grid->items, own.index));
        own.least = own.is_drawing ? own.width : ILAP_MIN(own.width, NARROW_TEXT);
        own.least = ILAP_MAX(own.least, ILAP_MIN(heading_width, NARROW_HEADING));
        own.width = ILAP_MAX(own.width, heading_width);
        own.has_heading = heading_width;
        if (!all.count && own.need == ILAP_NEEDED) own.need = ILAP_NAMES_ROW;
        ILAP_PUSH(arena, &all, own);
    }
    return all;
}

static size_t total_width(const columns *shown, bool at_least) {
    size_t total = 0;
    ILAP_EACH (own, shown) total += (total ? GAP : 0) + (at_least ? own->least : own->width);
    return total;
}

/* Whether a column of this need can stay. The more it is needed, the more text is broken for it. */
static bool has_room(const columns *shown, ilap_need need, size_t room) {
    size_t total = total_width(shown, need == ILAP_WANTED);
    ILAP_EACH (own, shown)
        if (need == ILAP_USEFUL && own->width > UNBROKEN_TEXT) total -= own->width - UNBROKEN_TEXT;
    return need != ILAP_DETAIL && total <= room;
}

static void leave_out(const ilap_page *page, columns *shown) {
    for (ilap_need need = ILAP_DETAIL; need >= ILAP_WANTED && !page->verbose; need--)
        for (size_t i = shown->count; i-- > 0;) {
            if (shown->items[i].need != need || has_room(shown, need, ilap_columns_of(page)))
                continue;
            shown->count--;
            for (size_t later = i; later < shown->count; later++)
                shown->items[later] = shown->items[later + 1];
        }
}

/* Takes from the widest, and first from those that are above their least. A drawing is never
 * broken, and a letter can take two columns. */
static void narrow(columns *band, size_t room) {
    ILAP_EACH (own, band) own->width = ILAP_MIN(own->width, room);
    for (int keeps_least = 1; keeps_least >= 0; keeps_least--)
        while (total_width(band, false) > room) {
            column *widest = NULL;
            ILAP_EACH (own, band)
                if (!own->is_drawing && own->width > (keeps_least ? own->least : 2) &&
                    (!widest || own->width >= widest->width))
                    widest = own;
            if (!widest) break;
            widest->width--;
        }
}

static void finish_line(ilap_page *page) {
    ilap_buffer *text = &page->text;
    while (text->size && text->data[text->size - 1] == ' ')
        ilap_buffer_truncate(text, text->size - 1);
    ilap_buffer_puts(text, "\n");
}

/* The columns of a band that a row has cells in. A cell that spills takes all the room that is
 * left, and only the first band shows it. */
static columns place_cells(ilap_arena *arena, const ilap_row *row, const columns *band, size_t room,
                           bool is_first_band) {
    size_t spill = 0;
    columns placed = {0};
    while (spill < row->count && !row->items[spill].spills) spill++;
    ILAP_EACH (own, band)
        if (own->index < spill) ILAP_PUSH(arena, &placed, *own);
    if (spill == row->count || !is_first_band) return placed;
    narrow(&placed, room - ILAP_MIN(NARROW_TEXT, room / 2) - GAP);
    size_t taken = placed.count ? total_width(&placed, false) + GAP : 0;
    ILAP_PUSH(arena, &placed, {spill, room - ILAP_MIN(taken, room - 2)});
    return placed;
}

static void say_row(ilap_page *page, const ilap_row *row, const columns *band, bool is_first_band) {
    ilap_arena arena = {0};
    columns placed = place_cells(&arena, row, band, ilap_columns_of(page), is_first_band);
    ilap_strings *lines = ILAP_NEW(&arena, ilap_strings, placed.count);
    size_t height = 0;
    bool has_news = is_first_band;
    for (size_t i = 0; i < placed.count; i++) {
        const column *own = &placed.items[i];
        /* The rest of a name must not read as a row of its own. */
        size_t indent = !i && own->width >= NARROW_TEXT ? GAP : 0;
        lines[i] = ilap_wrap(&arena, text_at(&arena, row, own->index), own->width,
                             own->width - indent, false);
        for (size_t line = 1; line < lines[i].count; line++)
            lines[i].items[line] =
                ilap_format(&arena, "%*s%s", (int)indent, "", lines[i].items[line]);
        height = ILAP_MAX(height, lines[i].count);
        has_news |= own->need != ILAP_NAMES_ROW && *lines[i].items[0];
    }
    for (size_t line = 0; has_news && line < height; line++) {
        for (size_t i = 0; i < placed.count; i++) {
            const ilap_cell *cell = &row->items[placed.items[i].index];
            const char *text = line < lines[i].count ? lines[i].items[line] : "";
            int gap = (int)placed.items[i].width - (int)ilap_text_width(text);
            ilap_buffer_printf(&page->text, "%*s", cell->right ? gap : 0, "");
            ilap_add_styled(page, cell->style, text);
            ilap_buffer_printf(&page->text, "%*s", GAP + (cell->right ? 0 : gap), "");
        }
        finish_line(page);
    }
    ilap_arena_free(&arena);
}

/* The columns that name a row, and as many others from `*next` on as fit. One with no heading stays
 * with the one before it, as a verdict does with its speedup. */
static columns take_band(ilap_arena *arena, const columns *shown, size_t room, size_t *next) {
    columns band = {0};
    size_t first = *next, others = 0;
    for (size_t i = 0; i < first; i++)
        if (shown->items[i].need == ILAP_NAMES_ROW) ILAP_PUSH(arena, &band, shown->items[i]);
    while (*next < shown->count) {
        size_t had = band.count, end = *next;
        do ILAP_PUSH(arena, &band, shown->items[end++]);
        while (end < shown->count && !shown->items[end].has_heading &&
               !shown->items[end].is_drawing && shown->items[end].least < NARROW_TEXT);
        if (others && total_width(&band, true) > room) {
            band.count = had;
            break;
        }
        for (; *next < end; ++*next) others += shown->items[*next].need != ILAP_NAMES_ROW;
    }
    narrow(&band, room);
    return band;
}

void ilap_fit_grid(ilap_page *page, const ilap_grid *grid) {
    ilap_arena arena = {0};
    columns shown = list_columns(&arena, grid);
    leave_out(page, &shown);
    size_t next = 0;
    do {
        bool is_first = !next, has_heading = false;
        columns band = take_band(&arena, &shown, ilap_columns_of(page), &next);
        if (!is_first) ilap_end_line(page);
        ILAP_EACH (own, &band) has_heading |= own->has_heading;
        ILAP_EACH (row, grid)
            if (row > grid->items || has_heading) say_row(page, row, &band, is_first);
    } while (next < shown.count);
    ilap_arena_free(&arena);
}
