#include "sensors/cupti_places.h"

#include <stdlib.h>

#include "core/base/text.h"
#include "core/platform/files.h"
#include "discovery/places.h"

ilap_strings ilap_find_cupti(ilap_arena *arena, const char *runtime) {
    static const char *const patterns[] = {"nvidia/*/lib/libcupti.so.*",
                                           "lib/python3*/site-packages/nvidia/*/lib/libcupti.so.*",
                                           "lib*/libcupti.so.[0-9][0-9]",
                                           "extras/CUPTI/lib64/libcupti.so.[0-9][0-9]",
                                           "nvidia/*/bin/cupti64_*.dll",
                                           "nvidia/*/bin/x86_64/cupti64_*.dll",
                                           "Lib/site-packages/torch/lib/cupti64_*.dll",
                                           "extras/CUPTI/lib64/cupti64_*.dll"};
    ilap_strings folders = {0}, usual = ilap_usual_prefixes(arena), files = {0};
    for (const char *folder = runtime ? ilap_path_absolute(arena, runtime) : "/";
         *ilap_path_name(folder = ilap_path_folder(arena, folder));)
        ILAP_PUSH(arena, &folders, folder);
    ILAP_EACH (prefix, &usual) ILAP_PUSH(arena, &folders, *prefix);
    if (getenv("CUDA_HOME")) ILAP_PUSH(arena, &folders, getenv("CUDA_HOME"));
    if (getenv("CUDA_PATH")) ILAP_PUSH(arena, &folders, getenv("CUDA_PATH"));
    ILAP_PUSH(arena, &folders, "/usr/local/cuda");
    ILAP_EACH (folder, &folders)
        for (size_t i = 0; i < ILAP_COUNT(patterns); i++) {
            ilap_strings found = ilap_glob(arena, *folder, patterns[i]);
            ILAP_EACH (file, &found) ilap_push_unique(arena, &files, *file);
        }
    return files;
}
