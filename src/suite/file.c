#include "suite/file.h"

#include <string.h>

#include "core/base/text.h"
#include "core/base/words.h"
#include "plan/keys.h"
#include "plan/names.h"
#include "plan/variant_settings.h"
#include "suite/settings.h"

enum { MOST_JOBS = 1000, MOST_EXPANDED_MIB = 128 };

typedef struct {
    ilap_arena *arena;
    ilap_suite *suite;
    const ilap_assignments *overrides;
    ilap_error *error;
} reader;

/* The keys, beyond settings, that each kind of map may have. */
static const char *const top_keys[] = {"name",  "description", "defaults", "profile",
                                       "slurm", "jobs",        NULL};
static const char *const default_keys[] = {"profile", "slurm", NULL}, *const no_keys[] = {NULL};
static const char *const job_keys[] = {"name",    "description", "experiment", "variants", "matrix",
                                       "profile", "slurm",       "settings",   NULL};
static const char *const variant_keys[] = {"model", "profile", NULL};

static bool is_for_slurm(const ilap_setting *setting) {
    return setting == &ilap_partition_setting || setting == &ilap_constraint_setting ||
           setting == &ilap_gres_setting;
}

bool ilap_is_for_jobs(const ilap_setting *setting) {
    bool is_taken = false;
    ILAP_EACH (experiment, &ilap_experiments)
        is_taken |= ilap_experiment_takes(*experiment, setting);
    return is_for_slurm(setting) || (is_taken && setting->commands != ILAP_IN_ALL &&
                                     !(setting->traits & ILAP_NOT_IN_SUITES));
}

static const char *place(const reader *r, const ilap_tree *node) {
    return ilap_tree_place(r->arena, node);
}

/* Aliases, ranges and matrices multiply, so what they make together is bounded too. */
static bool check_growth(const reader *r, const char *where) {
    return r->arena->bytes <= (size_t)MOST_EXPANDED_MIB << 20 ||
           ILAP_FAIL(r->error, "%s: the suite expands to more than %d MiB, which is the limit",
                     where, MOST_EXPANDED_MIB);
}

static bool is_among(const char *key, const char *const *keys) {
    while (*keys && !ilap_equal(key, *keys)) keys++;
    return *keys;
}

static bool expect(const reader *r, const ilap_tree *node, bool holds, const char *what) {
    return holds || ILAP_FAIL(r->error, "%s: it should be %s", place(r, node), what);
}

static bool read_word(const reader *r, const ilap_tree *node, const char **word) {
    if (node) *word = ilap_trim(r->arena, node->kind == ILAP_TREE_TEXT ? node->text : "");
    return !node || expect(r, node, **word, "a name");
}

static void hint_near_miss(const reader *r, const char *key) {
    static const char *const meant[][2] = {{"model", "variants"},
                                           {"models", "variants"},
                                           {"command", "experiment"},
                                           {"gate", "fail_slower"}};
    for (size_t i = 0; i < ILAP_COUNT(meant); i++)
        if (ilap_equal(key, meant[i][0]))
            ilap_error_hint(r->error, "Did you mean '%s'?", meant[i][1]);
    if (is_among(key, job_keys)) ilap_error_hint(r->error, "It belongs in a job.");
}

static bool find_setting(const reader *r, const ilap_tree *entry, const char *const *others,
                         const ilap_setting **setting) {
    *setting = &ilap_device_profile_setting;
    if (ilap_equal(entry->key, "profile")) return true;
    if (!ilap_find_key(r->arena, entry, others, setting, r->error)) {
        hint_near_miss(r, entry->key);
        return false;
    }
    if (ilap_is_for_jobs(*setting)) return true;
    ilap_error_set(r->error, "%s: it is not a setting of a job", place(r, entry));
    return ILAP_HINT(r->error, ilap_command_takes("suite", ILAP_IN_SUITE, *setting)
                                   ? "Give it to 'inferlap suite' as a flag."
                                   : "Give it to 'inferlap report', with the job's result.");
}

/* A null takes back what an outer level set. */
static bool set(const reader *r, const ilap_tree *entry, const ilap_setting *setting,
                ilap_source source, bool is_optional, ilap_assignments *settings) {
    ilap_strings values = {0};
    ilap_assignments own = {0};
    if (!ilap_read_key(r->arena, entry, setting, &values, r->error)) return false;
    ILAP_EACH (value, &values)
        if (!ilap_assign(r->arena, &own, setting, source, place(r, entry), *value, r->error))
            return false;
    ILAP_EACH (given, &own) given->is_optional = is_optional;
    if (entry->kind == ILAP_TREE_NULL) ilap_unset(settings, setting, NULL);
    ILAP_EACH (given, &own) ilap_replace(r->arena, settings, given);
    return check_growth(r, place(r, entry));
}

