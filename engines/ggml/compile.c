#include "engines/ggml/compile.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/base/words.h"
#include "core/platform/files.h"
#include "core/platform/layout.h"
#include "core/platform/process.h"
#include "core/platform/save.h"
#include "discovery/hash.h"
#include "discovery/places.h"
#include "native.h"

#define ASKS "HEADER_HAS_"

static void read_all(ilap_buffer *text, const char *folder, const char *pattern) {
    ilap_strings paths = ilap_glob(text->arena, folder, pattern);
    ILAP_EACH (path, &paths) {
        const char *content = ilap_read_text(text->arena, *path);
        ilap_buffer_printf(text, "%s\n", content ? content : "");
    }
}

static bool is_name_letter(char letter) { return isalnum((unsigned char)letter) || letter == '_'; }

static bool has_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !is_name_letter(at[-1])) && !is_name_letter(at[strlen(word)]))
            return true;
    return false;
}

/* C cannot ask whether a struct has a member, so the adapter asks through macros. */
static void answer_questions(ilap_arena *arena, const char *sources, const char *headers,
                             ilap_strings *flags) {
    for (const char *at = sources; (at = strstr(at, ASKS));) {
        size_t length = 0;
        for (at += strlen(ASKS); is_name_letter(at[length]);) length++;
        const char *word = ilap_strndup(arena, at, length);
        if (length > 1 && has_word(headers, word))
            ilap_push_unique(arena, flags, ilap_format(arena, "-D" ASKS "%s", word));
    }
}

static void add_linker_flag(ilap_arena *arena, ilap_strings *flags, const char *flag) {
    ILAP_PUSH(arena, flags, "-Xlinker");
    ILAP_PUSH(arena, flags, flag);
}

static void add_libraries(ilap_arena *arena, const ilap_strings *libraries, ilap_strings *flags) {
    ILAP_EACH (library, libraries) {
        ILAP_PUSH(arena, flags, *library);
        if (!ilap_layout.has_run_paths) continue;
        add_linker_flag(arena, flags, "-rpath");
        add_linker_flag(arena, flags, ilap_path_folder(arena, *library));
    }
    ILAP_EACH_NAME (flag, ilap_layout.linker_flags) ILAP_PUSH(arena, flags, *flag);
}

static const char *cache_folder(ilap_arena *arena) {
    const char *cache = getenv("XDG_CACHE_HOME");
    if (!cache || !ilap_path_is_absolute(cache)) cache = ilap_system_cache_folder(arena);
    return cache ? ilap_path_join(arena, cache, "inferlap") : NULL;
}

/* On the PATH, or from the wheel `ziglang`. */
static const char *find_zig(ilap_arena *arena) {
    ilap_strings prefixes = ilap_usual_prefixes(arena);
    ILAP_EACH (prefix, &prefixes) {
        ilap_strings found = ilap_glob_packages(
            arena, *prefix, ilap_format(arena, "ziglang/zig%s", ilap_layout.program_suffix));
        if (found.count) return found.items[0];
    }
    return ilap_find_program(arena, "zig");
}

static bool find_compiler(ilap_arena *arena, const char *runtime_name, ilap_strings *command,
                          ilap_error *error) {
    static const char *const usual[] = {"cc", "gcc", "clang"};
    const char *chosen = getenv("CC"), *path = NULL;
    if (chosen && !ilap_split_words(arena, chosen, command, error))
        return ILAP_CONTEXT(error, "CC");
    if (command->count) {
        path = ilap_find_program(arena, command->items[0]);
        if (!path)
            return ILAP_FAIL(error, "CC names the compiler %s, which does not exist",
                             command->items[0]);
        command->items[0] = path;
        return true;
    }
    for (size_t i = 0; !path && i < ILAP_COUNT(usual); i++)
        path = ilap_find_program(arena, usual[i]);
    const char *zig = path ? NULL : find_zig(arena);
    if (path || zig) ILAP_PUSH(arena, command, path ? path : zig);
    if (zig) ILAP_PUSH(arena, command, "cc");
    if (path || zig) return true;
    ilap_error_set(error,
                   "there is no C compiler, and inferlap compiles its adapter against your own %s",
                   runtime_name);
    return ILAP_HINT(error, "%s, or name one in CC.", ilap_layout.how_to_get_compiler);
}

