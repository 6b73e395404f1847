#include "profile.h"

#include "load.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* ONNX Runtime adds the time to the name that it is given. `prefix` starts with a slash. */
static bool find_file(const char *folder, const char *prefix, char path[PATH_MAX]) {
    const char *name = prefix + 1;
    DIR *listing = opendir(folder);
    bool is_found = false;
    for (const struct dirent *entry; listing && !is_found && (entry = readdir(listing));) {
        is_found = strncmp(entry->d_name, name, strlen(name)) == 0;
        snprintf(path, PATH_MAX, "%s/%s", folder, entry->d_name);
    }
    if (listing) closedir(listing);
    return is_found;
}

/* A step that replays a captured graph, as with enable_cuda_graph=1, runs no node. */
static bool lists_nodes(const char *path) {
    FILE *file = fopen(path, "r");
    char *line = NULL;
    size_t capacity = 0;
    bool is_found = false;
    while (file && !is_found && getline(&line, &capacity, file) > 0)
        is_found = strstr(line, "_kernel_time");
    free(line);
    if (file) fclose(file);
    return is_found;
}

bool oga_note_placement(oga_workload *work) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/step", setting("scratch"));
    if (!oga_reset_workload(work) ||
        !oga_try(oga.OgaGenerator_SetRuntimeOption(work->generator, "enable_profiling", path)))
        return false;
    bool has_run = oga_step(work);
    if (!oga_try(oga.OgaGenerator_SetRuntimeOption(work->generator, "enable_profiling", "0")) ||
        !has_run || !find_file(setting("scratch"), "/step", path) || !lists_nodes(path))
        return false;
    host->note("onnxruntime_profile", path);
    return true;
}

/* A run's own event comes after its nodes. That of a call's first run is kept, for its start. */
static void copy_calls(FILE *in, FILE *out, const oga_run_kind *runs, size_t count) {
    char *line = NULL, *first = NULL;
    size_t capacity = 0;
    for (size_t run = 0; run < count && getline(&line, &capacity, in) > 0;) {
        if (!strstr(line, "\"model_run\"")) {
            if (runs[run] != OGA_UNTIMED) fputs(line, out);
            continue;
        }
        if (runs[run] != OGA_UNTIMED && !first) first = strdup(line);
        if (runs[run++] != OGA_ENDS_CALL || !first) continue;
        fputs(first, out);
        free(first);
        first = NULL;
    }
    free(first);
    free(line);
}

bool oga_write_profile(const oga_run_kind *runs, size_t count, const char *path) {
    char own[PATH_MAX];
    FILE *in = find_file(host->folder(), OGA_PROFILE_PREFIX, own) ? fopen(own, "r") : NULL;
    if (!in) return fail(NULL, "GenAI wrote no profile");
    FILE *out = fopen(path, "w");
    if (out) copy_calls(in, out, runs, count);
    fclose(in);
    unlink(own);
    return (out && fclose(out) == 0) || fail(NULL, "cannot write %s", path);
}