static bool read_settings(const reader *r, const ilap_tree *map, const char *const *others,
                          ilap_source source, bool is_optional, ilap_assignments *settings) {
    ilap_strings seen = {0};
    if (!map || map->kind == ILAP_TREE_NULL) return true;
    if (!expect(r, map, map->kind == ILAP_TREE_MAP, "a map of settings")) return false;
    ILAP_EACH (entry, &map->children) {
        const ilap_setting *setting;
        /* A place for anchors. */
        if (others == top_keys && ilap_starts_with(entry->key, "x-")) continue;
        if (others == no_keys && ilap_equal(map->key, "slurm") &&
            !is_among(entry->key, (const char *const[]){"partition", "constraint", "gres", NULL})) {
            ilap_error_set(r->error, "%s: 'slurm' takes partition, constraint and gres",
                           place(r, entry));
            return ILAP_HINT(r->error, "Give sbatch the rest through its variables, such as "
                                       "SBATCH_TIMELIMIT and SBATCH_ACCOUNT.");
        }
        if (is_among(entry->key, others) &&
            (ilap_equal(entry->key, "slurm") || ilap_equal(entry->key, "settings"))) {
            if (!read_settings(r, entry, no_keys, source, is_optional, settings)) return false;
            continue;
        }
        if (is_among(entry->key, others) && !ilap_equal(entry->key, "profile")) continue;
        if (!find_setting(r, entry, others, &setting)) return false;
        if (ilap_contains(&seen, setting->name))
            return ILAP_FAIL(r->error, "%s: it is set above too, under another spelling",
                             place(r, entry));
        if (source == ILAP_FROM_VARIANT && !(setting->traits & ILAP_PER_VARIANT))
            return ILAP_FAIL(r->error, "%s: it is for the whole job, not for one variant",
                             place(r, entry));
        ILAP_PUSH(r->arena, &seen, setting->name);
        if (!set(r, entry, setting, source, is_optional, settings)) return false;
    }
    return true;
}

static bool read_variant(const reader *r, const ilap_tree *node, ilap_suite_job *job) {
    ilap_suite_variant variant = {0};
    const char *where = place(r, node);
    if (node->kind == ILAP_TREE_TEXT) {
        variant.text = ilap_trim(r->arena, node->text);
        if (!ilap_read_variant(r->arena, variant.text, &variant.argument, r->error))
            return ILAP_CONTEXT(r->error, "%s", where);
        ILAP_EACH (own, &variant.argument.own)
            own->origin = ilap_format(r->arena, "%s: %s", where, own->origin);
    } else {
        const char *model = "";
        ilap_strings words = {0};
        if (!expect(r, node,
                    node->kind == ILAP_TREE_MAP && (!node->key || ilap_tree_child(node, "model")),
                    "a list of models with their flags, or of maps with a 'model'") ||
            !read_word(r, ilap_tree_child(node, "model"), &model) ||
            !read_settings(r, node, variant_keys, ILAP_FROM_VARIANT, false, &variant.argument.own))
            return false;
        variant.argument.model = ilap_expand_value(r->arena, model, r->error);
        if (!variant.argument.model) return ILAP_CONTEXT(r->error, "%s", where);
        if (!*model && !job->experiment->has_own_operands)
            return ILAP_FAIL(r->error, "%s: this variant has no 'model'", where);
        ILAP_PUSH(r->arena, &words, variant.argument.model);
        ILAP_EACH (own, &variant.argument.own) ilap_add_flag_words(r->arena, own, &words);
        variant.text =
            words.count > 1 ? ilap_quote_words(r->arena, &words) : variant.argument.model;
    }
    variant.argument.place = where;
    ILAP_PUSH(r->arena, &job->variants, variant);
    if (job->variants.count > ILAP_MAX_VARIANTS)
        return ILAP_FAIL(r->error, "%s: that makes more than %d variants, which is the limit",
                         where, ILAP_MAX_VARIANTS);
    return check_growth(r, where);
}

static ilap_suite_job copy_job(ilap_arena *arena, const ilap_suite_job *job) {
    ilap_suite_job copy = *job;
    copy.settings = (ilap_assignments){0};
    ILAP_EACH (given, &job->settings) ILAP_PUSH(arena, &copy.settings, *given);
    return copy;
}

