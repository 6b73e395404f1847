#include "render/html/axis.h"

#include <math.h>

#include "core/base/units.h"

/* As many as have room on a phone. */
enum { MOST_TICKS = 6 };
#define LARGEST 1e18

void ilap_axis_cover(ilap_axis *axis, double value) {
    if (!(fabs(value) < LARGEST)) return;
    axis->low = axis->has_data ? fmin(axis->low, value) : value;
    axis->high = axis->has_data ? fmax(axis->high, value) : value;
    axis->has_data = true;
}

static void add_even_ticks(ilap_arena *arena, ilap_axis *axis) {
    double least =
               fmax((axis->high - axis->low) / (MOST_TICKS - 0.5), axis->kind == ILAP_AXIS_WHOLE),
           decade = pow(10, floor(log10(least)));
    double step = decade * (least <= decade       ? 1
                            : least <= 2 * decade ? 2
                            : least <= 5 * decade ? 5
                                                  : 10);
    for (int i = 0; i < MOST_TICKS; i++) {
        double tick = (ceil(axis->low / step) + i) * step;
        if (tick <= axis->high) ILAP_PUSH(arena, &axis->ticks, tick + 0.0);
    }
}

static bool is_crowded(const ilap_axis *axis) {
    for (size_t i = 1; i < axis->ticks.count; i++)
        if (ilap_axis_percent(axis, axis->ticks.items[i]) -
                ilap_axis_percent(axis, axis->ticks.items[i - 1]) <
            100.0 / (MOST_TICKS - 0.5))
            return true;
    return false;
}

static void add_log_ticks(ilap_arena *arena, ilap_axis *axis) {
    static const double multiples[][3] = {{1, 2, 5}, {1, 3}, {1}};
    int first = (int)floor(log10(axis->low)), last = (int)ceil(log10(axis->high));
    for (int sparseness = 0; !sparseness || (is_crowded(axis) && sparseness < 40); sparseness++) {
        axis->ticks.count = 0;
        if (axis->zero_at > 0) ILAP_PUSH(arena, &axis->ticks, 0);
        for (int power = first; power <= last; power += ILAP_MAX(sparseness - 1, 1))
            for (int i = 0; i < 3; i++) {
                double tick = multiples[ILAP_MIN(sparseness, 2)][i] * pow(10, power);
                if (tick >= fmax(axis->low, axis->zero_at * pow(axis->high / axis->low, 0.19)) &&
                    tick <= axis->high)
                    ILAP_PUSH(arena, &axis->ticks, tick);
            }
    }
}

void ilap_axis_finish(ilap_arena *arena, ilap_axis *axis, bool may_be_log) {
    axis->is_log =
        may_be_log && axis->low > 1 / LARGEST && (axis->high > 5 * axis->low || axis->zero_at > 0);
    if (axis->is_log) {
        double pad = pow(axis->high / axis->low, 0.04);
        axis->low /= pad;
        axis->high *= pad;
        add_log_ticks(arena, axis);
        return;
    }
    double pad = fmax(0.04 * (axis->high - axis->low), fmax(fabs(axis->high) * 1e-3, 1e-3));
    axis->low = axis->low >= 0 ? fmax(axis->low - pad, 0) : axis->low - pad;
    axis->high += pad;
    add_even_ticks(arena, axis);
}

double ilap_axis_percent(const ilap_axis *axis, double value) {
    double share = axis->is_log
                       ? log(fmax(value, axis->zero_at) / axis->low) / log(axis->high / axis->low)
                       : (value - axis->low) / (axis->high - axis->low);
    return 100 * fmin(fmax(share, 0), 1);
}

const char *ilap_axis_label(ilap_arena *arena, const ilap_axis *axis, double tick) {
    if (axis->kind != ILAP_AXIS_TIME || tick == 0)
        return ilap_format(arena, "%.6g%s", tick, axis->kind == ILAP_AXIS_RATIO ? "×" : "");
    ilap_time_unit unit = ilap_time_unit_for(axis->is_log ? tick : fmax(axis->high, -axis->low));
    return ilap_format(arena, "%.5g %s", tick / unit.ns, unit.name);
}
