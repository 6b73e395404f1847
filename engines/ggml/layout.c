#include "engines/ggml/layout.h"

#include <string.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/platform/files.h"
#include "core/platform/process.h"
#include "discovery/hash.h"
#include "discovery/library.h"

/* These give the folder that holds the header, or NULL. */
static const char *folder_with(ilap_arena *arena, const char *top, const char *below,
                               const char *header) {
    const char *folder = ilap_path_join(arena, top, below);
    return ilap_is_file(ilap_path_join(arena, folder, header)) ? folder : NULL;
}

/* A tree of llama.cpp, which holds one of ggml, or of ggml alone. */
static const char *in_source_tree(ilap_arena *arena, const char *tree, const char *header) {
    const char *inner = folder_with(arena, tree, "ggml/include", "ggml.h");
    if (inner && ilap_equal(header, "ggml.h")) return inner;
    return inner || ilap_is_file(ilap_path_join(arena, tree, "CMakeLists.txt"))
               ? folder_with(arena, tree, "include", header)
               : NULL;
}

static const char *in_tree_of_build(ilap_arena *arena, const char *folder, const char *header) {
    static const char key[] = "\nCMAKE_HOME_DIRECTORY:INTERNAL=";
    const char *cache = ilap_read_text(arena, ilap_path_join(arena, folder, "CMakeCache.txt"));
    const char *line = cache ? strstr(cache, key) : NULL;
    if (!line) return NULL;
    line += strlen(key);
    return in_source_tree(arena, ilap_strndup(arena, line, strcspn(line, "\r\n")), header);
}

const char *ilap_prefix_of_libraries(ilap_arena *arena, const char *folder) {
    const char *parent = ilap_path_folder(arena, folder);
    bool is_nested = ilap_ends_with(parent, "/lib") || ilap_ends_with(parent, "/llama_cpp");
    return is_nested ? ilap_path_folder(arena, parent) : parent;
}

/* Never the system's headers by default: another build's would compile, and then run wrongly. */
static bool add_headers(ilap_arena *arena, const char *library, const char *header,
                        ilap_compile_job *job, ilap_error *error) {
    const char *folder = ilap_path_folder(arena, library);
    bool is_installed = strstr(ilap_path_name(folder), "lib") ||
                        ilap_ends_with(ilap_path_folder(arena, folder), "/lib") ||
                        ilap_ends_with(folder, "/bin");
    const char *found = is_installed ? folder_with(arena, ilap_prefix_of_libraries(arena, folder),
                                                   "include", header)
                                     : NULL;
    for (int up = 0; !found && up < 4; up++, folder = ilap_path_folder(arena, folder)) {
        found = in_source_tree(arena, folder, header);
        if (!found) found = in_tree_of_build(arena, folder, header);
    }
    if (found) ilap_push_unique(arena, &job->include_folders, found);
    if (found) return true;
    ilap_error_set(error, "the headers of %s are missing: inferlap needs that build's own",
                   library);
    return ILAP_HINT(error,
                     "Install its development files (libllama-dev and libggml-dev, or 'cmake "
                     "--install'), or keep its source tree. llama.cpp's release archives have no "
                     "headers; conda-forge's llama.cpp does.");
}

static const char *library_in(ilap_arena *arena, const char *folder, const char *name) {
    return ilap_library_below(arena, folder, "", name);
}

static bool add_library(ilap_arena *arena, const char *folder, const char *name,
                        ilap_compile_job *job, ilap_error *error) {
    const char *found = library_in(arena, folder, name);
    if (found) ILAP_PUSH(arena, &job->libraries, found);
    return found || ILAP_FAIL(error, "%s lacks %s, which should be beside its other libraries",
                              folder, name);
}

/* Homebrew has PREFIX/Cellar/llama.cpp/VERSION/lib, and links it to whichever ggml is current, at
 * PREFIX/opt/ggml. */
static const char *ggml_of_homebrew(ilap_arena *arena, const char *folder) {
    const char *cellar = ilap_path_resolve(arena, ilap_path_join(arena, folder, "../../..")),
               *keg = ilap_path_resolve(arena, ilap_path_join(arena, cellar, "../opt/ggml/lib"));
    return ilap_ends_with(cellar, "/Cellar") && library_in(arena, keg, "libggml") ? keg : NULL;
}

/* ldd prints "libggml.so.0 => PATH (ADDRESS)". */
static const char *ggml_of_loader(ilap_arena *arena, const char *library) {
    const char *words[] = {ilap_find_program(arena, "ldd"), library}, *output;
    ilap_error ignored;
    if (!words[0] ||
        !ilap_process_run(arena, &(ilap_command){.arguments = {words, ILAP_COUNT(words), 0}},
                          &output, &ignored))
        return NULL;
    ilap_strings lines = ilap_split(arena, output, '\n');
    ILAP_EACH (line, &lines) {
        const char *path = strstr(*line, "=> /");
        if (path && strstr(*line, "\tlibggml.so"))
            return ilap_path_resolve(arena, ilap_path_folder(arena, path + strlen("=> ")));
    }
    return NULL;
}

/* A llama.cpp that was built with LLAMA_USE_SYSTEM_GGML has its ggml elsewhere. */
static const char *find_ggml_folder(ilap_arena *arena, const char *library) {
    const char *folder = ilap_path_folder(arena, library);
    if (library_in(arena, folder, "libggml")) return folder;
    const char *other = ggml_of_homebrew(arena, folder);
    if (!other) other = ggml_of_loader(arena, library);
    return other ? other : folder;
}

/* The kernels are in the backends, so two builds can share a libllama and differ in speed. The
 * places are those where backends.c looks for plugins. */
static bool hash_libraries(ilap_arena *arena, const char *library, const char *ggml_folder,
                           ilap_compile_job *job, ilap_error *error) {
    static const char *const patterns[] = {"libggml*", "../bin/libggml*", "ggml/libggml*",
                                           "../libexec/libggml*", "ggml*.dll"};
    ilap_strings files = {0};
    ilap_buffer hashes = {.arena = arena};
    ILAP_PUSH(arena, &files, library);
    for (size_t i = 0; i < ILAP_COUNT(patterns); i++) {
        ilap_strings found = ilap_glob(arena, ggml_folder, patterns[i]);
        ILAP_EACH (path, &found)
            if (ilap_is_file(*path) && !ilap_ends_with(*path, ".a"))
                ilap_push_unique(arena, &files, ilap_path_resolve(arena, *path));
    }
    ILAP_EACH (file, &files) {
        const char *hash = ilap_hash_file(arena, *file, error);
        if (!hash) return false;
        ilap_buffer_puts(&hashes, hash);
    }
    job->libraries_hash = ilap_hash_text(arena, ilap_buffer_text(&hashes));
    return true;
}

bool ilap_find_ggml_build(ilap_arena *arena, const char *library, ilap_compile_job *job,
                          ilap_error *error) {
    const char *ggml_folder = find_ggml_folder(arena, library);
    if (ilap_equal(job->sources, "llama")) {
        if (!add_headers(arena, library, "llama.h", job, error)) return false;
        ILAP_PUSH(arena, &job->libraries, library);
    }
    return add_library(arena, ggml_folder, "libggml", job, error) &&
           add_headers(arena, job->libraries.items[job->libraries.count - 1], "ggml.h", job,
                       error) &&
           add_library(arena, ggml_folder, "libggml-base", job, error) &&
           hash_libraries(arena, library, ggml_folder, job, error);
}