static bool add_job(const reader *r, const ilap_suite_job *from) {
    ilap_suite_job job = copy_job(r->arena, from);
    /* As its result will hold it, or that result would not be found again. */
    job.name = ilap_valid_utf8(r->arena, job.name);
    size_t kept = 0;
    ILAP_EACH (given, r->overrides) ilap_replace(r->arena, &job.settings, given);
    ILAP_EACH (given, &job.settings) {
        bool is_taken =
            is_for_slurm(given->setting) || ilap_experiment_takes(job.experiment, given->setting);
        if (!is_taken && !given->is_optional)
            return ILAP_FAIL(r->error, "%s: it does not apply to '%s'", given->origin,
                             job.experiment->kind.name);
        if (is_taken) job.settings.items[kept++] = *given;
    }
    job.settings.count = kept;
    ILAP_EACH (other, &r->suite->jobs)
        if (ilap_equal(other->name, job.name))
            return ILAP_FAIL(r->error, "%s: there is a job named '%s' at %s too", job.place,
                             job.name, other->place);
    if (r->suite->jobs.count == MOST_JOBS)
        return ILAP_FAIL(r->error, "%s: that makes more than %d jobs, which is the limit",
                         job.place, MOST_JOBS);
    ILAP_PUSH(r->arena, &r->suite->jobs, job);
    return check_growth(r, job.place);
}

typedef struct {
    const ilap_setting *setting;
    const ilap_tree *entry, *values; /* they differ for one key of a keyed setting */
} axis;

/* A job must not be named for a value that something else outranks. */
static bool check_axis(const reader *r, const ilap_suite_job *job, const axis *a) {
    const char *key = a->entry == a->values ? NULL : a->values->key;
    bool all_have_own = job->variants.count > 0;
    ILAP_EACH (variant, &job->variants)
        all_have_own &= ilap_lookup_key(&variant->argument.own, a->setting, key) != NULL;
    if (ilap_lookup_key(r->overrides, a->setting, key))
        return ILAP_FAIL(r->error, "%s: %s would override this matrix; pick its jobs with --only",
                         place(r, a->values), ilap_flag_of(r->arena, a->setting));
    return !all_have_own || ILAP_FAIL(r->error, "%s: every variant has a value of its own for it",
                                      place(r, a->values));
}

/* One job for each combination; the last axis changes fastest. */
static bool expand(const reader *r, const ilap_suite_job *job, const axis *axes, size_t count) {
    if (!count) return add_job(r, job);
    const ilap_tree *values = axes->values;
    bool is_list = values->kind == ILAP_TREE_LIST;
    if (!check_axis(r, job, axes)) return false;
    if (!expect(r, values, !is_list || values->children.count, "a list with something in it"))
        return false;
    for (size_t i = 0; i < (is_list ? values->children.count : 1); i++) {
        ilap_tree value = is_list ? values->children.items[i] : *values, entry = *axes->entry;
        if (!expect(r, values, value.kind == ILAP_TREE_TEXT, "a list of plain values"))
            return false;
        value.key = values->key;
        if (axes->entry == values)
            entry = value;
        else
            entry.children.items = &value, entry.children.count = 1;
        ilap_suite_job one = copy_job(r->arena, job);
        const char *label =
            axes->entry == values ? ilap_label_of_setting(r->arena, axes->setting) : values->key;
        one.name =
            ilap_format(r->arena, "%s %s=%s", job->name, label, ilap_trim(r->arena, value.text));
        if (!set(r, &entry, axes->setting, ILAP_FROM_FLAG, false, &one.settings) ||
            !expand(r, &one, axes + 1, count - 1))
            return false;
    }
    return true;
}

static bool read_matrix(const reader *r, const ilap_tree *matrix, const ilap_suite_job *job) {
    ILAP_LIST(axis) axes = {0};
    if (!matrix || matrix->kind == ILAP_TREE_NULL) return add_job(r, job);
    if (!expect(r, matrix, matrix->kind == ILAP_TREE_MAP, "a map from settings to lists of values"))
        return false;
    ILAP_EACH (entry, &matrix->children) {
        const ilap_setting *setting;
        if (ilap_equal(entry->key, "model")) continue;
        if (!find_setting(r, entry, default_keys, &setting)) return false;
        if (entry->kind != ILAP_TREE_MAP)
            ILAP_PUSH(r->arena, &axes, {setting, entry, entry});
        else
            ILAP_EACH (keyed, &entry->children) ILAP_PUSH(r->arena, &axes, {setting, entry, keyed});
    }
    return expect(r, matrix, axes.count <= 32, "at most 32 settings") &&
           expand(r, job, axes.items, axes.count);
}

