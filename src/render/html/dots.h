/* Many points in a plane. Those that fall in one small cell are one dot, so a page stays small
 * however many there are. */
#pragma once

#include "render/html/chart.h"

typedef struct ilap_dots {
    ilap_chart *chart;
    ilap_arena arena;
    bool *is_drawn; /* for each cell */
} ilap_dots;

ilap_dots ilap_begin_dots(ilap_chart *chart);
void ilap_add_dot(ilap_dots *dots, double x, double y);
/* In the colour of that variant. It frees them. */
void ilap_draw_dots(ilap_dots *dots, size_t index);
