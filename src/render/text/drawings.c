#include "render/text/drawings.h"

#include <math.h>

#include "core/base/buffer.h"
#include "core/stats/summary.h"

#define LEAST_SPAN 1.2

const char *ilap_draw_text_bar(ilap_arena *arena, double share, size_t cells) {
    static const char *const eighths[] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    size_t length = (size_t)round(fmin(fmax(share, 0), 1) * 8 * (double)cells);
    ilap_buffer bar = {.arena = arena};
    for (size_t i = 0; i < length / 8; i++) ilap_buffer_puts(&bar, "█");
    ilap_buffer_puts(&bar, eighths[length % 8]);
    return ilap_buffer_text(&bar);
}

const char *ilap_draw_sparkline(ilap_arena *arena, const ilap_numbers *values, size_t most_cells) {
    static const char *const heights[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    size_t cells = ILAP_MIN(values->count, most_cells), tallest = ILAP_COUNT(heights) - 1;
    double *logs = ILAP_NEW(arena, double, cells), low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < cells; i++) {
        size_t first = values->count * i / cells, end = values->count * (i + 1) / cells;
        ilap_numbers known = {0};
        for (const double *value = values->items + first; value < values->items + end; value++)
            if (!isnan(*value)) ILAP_PUSH(arena, &known, *value);
        logs[i] = known.count ? log(ilap_median(known.items, known.count)) : NAN;
        low = fmin(low, logs[i]);
        high = fmax(high, logs[i]);
    }
    double span = fmax(high - low, log(LEAST_SPAN)), top = (double)tallest;
    ilap_buffer line = {.arena = arena};
    for (size_t i = 0; i < cells; i++) {
        double height = 0.5 + (logs[i] - (low + high) / 2) / span;
        /* fmax() also turns NaN into 0. */
        size_t step = (size_t)fmin(fmax(round(height * top - 1e-6), 0), top);
        ilap_buffer_puts(&line, isnan(logs[i]) ? "·" : heights[step]);
    }
    return ilap_buffer_text(&line);
}
