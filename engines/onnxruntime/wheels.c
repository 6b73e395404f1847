#include "engines/onnxruntime/wheels.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/files.h"
#include "core/platform/layout.h"
#include "native.h"

/* The folder that the library's package was installed into; NULL if it is in no wheel. */
static const char *find_packages(ilap_arena *arena, const char *library) {
    enum { DEEPEST = 2 }; /* as in onnxruntime/capi */
    const char *folder = ilap_path_folder(arena, ilap_path_resolve(arena, library));
    for (int depth = 0; depth < DEEPEST; depth++) {
        folder = ilap_path_folder(arena, folder);
        if (ilap_glob(arena, folder, "*.dist-info").count) return folder;
    }
    return NULL;
}

/* From CUDA 13 on, one folder such as nvidia/cu13 holds the toolkit; before, each part had its own.
 * Both can be installed, and both have a libcurand.so.10, so the wheel's own version goes first. */
static const char *toolkit_pattern(ilap_arena *arena, const char *packages) {
    static const char key[] = "cuda_version = '";
    const char *info = ilap_read_text(
                   arena,
                   ilap_path_join(arena, packages, "onnxruntime/capi/build_and_package_info.py")),
               *found = info ? strstr(info, key) : NULL;
    long major = found ? strtol(found + strlen(key), NULL, 10) : 0;
    return major >= 13 ? ilap_format(arena, "nvidia/cu%ld", major) : "nvidia/curand";
}

/* The loader's path, and not a list of files to load as Python's preload_dlls has, since cuDNN,
 * NVRTC and TensorRT open further libraries by name as they run. */
void ilap_add_wheel_folders(ilap_arena *arena, const char *library, ilap_strings *environment) {
    const char *packages = find_packages(arena, library);
    if (!packages) return;
    const char *given = ilap_pairs_find(environment, ILAP_LOADER_PATH);
    if (!given) given = getenv(ILAP_LOADER_PATH);
    ilap_strings path = given && *given ? ilap_split(arena, given, ILAP_LIST_SEPARATOR)
                                        : (ilap_strings){0},
                 patterns = {0};
    size_t given_count = path.count;
    ILAP_EACH_NAME (wheel, ILAP_NAMES(toolkit_pattern(arena, packages), "nvidia/*"))
        ILAP_EACH_NAME (folder, ilap_layout.nvidia_library_folders)
            ILAP_PUSH(arena, &patterns, ilap_path_join(arena, *wheel, *folder));
    ILAP_PUSH(arena, &patterns, "tensorrt*_libs");
    ILAP_EACH (pattern, &patterns) {
        ilap_strings folders = ilap_glob(arena, packages, *pattern);
        ILAP_EACH (folder, &folders) ilap_push_unique(arena, &path, *folder);
    }
    if (path.count > given_count)
        ILAP_PUSH(arena, environment,
                  ilap_format(arena, ILAP_LOADER_PATH "=%s",
                              ilap_join(arena, &path, (char[]){ILAP_LIST_SEPARATOR, 0})));
}
