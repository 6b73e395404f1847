#include "experiments/throughput/followed.h"

#include "core/base/text.h"
#include "experiments/throughput/fields.h"

ilap_placed_figures ilap_list_figures_under_load(ilap_arena *arena,
                                                 const ilap_variant_result *variant) {
    const ilap_throughput *throughput = ilap_throughput_of(variant);
    ilap_placed_figures all = {0};
    /* A search tries other rates each time. */
    if (ilap_saturating_point(throughput)) {
        const char *limits = ilap_name_limits(arena, throughput);
        ilap_figure capacity = throughput->capacity_per_s;
        capacity.name = "requests_per_second";
        capacity.unit = "per_second";
        ILAP_PUSH(arena, &all,
                  {limits ? ilap_format(arena, "within %s", limits) : "at most", capacity});
        return all;
    }
    ILAP_EACH (point, &throughput->points)
        ILAP_EACH (figure, &point->measures)
            /* At a rate that is kept up with, what completes is what happened to arrive. */
            if (point->concurrency > 0 || point->overloaded ||
                !ilap_equal(figure->unit, "per_second"))
                ILAP_PUSH(arena, &all,
                          {ilap_format(arena, "%s %s", point->concurrency > 0 ? "with" : "at",
                                       ilap_name_point(arena, point)),
                           *figure});
    return all;
}
