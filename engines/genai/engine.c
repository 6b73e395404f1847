#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "engines/genai/folder.h"
#include "engines/genai/tuning.h"
#include "engines/onnxruntime/reports.h"
#include "engines/onnxruntime/settings.h"
#include "engines/onnxruntime/wheels.h"
#include "plan/language.h"
#include "plan/variant.h"

static const ilap_library library = {
    .name = "genai",
    .file = "libonnxruntime-genai",
    .packaged = "onnxruntime_genai",
    .distribution = "onnxruntime_genai",
    .remedy = "Run 'pip install onnxruntime-genai', or name a build with --runtime."};

/* GenAI loads ONNX Runtime from ORT_LIB_PATH, and aborts if it finds none. The one that was
 * installed with it comes first. */
static const char *find_onnxruntime(ilap_arena *arena, const char *genai) {
    const char *folder = ilap_path_folder(arena, genai),
               *places[] = {folder, ilap_path_folder(arena, folder), NULL}, *found = NULL;
    ilap_error ignored;
    for (size_t i = 0; i < ILAP_COUNT(places) && !found; i++)
        found = ilap_find_library(arena, ilap_onnxruntime.library, places[i], &ignored);
    return found;
}

/* All at the top of its folder, and the graphs and weights that lie deeper. */
static void list_files(ilap_arena *arena, const ilap_model *model, ilap_strings *settings) {
    const char *folder = ilap_path_folder(arena, model->file.path);
    ilap_strings names = ilap_list_folder(arena, folder);
    ILAP_EACH (file, &model->external_files) ilap_push_unique(arena, &names, file->location);
    ILAP_PUSH(arena, settings, ilap_format(arena, "model_folder=%s", folder));
    ILAP_EACH (name, &names)
        if (ilap_is_file(ilap_path_join(arena, folder, *name)) && !strstr(*name, "../"))
            ILAP_PUSH(arena, settings, ilap_format(arena, "model_file=%s", *name));
}

static void start_worker(ilap_arena *arena, const ilap_variant *variant, ilap_command *command,
                         ilap_strings *settings) {
    if (variant->model) list_files(arena, variant->model, settings);
    const char *found = ilap_pairs_find(&command->environment, "ORT_LIB_PATH");
    if (!found) found = getenv("ORT_LIB_PATH");
    if (!found) found = find_onnxruntime(arena, variant->backend.library.path);
    if (!found) return;
    ILAP_PUSH(arena, &command->environment, ilap_format(arena, "ORT_LIB_PATH=%s", found));
    ilap_add_wheel_folders(arena, found, &command->environment);
}

const ilap_engine ilap_genai = {.name = "genai",
                                .formats = {&ilap_genai_format},
                                .traits = ILAP_HAS_LIBRARY | ILAP_TAKES_PROMPTS |
                                          ILAP_TAKES_REQUESTS | ILAP_TAKES_DEVICE |
                                          ILAP_TAKES_OPTIONS | ILAP_HAS_PROFILER,
                                .list_tests = ilap_list_language_tests,
                                .prefer_small_calls = ilap_prefer_one_token,
                                .tuning = &ilap_genai_tuning,
                                .library = &library,
                                .adapter = "genai.so",
                                .start_worker = start_worker,
                                .read_placement = ilap_read_onnxruntime_placement,
                                .timeline_format = &ilap_onnxruntime_timeline};
