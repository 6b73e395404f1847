#include "render/html/dots.h"

#include <math.h>

enum { COLUMNS = 300, ROWS = 120, CELLS = (COLUMNS + 1) * (ROWS + 1) };

ilap_dots ilap_begin_dots(ilap_chart *chart) {
    ilap_dots dots = {chart};
    dots.is_drawn = ILAP_NEW(&dots.arena, bool, CELLS);
    return dots;
}

void ilap_add_dot(ilap_dots *dots, double x, double y) {
    int column = (int)lround(ilap_axis_percent(&dots->chart->x, x) / 100 * COLUMNS),
        row = (int)lround(ilap_axis_percent(&dots->chart->y, y) / 100 * ROWS);
    dots->is_drawn[column * (ROWS + 1) + row] = true;
}

void ilap_draw_dots(ilap_dots *dots, size_t index) {
    ilap_buffer path = {.arena = &dots->arena};
    for (int cell = 0; cell < CELLS; cell++)
        if (dots->is_drawn[cell])
            ilap_buffer_printf(&path, "M%d %dv0", cell / (ROWS + 1), ROWS - cell % (ROWS + 1));
    if (path.size)
        ilap_draw_path(dots->chart,
                       ilap_format(&dots->arena, "%s dots", ilap_colour_of(&dots->arena, index)),
                       COLUMNS, ROWS, path.data);
    ilap_arena_free(&dots->arena);
}
