#include "discovery/commit.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/platform/files.h"
#include "core/platform/process.h"

static bool is_in_checkout(ilap_arena *arena) {
    const char *folder = ilap_path_resolve(arena, ".");
    for (const char *inner = NULL; !ilap_equal(folder, inner);
         inner = folder, folder = ilap_path_folder(arena, folder)) {
        const char *mark = ilap_path_join(arena, folder, ".git");
        if (ilap_is_folder(mark) || ilap_is_file(mark)) return true;
    }
    return false;
}

/* Does nothing unless the text is a hash. */
static void take_hash(const char *text, ilap_commit *commit) {
    size_t length = text ? strlen(text) : 0;
    if (length && length < sizeof commit->hash && strspn(text, "0123456789abcdef") == length)
        memcpy(commit->hash, text, length + 1);
}

static void ask_git(ilap_arena *arena, ilap_commit *commit) {
    static const char heading[] = "# branch.oid ";
    const char *git = is_in_checkout(arena) ? ilap_find_program(arena, "git") : NULL, *output;
    /* It must not write the index, nor leave a watcher of the files running. */
    const char *words[] = {git,      "--no-optional-locks", "-c",       "core.fsmonitor=",
                           "status", "--porcelain=v2",      "--branch", "--untracked-files=no"};
    if (!git || !ilap_process_run(arena, &(ilap_command){{words, ILAP_COUNT(words), 0}}, &output,
                                  &(ilap_error){0}))
        return;
    ilap_strings lines = ilap_split(arena, output, '\n');
    ILAP_EACH (line, &lines) {
        if (ilap_starts_with(*line, heading)) take_hash(*line + strlen(heading), commit);
        bool is_changed_file = ilap_starts_with(*line, "1 ") || ilap_starts_with(*line, "2 ") ||
                               ilap_starts_with(*line, "u ");
        commit->uncommitted |= *commit->hash && is_changed_file;
    }
}

const ilap_commit *ilap_find_commit(void) {
    static const char *const variables[] = {"GITHUB_SHA", "CI_COMMIT_SHA", "GIT_COMMIT"};
    static ilap_commit commit;
    static bool is_known;
    if (is_known) return &commit;
    ilap_arena arena = {0};
    ask_git(&arena, &commit);
    for (size_t i = 0; !*commit.hash && i < ILAP_COUNT(variables); i++)
        take_hash(getenv(variables[i]), &commit);
    ilap_arena_free(&arena);
    is_known = true;
    return &commit;
}