/* The file gets its name only when it is whole, so that another run never loads a part of it. */
static bool compile(ilap_arena *arena, const ilap_compile_job *job, const ilap_strings *flags,
                    const char *target, ilap_error *error) {
    ilap_command command = {0};
    if (!find_compiler(arena, job->runtime_name, &command.arguments, error)) return false;
    /* In a folder of its own, since some linkers leave more files. */
    char *folder = ilap_format(arena, "%s.XXXXXX", target);
    if (!mkdtemp(folder)) return ILAP_FAIL(error, "cannot write %s: %s", folder, strerror(errno));
    const char *partial = ilap_path_join(arena, folder, "adapter" ILAP_PLUGIN_SUFFIX);
    /* Its parts find their DLLs on the PATH, where another program's may come first. */
    if (!ilap_layout.has_run_paths)
        ILAP_PUSH(arena, &command.environment,
                  ilap_format(arena, "PATH=%s%c%s",
                              ilap_path_folder(arena, command.arguments.items[0]),
                              ILAP_LIST_SEPARATOR, getenv("PATH") ? getenv("PATH") : ""));
    /* Its complaints are read below. */
    ILAP_PUSH(arena, &command.environment, "LC_ALL=C");
    ILAP_EACH (flag, flags) ILAP_PUSH(arena, &command.arguments, *flag);
    ILAP_PUSH(arena, &command.arguments, "-o");
    ILAP_PUSH(arena, &command.arguments, partial);
    const char *output;
    bool compiled = ilap_process_run(arena, &command, &output, error);
    bool is_in_place = compiled && ilap_put_in_place(partial, target);
    int cause = compiled ? errno : strstr(output, strerror(ENOSPC)) ? ENOSPC : 0;
    ilap_remove_tree(folder);
    /* Windows cannot replace one that another run has made meanwhile, and loaded. */
    if (is_in_place || (compiled && ilap_is_file(target))) return true;
    if (cause) {
        ilap_error_set(error, "cannot compile the adapter into %s: %s", target, strerror(cause));
        return ILAP_HINT(error, "Make room, or set XDG_CACHE_HOME and TMPDIR to another disk.");
    }
    const char *complaint = strstr(output, "error");
    /* GCC's "error: ld returned 1" follows the linker's own words, which have no such mark. */
    if (complaint && ilap_starts_with(complaint, "error: ld returned")) complaint = output;
    while (complaint && complaint > output && complaint[-1] != '\n') complaint--;
    if (!complaint) complaint = *output ? output : ilap_strdup(arena, error->message);
    ilap_error_set(error, "the adapter does not compile against %s:\n%.*s", job->libraries.items[0],
                   (int)strcspn(complaint, "\n"), complaint);
    if (strstr(output, "stdint.h") || strstr(output, "stdio.h") || strstr(output, "crti.o"))
        return ILAP_HINT(error,
                         "The C library's headers are missing. Run 'apt install libc6-dev'.");
    return ILAP_HINT(
        error,
        "This build of %s may be older or newer than inferlap knows. Name another with --runtime.",
        job->runtime_name);
}

const char *ilap_compile_adapter(ilap_arena *arena, const ilap_compile_job *job,
                                 const char *scratch, ilap_error *error) {
    static const char *const fixed[] = {
        "-std=gnu11", "-D_GNU_SOURCE",       "-O2",
        "-shared",    "-fvisibility=hidden", "-Werror=implicit-function-declaration"};
    const char *header = ilap_own_file(arena, "include/inferlap/adapter.h", error);
    const char *entry =
        header ? ilap_own_file(arena, ilap_path_join(arena, job->sources, "adapter.c"), error)
               : NULL;
    if (!entry) return NULL;
    const char *folder = ilap_path_folder(arena, entry);
    ilap_buffer sources = {.arena = arena}, headers = sources;
    ilap_strings flags = {0}, files = {0};
    const char *folders[] = {folder,
                             ilap_path_join(arena, ilap_path_folder(arena, folder), "ggml-common"),
                             ilap_path_join(arena, ilap_path_folder(arena, folder), "kit-common"),
                             ilap_path_join(arena, ilap_path_folder(arena, folder), "native")};
    for (size_t i = 0; i < ILAP_COUNT(folders); i++) {
        ilap_strings found = ilap_glob(arena, folders[i], "*.c");
        ILAP_EACH (file, &found) ILAP_PUSH(arena, &files, *file);
        ILAP_PUSH(arena, &flags, ilap_format(arena, "-I%s", folders[i]));
        read_all(&sources, folders[i], "*.[ch]");
    }
    read_all(&sources, ilap_path_folder(arena, header), "*.h");
    for (size_t i = 0; i < ILAP_COUNT(fixed); i++) ILAP_PUSH(arena, &flags, fixed[i]);
    ILAP_EACH_NAME (flag, ilap_layout.compiler_flags) ILAP_PUSH(arena, &flags, *flag);
    ILAP_PUSH(arena, &flags, ilap_format(arena, "-I%s/..", ilap_path_folder(arena, header)));
    ILAP_EACH (include, &job->include_folders) {
        read_all(&headers, *include, ilap_format(arena, "%s*.h", job->sources));
        read_all(&headers, *include, "gg*.h");
        ILAP_PUSH(arena, &flags, ilap_format(arena, "-I%s", *include));
    }
    answer_questions(arena, ilap_buffer_text(&sources), ilap_buffer_text(&headers), &flags);
    ILAP_EACH (file, &files) ILAP_PUSH(arena, &flags, *file);
    add_libraries(arena, &job->libraries, &flags);

    const char *compiler = getenv("CC"), *cache = cache_folder(arena);
    const char *key =
        ilap_hash_text(arena, ilap_format(arena, "%s\n%s\n%s\n%s\n%s", compiler ? compiler : "",
                                          ilap_join(arena, &flags, "\n"), job->libraries_hash,
                                          ilap_buffer_text(&sources), ilap_buffer_text(&headers)));
    const char *name = ilap_format(arena, "%s-%.32s.so", job->sources, key);
    if (cache && ilap_is_file(ilap_path_join(arena, cache, name)))
        return ilap_path_join(arena, cache, name);
    const char *target = ilap_path_join(
        arena,
        cache && ilap_make_folders(arena, cache, 0700) && access(cache, W_OK) == 0 ? cache
                                                                                   : scratch,
        name);
    return compile(arena, job, &flags, target, error) ? target : NULL;
}
