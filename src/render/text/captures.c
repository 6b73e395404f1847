#include "render/text/captures.h"

#include "core/base/text.h"
#include "core/base/words.h"

static const char *how_to_open(ilap_arena *arena, const char *kind, const char *path) {
    static const char *const openers[][2] = {{".gputrace", "open"},
                                             {".data", "perf report -i"},
                                             {".nsys-rep", "nsys-ui"},
                                             {".ncu-rep", "ncu-ui"}};
    if (ilap_equal(kind, "timeline")) return "open it at https://ui.perfetto.dev";
    for (size_t i = 0; i < ILAP_COUNT(openers); i++)
        if (ilap_ends_with(path, openers[i][0]))
            return ilap_format(arena, "run: %s %s", openers[i][1], ilap_quote_word(arena, path));
    return "written by the launcher";
}

void ilap_say_captures(ilap_page *page, const ilap_result *result) {
    ILAP_EACH (variant, &result->variants)
        ILAP_EACH (capture, &variant->captures) {
            const char *path = capture->path;
            if (!ILAP_INDEX(capture, &variant->captures)) {
                ilap_end_line(page);
                ILAP_SAY_LINE(page, ILAP_BOLD, "Captured from %s:", variant->name);
            }
            ILAP_SAY_LINE(page, ILAP_PLAIN, "  %s",
                          path ? path : "the calls, between the CUDA profiler's start and stop");
            ILAP_SAY_LINE(page, ILAP_DIM, "    %s",
                          path ? how_to_open(page->text.arena, capture->kind, path)
                               : "record just those with --launcher 'nsys profile "
                                 "--capture-range=cudaProfilerApi'");
        }
}
