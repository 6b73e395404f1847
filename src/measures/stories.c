#include "measures/stories.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/text.h"

/* A change has to be surely this far from the median's. Where both go one way, it has to be twice
 * as large as well, or else far apart. */
#define NOTABLE 1.1
#define FAR_APART 1.5
/* A mean that is this far above its median owes a fifth of its time to slow calls. */
#define SKEWED 1.25
/* Less memory than this is within what an allocator happens to keep. */
#define NOTABLE_BYTES 0x1p23

static bool is_tail(const char *name) { return name[0] == 'p' && strtod(name + 1, NULL) > 50; }

static bool differs_in_time(const ilap_figure_change *median, const ilap_figure_change *own) {
    double low = own->ratio.low, high = own->ratio.high;
    if (low > FAR_APART * median->ratio.high) return true;
    if (own->verdict == ILAP_FASTER)
        return median->verdict != ILAP_FASTER && high * NOTABLE < fmin(median->ratio.low, 1);
    double most = fmax(median->ratio.high, 1);
    return own->verdict == ILAP_SLOWER &&
           (median->verdict == ILAP_FASTER || (low > NOTABLE * most && low - 1 > 2 * (most - 1)));
}

static bool differs_in_memory(const ilap_figure_change *median, const ilap_figure *figure) {
    const ilap_figure_change *own = &figure->change;
    if (fabs(figure->estimate.value - own->from) < NOTABLE_BYTES) return false;
    return own->verdict == ILAP_SLOWER
               ? own->ratio.low > NOTABLE
               : own->verdict == ILAP_FASTER && median->verdict != ILAP_FASTER &&
                     own->ratio.high * NOTABLE < 1;
}

bool ilap_tells_another_story(const ilap_figures *figures, const ilap_figure *figure) {
    const ilap_figure *median = ilap_find_figure(figures, "median");
    bool is_mean = ilap_equal(figure->name, "mean");
    if (!median) return false;
    if (!median->change.baseline)
        return is_mean && figure->estimate.low > SKEWED * median->estimate.high;
    if (!figure->change.baseline) return false;
    if (ilap_equal(figure->name, "memory")) return differs_in_memory(&median->change, figure);
    return (is_mean || is_tail(figure->name)) && differs_in_time(&median->change, &figure->change);
}

bool ilap_mean_looks_worse(const ilap_figures *figures) {
    const ilap_figure *median = ilap_find_figure(figures, "median"),
                      *mean = ilap_find_figure(figures, "mean");
    return median && mean && median->change.baseline && mean->change.baseline &&
           !ilap_tells_another_story(figures, mean) &&
           mean->change.ratio.value > SKEWED * fmax(median->change.ratio.high, 1);
}

void ilap_warn_of_stories(ilap_result *result, const char *name, const ilap_figures *figures) {
    ilap_arena arena = {0};
    ilap_strings names = {0};
    bool any_asked = false;
    ILAP_EACH (figure, figures) {
        bool saves_memory =
            ilap_equal(figure->name, "memory") && figure->change.verdict == ILAP_FASTER;
        if (saves_memory || !ilap_tells_another_story(figures, figure)) continue;
        ILAP_PUSH(&arena, &names, figure->name);
        any_asked |= figure->asked;
    }
    if (names.count)
        ilap_warn(result, "tail_differs", "the median of %s hides what its %s show%s.%s", name,
                  ilap_join(&arena, &names, " and "), names.count == 1 ? "s" : "",
                  any_asked ? ""
                            : ilap_format(&arena,
                                          " --measure %s gives the intervals, and --limit a gate.",
                                          ilap_join(&arena, &names, ",")));
    ilap_arena_free(&arena);
}