/* The matrix's models each make a job, as its last variant. */
static bool read_models(const reader *r, const ilap_tree *matrix, const ilap_suite_job *job) {
    const ilap_tree *models = matrix ? ilap_tree_child(matrix, "model") : NULL;
    if (!models && !job->variants.count && !job->experiment->has_own_operands)
        return ILAP_FAIL(r->error, "%s: the job '%s' has no 'variants'", job->place, job->name);
    if (!models) return read_matrix(r, matrix, job);
    if (!expect(r, models, models->kind == ILAP_TREE_LIST && models->children.count,
                "a list with something in it"))
        return false;
    ILAP_EACH (model, &models->children) {
        ilap_suite_job one = *job;
        one.variants.items = NULL;
        one.variants.count = one.variants.capacity = 0;
        ILAP_EACH (variant, &job->variants) ILAP_PUSH(r->arena, &one.variants, *variant);
        if (!read_variant(r, model, &one)) return false;
        one.name =
            ilap_format(r->arena, "%s %s", job->name, one.variants.items[job->variants.count].text);
        if (!read_matrix(r, matrix, &one)) return false;
    }
    return true;
}

static bool read_job(const reader *r, const ilap_tree *node, const ilap_assignments *defaults) {
    ilap_suite_job job =
        copy_job(r->arena, &(ilap_suite_job){.name = node->key, .settings = *defaults});
    const ilap_tree *variants = ilap_tree_child(node, "variants"),
                    *named = ilap_tree_child(node, "experiment");
    const char *experiment = ilap_experiments.items[0]->kind.name;
    job.place = ilap_format(r->arena, "%s:%zu", node->path, node->line);
    if (!expect(r, node, node->kind == ILAP_TREE_MAP, "a map, with 'variants' and any settings") ||
        !read_word(r, ilap_tree_child(node, "name"), &job.name) ||
        !read_word(r, named, &experiment) ||
        !read_settings(r, node, job_keys, ILAP_FROM_FLAG, false, &job.settings))
        return false;
    if (!job.name || !*job.name)
        return ILAP_FAIL(r->error, "%s: this job has no 'name'", job.place);
    job.family = job.name;
    job.experiment = ilap_find_experiment(r->arena, ilap_lowercase(r->arena, experiment), r->error);
    if (!job.experiment) return ILAP_CONTEXT(r->error, "%s", place(r, named ? named : node));
    if (variants && variants->kind == ILAP_TREE_LIST) {
        ILAP_EACH (variant, &variants->children)
            if (!read_variant(r, variant, &job)) return false;
    } else if (variants && !read_variant(r, variants, &job)) {
        return false;
    }
    return read_models(r, ilap_tree_child(node, "matrix"), &job);
}

bool ilap_read_suite(ilap_arena *arena, const char *path, const ilap_assignments *overrides,
                     ilap_suite *suite, ilap_error *error) {
    reader r = {arena, suite, overrides, error};
    ilap_assignments defaults = {0};
    ilap_tree root;
    const char *dot = strrchr(path, '.');
    *suite = (ilap_suite){
        .name = dot && dot != path ? ilap_strndup(arena, path, (size_t)(dot - path)) : path};
    if (!ilap_read_tree(arena, path, "a suite", &root, error) ||
        !expect(&r, &root, root.kind == ILAP_TREE_MAP, "a map with 'jobs'") ||
        !read_word(&r, ilap_tree_child(&root, "name"), &suite->name) ||
        !read_settings(&r, &root, top_keys, ILAP_FROM_FLAG, true, &defaults) ||
        !read_settings(&r, ilap_tree_child(&root, "defaults"), default_keys, ILAP_FROM_FLAG, true,
                       &defaults))
        return false;
    suite->defaults = defaults;
    const ilap_tree *jobs = ilap_tree_child(&root, "jobs");
    if (!jobs) return ILAP_FAIL(error, "%s has no 'jobs'", path);
    if (!expect(&r, jobs, jobs->children.count, "a list of jobs, or a map from names to jobs"))
        return false;
    ILAP_EACH (job, &jobs->children)
        if (!read_job(&r, job, &defaults)) return false;
    return true;
}
