/* The two frames that plots are drawn in. Positions are percentages and text has a fixed size, so a
 * plot fits any width and stays readable. A `class` is one of the style sheet's, never a user's. */
#pragma once

#include "core/base/buffer.h"
#include "render/html/axis.h"

typedef struct ilap_chart {
    ilap_buffer *out;
    ilap_axis x, y; /* rows have no y */
} ilap_chart;

/* Variants beyond this many are left out of a plot in which they would cover each other. */
enum { ILAP_COLOURS = 7 };

/* The class that colours a variant. */
const char *ilap_colour_of(ilap_arena *arena, size_t index);

void ilap_open_figure(ilap_chart *chart, const char *title, const char *caption);

/* Rows on one shared axis, each with a label and a figure in words. `depth` indents the label. */
void ilap_open_row(ilap_chart *chart, const char *label, size_t depth, int height_px);
void ilap_close_row(ilap_chart *chart, const char *words);
void ilap_add_subheading(ilap_chart *chart, const char *text);
/* Draws the axis, and ends the figure. */
void ilap_close_rows(ilap_chart *chart);

void ilap_draw_bar(ilap_chart *chart, const char *class, double from, double to);
/* A dot on its interval. */
void ilap_draw_estimate(ilap_chart *chart, const char *class, ilap_estimate estimate);
/* From top to bottom, in a row or a plane. */
void ilap_draw_rule(ilap_chart *chart, const char *class, double x);
void ilap_draw_band(ilap_chart *chart, const char *class, double from, double to);
/* A path in a box of this size, which is stretched over the row or the plane. */
void ilap_draw_path(ilap_chart *chart, const char *class, int width, int height, const char *path);

/* A plane with two axes. Its legend comes first, one key for each variant. */
void ilap_add_key(ilap_chart *chart, size_t index, const char *name);
void ilap_open_plane(ilap_chart *chart);
void ilap_draw_line(ilap_chart *chart, const char *class, double x1, double y1, double x2,
                    double y2);
/* Variants differ in shape as well as colour. */
void ilap_draw_point(ilap_chart *chart, size_t index, double x, ilap_estimate y, const char *words);
void ilap_close_plane(ilap_chart *chart);
