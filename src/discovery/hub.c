#include "discovery/hub.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/files.h"
#include "core/platform/process.h"
#include "discovery/places.h"
#include "native.h"

typedef struct {
    const char *owner, *repo, *revision, *path;
} hub_name;

bool ilap_is_hub_name(const char *name) { return ilap_starts_with(name, "hf:"); }

/* A part may not climb out of the cache, nor pass for one of the client's flags. */
static bool parts_are_plain(ilap_arena *arena, const char *path) {
    ilap_strings parts = ilap_path_parts(arena, path);
    ILAP_EACH (part, &parts)
        if (!**part || strcmp(*part, "..") == 0) return false;
    return *path != '-';
}

static const char *decode_slashes(ilap_arena *arena, const char *revision) {
    for (const char *at; (at = strstr(revision, "%2F")) || (at = strstr(revision, "%2f"));)
        revision = ilap_format(arena, "%.*s/%s", (int)(at - revision), revision, at + 3);
    return revision;
}

static bool parse(ilap_arena *arena, const char *text, hub_name *name, ilap_error *error) {
    const char *rest = text + strlen(ilap_starts_with(text, "hf://") ? "hf://" : "hf:");
    ilap_strings parts = ilap_split(arena, rest, '/');
    if (parts.count >= 3) {
        ilap_strings repo = ilap_split(arena, parts.items[1], '@');
        *name = (hub_name){parts.items[0], repo.items[0],
                           repo.count > 1 ? decode_slashes(arena, repo.items[1]) : "main",
                           strchr(strchr(rest, '/') + 1, '/') + 1};
        if (*name->repo && repo.count <= 2 && parts_are_plain(arena, rest) &&
            parts_are_plain(arena, name->revision) && parts_are_plain(arena, name->path))
            return true;
    }
    ilap_error_set(error, "%s does not name a file as hf:OWNER/REPO[@REVISION]/PATH", text);
    return ILAP_HINT(error, "For example, hf:Xenova/all-MiniLM-L6-v2/onnx/model.onnx");
}

static const char *cache_folder(ilap_arena *arena) {
    static const char *const choices[][2] = {{"HF_HUB_CACHE", ""},
                                             {"HUGGINGFACE_HUB_CACHE", ""},
                                             {"HF_HOME", "/hub"},
                                             {"XDG_CACHE_HOME", "/huggingface/hub"},
                                             {ILAP_HOME_VARIABLE, "/.cache/huggingface/hub"}};
    const char *home = getenv(ILAP_HOME_VARIABLE);
    for (size_t i = 0; i < ILAP_COUNT(choices); i++) {
        const char *value = getenv(choices[i][0]);
        if (!value || !*value) continue;
        bool tilde = home && *value == '~' && ilap_is_separator(value[1]);
        return ilap_format(arena, "%s%s%s", tilde ? home : "", value + tilde, choices[i][1]);
    }
    return ".cache/huggingface/hub";
}

static const char *find_cached(ilap_arena *arena, const hub_name *name) {
    const char *repo =
        ilap_format(arena, "%s/models--%s--%s", cache_folder(arena), name->owner, name->repo);
    const char *commit =
        ilap_read_text(arena, ilap_format(arena, "%s/refs/%s", repo, name->revision));
    const char *path = ilap_format(arena, "%s/snapshots/%s/%s", repo,
                                   commit ? ilap_trim(arena, commit) : name->revision, name->path);
    return ilap_is_file(path) ? path : NULL;
}

static const char *find_client(ilap_arena *arena) {
    static const char *const programs[] = {"hf", "huggingface-cli"};
    ilap_strings prefixes = ilap_usual_prefixes(arena);
    for (size_t i = 0; i < ILAP_COUNT(programs); i++) {
        ILAP_EACH (prefix, &prefixes) {
            const char *path = ilap_program_in(arena, *prefix, programs[i]);
            if (path) return path;
        }
        const char *on_path = ilap_find_program(arena, programs[i]);
        if (on_path) return on_path;
    }
    return NULL;
}

static bool download(ilap_arena *arena, const char *text, const hub_name *name, ilap_error *error) {
    const char *offline = getenv("HF_HUB_OFFLINE"), *output;
    bool is_offline = false;
    if (offline && ilap_parse_bool(offline, &is_offline, error) && is_offline)
        return ILAP_FAIL(error, "%s is not in the cache at %s, and HF_HUB_OFFLINE is set", text,
                         cache_folder(arena));
    const char *client = find_client(arena);
    if (!client) {
        ilap_error_set(error, "%s is not in the cache, and Hugging Face's client is not installed",
                       text);
        return ILAP_HINT(error, "Run 'pip install huggingface_hub'.");
    }
    const char *arguments[] = {
        client,        "download",         ilap_format(arena, "%s/%s", name->owner, name->repo),
        name->path,    "--revision",       name->revision,
        "--cache-dir", cache_folder(arena)};
    ilap_command command = {.arguments = {arguments, ILAP_COUNT(arguments), 0},
                            .keep_stderr = true};
    if (ilap_process_run(arena, &command, &output, error)) return true;
    ilap_error_context(error, "cannot download %s", text);
    return ILAP_HINT(
        error, "Check the name and the network. A private or gated model needs 'hf auth login'.");
}

const char *ilap_hub_resolve(ilap_arena *arena, const char *text, ilap_error *error) {
    hub_name name;
    if (!parse(arena, text, &name, error)) return NULL;
    const char *path = find_cached(arena, &name);
    if (path || !download(arena, text, &name, error)) return path;
    path = find_cached(arena, &name);
    if (!path) ilap_error_set(error, "%s is not a file in that repository", text);
    return path;
}

const char *ilap_hub_sibling(ilap_arena *arena, const char *text, const char *resolved,
                             const char *relative_path) {
    hub_name name;
    ilap_error ignored;
    if (!parse(arena, text, &name, &ignored)) return text;
    const char *snapshot = ilap_strndup(arena, resolved, strlen(resolved) - strlen(name.path) - 1);
    return ilap_format(arena, "hf:%s/%s@%s/%.*s%s", name.owner, name.repo, ilap_path_name(snapshot),
                       (int)(ilap_path_name(name.path) - name.path), name.path, relative_path);
}
