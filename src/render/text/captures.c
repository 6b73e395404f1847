#include "render/text/captures.h"

#include "core/base/text.h"
#include "core/base/words.h"

/* NULL if none is known. */
static const char *command_to_open(ilap_arena *arena, const char *path) {
    static const char *const openers[][2] = {{".gputrace", "open"},
                                             {".data", "perf report -i"},
                                             {".nsys-rep", "nsys-ui"},
                                             {".ncu-rep", "ncu-ui"}};
    for (size_t i = 0; i < ILAP_COUNT(openers); i++)
        if (ilap_ends_with(path, openers[i][0]))
            return ilap_format(arena, "%s %s", openers[i][1], ilap_quote_word(arena, path));
    return NULL;
}

static void say_capture(ilap_page *page, const ilap_capture *capture) {
    const char *path = capture->path,
               *command = path ? command_to_open(page->text.arena, path) : NULL;
    ILAP_SAY_LINE(page, ILAP_PLAIN, "  %s",
                  path ? path : "the calls, between the CUDA profiler's start and stop");
    if (command) {
        ilap_say_code(page, "sh", &(ilap_strings){&command, 1, 0});
        return;
    }
    ilap_say(page, ILAP_PLAIN, "    ");
    ILAP_SAY_LINE(
        page, ILAP_DIM, "%s",
        !path ? "record just those with --launcher 'nsys profile --capture-range=cudaProfilerApi'"
        : ilap_equal(capture->kind, "timeline") ? "open it at https://ui.perfetto.dev"
                                                : "written by the launcher");
}

void ilap_say_captures(ilap_page *page, const ilap_result *result) {
    ILAP_EACH (variant, &result->variants) {
        if (variant->captures.count)
            ilap_say_title(page, ilap_format(page->text.arena, "Captured from %s:", variant->name));
        ILAP_EACH (capture, &variant->captures) say_capture(page, capture);
    }
}
