#include "suite/prepare.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/base/words.h"
#include "discovery/hash.h"
#include "measuring/job/job.h"
#include "plan/check.h"
#include "plan/layers.h"
#include "plan/secrets.h"
#include "plan/variant_settings.h"
#include "requests/traffic.h"

static bool is_named(const ilap_job *job, const ilap_assignment *given) {
    if (given->setting != &ilap_dim_setting && given->setting != &ilap_shape_setting &&
        given->setting != &ilap_input_setting)
        return true;
    for (const ilap_feed *feed = job->feeds; feed < job->feeds + job->plan.variants.count; feed++) {
        ILAP_EACH (dim, &feed->dims)
            if (given->setting == &ilap_dim_setting && ilap_equal(dim->name, given->key))
                return true;
        ILAP_EACH (input, &feed->inputs)
            if (given->setting != &ilap_dim_setting && ilap_equal(input->port->name, given->key))
                return true;
    }
    return false;
}

/* A default that has no bearing on the job is no part of it. */
static bool bears(const ilap_job *job, const ilap_assignment *given) {
    ilap_error ignored;
    bool is_kept = ilap_lookup_key(&job->plan.settings, given->setting, given->key) != NULL;
    return !given->is_optional ||
           (is_kept && ilap_is_used(&job->plan, given, &ignored) && is_named(job, given));
}

static const char *phrase_command(ilap_arena *arena, const ilap_suite_job *from,
                                  const ilap_job *job) {
    ilap_strings words = {0};
    ILAP_PUSH(arena, &words, "inferlap");
    ILAP_PUSH(arena, &words, from->experiment->kind.name);
    ILAP_EACH (variant, &from->variants) ILAP_PUSH(arena, &words, variant->text);
    ILAP_EACH (given, &from->settings) {
        if (!ilap_experiment_takes(from->experiment, given->setting) || !bears(job, given))
            continue;
        /* A job may have gone without some of the limits on one measure. */
        const ilap_assignment *kept =
            given->setting == &ilap_limit_setting
                ? ilap_lookup_key(&job->plan.settings, given->setting, given->key)
                : given;
        ilap_add_flag_words(arena, kept ? kept : given, &words);
    }
    return ilap_show_command(arena, &words);
}

const char *ilap_name_default(ilap_arena *arena, const ilap_assignment *given) {
    return given->key ? ilap_format(arena, "%s %s", given->origin, given->key) : given->origin;
}

void ilap_note_defaults_used(ilap_arena *arena, const ilap_suite_job *from, const ilap_job *job,
                             ilap_defaults_used *used) {
    ILAP_EACH (given, &from->settings) {
        ilap_arena scratch = {0};
        const char *name = ilap_name_default(&scratch, given);
        if (is_named(job, given) && !ilap_contains(&used->named, name))
            ILAP_PUSH(arena, &used->named, ilap_strdup(arena, name));
        if (bears(job, given) && !ilap_contains(&used->bearing, name))
            ILAP_PUSH(arena, &used->bearing, ilap_strdup(arena, name));
        ilap_arena_free(&scratch);
    }
}

bool ilap_prepare_suite_job(ilap_arena *arena, const ilap_suite_job *from, const char *scratch,
                            ilap_job *job, ilap_error *error) {
    ilap_arguments arguments = {0};
    *job = (ilap_job){.experiment = from->experiment, .scratch = scratch};
    ILAP_EACH (variant, &from->variants) ILAP_PUSH(arena, &arguments.variants, variant->argument);
    if (ilap_layer_settings(arena, &from->settings, NULL, &arguments.settings, error) &&
        ilap_prepare_job(arena, &arguments, job, error)) {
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

/* A folder counts by the files directly in it. */
static void add_content(facts *f, const char *owner, const char *path, bool may_be_folder) {
    ilap_error ignored;
    ilap_strings inside = may_be_folder ? ilap_glob(f->arena, path, "*") : (ilap_strings){0};
    const char *hash = ilap_is_file(path) ? ilap_hash_file(f->arena, path, &ignored) : NULL;
    if (hash) add(f, ilap_format(f->arena, "%s %s", owner, hash));
    ILAP_EACH (file, &inside)
        add_content(f, ilap_format(f->arena, "%s %s", owner, ilap_path_name(*file)), *file, false);
}

/* `owner` keeps one variant's settings apart from another's. */
static void add_setting(facts *f, const char *owner, const ilap_assignment *given) {
    ilap_strings words = {0};
    if (given->source == ILAP_FROM_DEFAULT || !ilap_is_for_jobs(given->setting)) return;
    /* A profile counts by the values that it gives, and not by its comments. */
    if (given->setting == &ilap_device_profile_setting && !given->is_swept) return;
    ilap_add_flag_words(f->arena, given, &words);
    const char *line = ilap_format(f->arena, "%s %s", owner, ilap_join(f->arena, &words, " "));
    add(f, line);
    if (given->setting->traits & (ILAP_IS_PATH | ILAP_MAY_BE_PATH))
        ILAP_EACH (path, &given->sweep)
            add_content(f, line, *path,
                        given->setting == &ilap_inputs_setting ||
                            given->setting == &ilap_expect_setting);
}

static int alphabetically(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

const char *ilap_fingerprint(ilap_arena *arena, const ilap_suite_job *from, const ilap_job *job) {
    facts f = {arena};
    add(&f, from->experiment->kind.name);
    ILAP_EACH (variant, &from->variants) {
        const char *owner =
            ilap_format(arena, "%td %s", variant - from->variants.items, variant->argument.model);
        add(&f, owner);
        ILAP_EACH (own, &variant->argument.own) add_setting(&f, owner, own);
    }
    ILAP_EACH (given, &job->plan.settings)
        if (bears(job, given) &&
            (given->source == ILAP_FROM_FLAG || !(given->setting->traits & ILAP_PER_VARIANT)))
            add_setting(&f, "all", given);
    ILAP_EACH (variant, &job->plan.variants) {
        /* A variant with no file is a device, and which are found depends on the machine. */
        const char *owner = variant->model->file.path ? variant->name : from->experiment->kind.name;
        const ilap_backend *backend = &variant->backend;
        ILAP_EACH (given, &variant->settings)
            if (given->source == ILAP_FROM_PROFILE || given->source == ILAP_FROM_ENVIRONMENT)
                add_setting(&f, owner, given);
        add(&f,
            ilap_format(arena, "%s %s %s", owner,
                        variant->model->file.sha256 ? variant->model->file.sha256 : "",
                        backend->build_sha256 ? backend->build_sha256 : backend->library.sha256));
        ILAP_EACH (file, &variant->model->data_files) add(&f, file->sha256);
        const ilap_traffic *traffic = job->feeds[ILAP_INDEX(variant, &job->plan.variants)].traffic;
        if (traffic) add(&f, ilap_format(arena, "%s %s", owner, traffic->sha256));
        if (traffic && traffic->tokenizer)
            add(&f, ilap_hash_file_afresh(arena, traffic->tokenizer, &(ilap_error){0}));
        if (backend->engine->describe_environment)
            add(&f, backend->engine->describe_environment(arena, backend));
    }
    if (f.lines.items)
        qsort((void *)f.lines.items, f.lines.count, sizeof *f.lines.items, alphabetically);
    return ilap_hash_text(arena, ilap_join(arena, &f.lines, "\n"));
}
