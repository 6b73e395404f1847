#include "report/captures.h"

#include "base/text.h"
#include "base/words.h"
#include "result/json.h"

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

void ilap_say_captures(ilap_page *page, const json_t *result) {
    ILAP_EACH_JSON (variant, ilap_get(result, "variants"))
        ILAP_EACH_JSON (capture, ilap_get(variant, "captures")) {
            const char *path = ilap_get_text(capture, "path");
            if (!capture_index) {
                ilap_end_line(page);
                ilap_say(page, ILAP_BOLD, "Captured from %s:", ilap_get_text(variant, "name"));
                ilap_end_line(page);
            }
            ilap_say(page, ILAP_PLAIN, "  %s",
                     path ? path : "the calls, between the CUDA profiler's start and stop");
            ilap_end_line(page);
            ilap_say(page, ILAP_DIM, "    %s",
                     path ? how_to_open(page->text.arena, ilap_get_text(capture, "kind"), path)
                          : "record just those with --launcher 'nsys profile "
                            "--capture-range=cudaProfilerApi'");
            ilap_end_line(page);
        }
}
