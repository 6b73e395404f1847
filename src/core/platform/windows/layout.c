#include "core/platform/layout.h"

#include "core/base/text.h"
#include "core/platform/files.h"
#include "core/platform/windows/handles.h"

const ilap_system_layout ilap_layout = {
    .program_suffix = ".exe",
    .program_folder = "Scripts",
    /* A virtual environment's; conda's or an installation's; MSYS2's. */
    .interpreters = ILAP_NAMES("Scripts/python.exe", "python.exe", "bin/python.exe"),
    .package_folders = ILAP_NAMES("Lib/site-packages"),
    /* Conda's, the usual ones, OpenVINO's archive, and those of three versions of Ryzen AI. */
    .library_folders = ILAP_NAMES("Library/bin", "bin", "lib", "runtime/bin/*/Release",
                                  "deployment", "deployment/voe", "onnxruntime/bin"),
    .nvidia_library_folders = ILAP_NAMES("bin/x86_64", "bin"),
    /* Conda renames ONNX Runtime, to keep it apart from the one in System32. */
    .library_names = ILAP_NAMES("%s.dll", "lib%s.dll", "%s_conda.dll"),
    .compiler_flags = ILAP_NAMES("-include", "posix.h"),
    .linker_flags = ILAP_NAMES("-static-libgcc", "-lpsapi"),
    .how_to_get_compiler = "It needs MinGW's or Zig's, not Microsoft's. Run 'pip install ziglang'"};

/* Its installer sets the variable, but only for terminals that are opened later. */
ilap_strings ilap_system_prefixes(ilap_arena *arena) {
    const char *ryzen_ai = getenv("RYZEN_AI_INSTALLATION_PATH"), *programs = getenv("ProgramFiles");
    ilap_strings prefixes = {0},
                 versions = programs ? ilap_glob(arena, programs, "RyzenAI/*") : prefixes;
    if (ryzen_ai) ILAP_PUSH(arena, &prefixes, ryzen_ai);
    for (size_t i = versions.count; i-- > 0;) ILAP_PUSH(arena, &prefixes, versions.items[i]);
    return prefixes;
}

/* System32 has an old onnxruntime.dll, for Windows' own use. */
ilap_strings ilap_loader_folders(ilap_arena *arena) {
    char system[PATH_MAX] = "";
    GetSystemDirectoryA(system, sizeof system);
    ilap_strings all = ilap_split_path_list(arena, getenv("PATH")), folders = {0};
    ILAP_EACH (folder, &all)
        if (!ilap_same_file(*folder, system)) ILAP_PUSH(arena, &folders, *folder);
    return folders;
}

const char *ilap_system_cache_folder(ilap_arena *arena) {
    const char *folder = getenv("LOCALAPPDATA");
    return folder && *folder ? ilap_path_resolve(arena, folder) : NULL;
}
