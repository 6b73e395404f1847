#include "suite/prepare.h"

#include "base/text.h"
#include "base/words.h"
#include "model/hash.h"
#include "plan/check.h"
#include "plan/layers.h"

#include <stdlib.h>
#include <string.h>

static bool is_named(const ilap_job *job, const ilap_assignment *given) {
    bool has_names =
        given->id != ILAP_SET_DIM && given->id != ILAP_SET_SHAPE && given->id != ILAP_SET_INPUT;
    for (size_t i = 0; i < job->plan.variants.count; i++)
        has_names |=
            (given->id == ILAP_SET_DIM ? job->feeds[i].dims.count : job->feeds[i].inputs.count) > 0;
    return has_names;
}

/* A default that has no bearing on the job is no part of it. */
static bool bears(const ilap_job *job, const ilap_assignment *given) {
    ilap_error ignored;
    return !given->is_optional ||
           (ilap_is_used(&job->plan, given, &ignored) && is_named(job, given));
}

static const char *phrase_command(ilap_arena *arena, const ilap_suite_job *from,
                                  const ilap_job *job) {
    ilap_strings words = {0};
    ILAP_PUSH(arena, &words, "inferlap");
    ILAP_PUSH(arena, &words, from->experiment->name);
    ILAP_EACH (variant, &from->variants) ILAP_PUSH(arena, &words, variant->text);
    ILAP_EACH (given, &from->settings)
        if (ilap_command_takes(from->experiment->bit, given->id) && bears(job, given))
            ilap_add_flag_words(arena, given, &words);
    return ilap_quote_words(arena, &words);
}

bool ilap_prepare_suite_job(ilap_arena *arena, const ilap_suite_job *from, const char *scratch,
                            ilap_job *job, ilap_error *error) {
    ilap_arguments arguments = {0};
    *job = (ilap_job){.scratch = scratch};
    ILAP_EACH (variant, &from->variants) {
        if (from->experiment != &ilap_dispatch &&
            !ilap_open_model(arena, variant->argument.model, error))
            return ILAP_CONTEXT(error, "%s", variant->place);
        ILAP_PUSH(arena, &arguments.variants, variant->argument);
    }
    if (ilap_layer_settings(arena, &from->settings, NULL, &arguments.settings, error) &&
        ilap_prepare_job(arena, from->experiment, &arguments, job, error)) {
        job->command = phrase_command(arena, from, job);
        return true;
    }
    bool has_line = strncmp(error->message, from->place,
                            (size_t)(strrchr(from->place, ':') - from->place + 1)) == 0;
    return has_line ? false : ILAP_CONTEXT(error, "%s: %s", from->place, from->name);
}

typedef struct {
    ilap_arena *arena;
    ilap_strings lines;
} facts;

static void add(facts *f, const char *line) {
    if (line) ilap_push_unique(f->arena, &f->lines, line);
}

static void add_file(facts *f, const char *path) {
    ilap_error ignored;
    if (ilap_is_file(path)) add(f, ilap_hash_file(f->arena, path, &ignored));
}

/* `owner` keeps one variant's settings apart from another's. */
static void add_setting(facts *f, const char *owner, const ilap_assignment *given) {
    ilap_strings words = {0};
    if (given->source == ILAP_FROM_DEFAULT || !ilap_is_for_jobs(given->id)) return;
    /* A profile counts by the values that it gives, and not by its comments. */
    if (given->id == ILAP_SET_DEVICE_PROFILE) return;
    ilap_add_flag_words(f->arena, given, &words);
    add(f, ilap_format(f->arena, "%s %s", owner, ilap_join(f->arena, &words, " ")));
    if (ilap_setting_table[given->id].traits & (ILAP_IS_PATH | ILAP_MAY_BE_PATH))
        add_file(f, given->text);
    ilap_strings inside = given->id == ILAP_SET_INPUTS || given->id == ILAP_SET_EXPECT
                              ? ilap_glob(f->arena, given->text, "*")
                              : (ilap_strings){0};
    ILAP_EACH (path, &inside) add_file(f, *path);
}

/* A Python target's runtime is its packages, whose folders have their versions in their names. */
static void add_packages(facts *f, const char *interpreter) {
    ilap_strings packages = ilap_glob(f->arena, ilap_path_folder(f->arena, interpreter),
                                      "../lib/python3*/*-packages/*.dist-info");
    ILAP_EACH (package, &packages) *package = ilap_path_name(*package);
    add(f, ilap_join(f->arena, &packages, " "));
}

static int alphabetically(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *ilap_fingerprint(ilap_arena *arena, const ilap_suite_job *from, const ilap_job *job) {
    facts f = {arena};
    add(&f, from->experiment->name);
    ILAP_EACH (variant, &from->variants) {
        const char *owner =
            ilap_format(arena, "%td %s", variant - from->variants.items, variant->argument.model);
        add(&f, owner);
        ILAP_EACH (own, &variant->argument.own) add_setting(&f, owner, own);
    }
    ILAP_EACH (given, &job->plan.settings)
        if (bears(job, given) && (given->source == ILAP_FROM_FLAG ||
                                  !(ilap_setting_table[given->id].traits & ILAP_PER_VARIANT)))
            add_setting(&f, "all", given);
    ILAP_EACH (variant, &job->plan.variants) {
        /* Which devices dispatch finds depends on the machine that asks. */
        const char *owner = variant->model->file.path ? variant->name : "dispatch";
        const ilap_backend *backend = &variant->backend;
        ILAP_EACH (given, &variant->settings)
            if (given->source == ILAP_FROM_PROFILE || given->source == ILAP_FROM_ENVIRONMENT)
                add_setting(&f, owner, given);
        add(&f,
            ilap_format(arena, "%s %s %s", owner,
                        variant->model->file.sha256 ? variant->model->file.sha256 : "",
                        backend->build_sha256 ? backend->build_sha256 : backend->library.sha256));
        ILAP_EACH (file, &variant->model->data_files) add(&f, file->sha256);
        if (backend->is_python) add_packages(&f, backend->library.path);
    }
    if (f.lines.items)
        qsort((void *)f.lines.items, f.lines.count, sizeof *f.lines.items, alphabetically);
    return ilap_hash_text(arena, ilap_join(arena, &f.lines, "\n"));
}
