#include "measuring/runner/capture.h"

#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/base/words.h"
#include "core/platform/save.h"
#include "core/platform/signals.h"
#include "measuring/runner/lifecycle.h"
#include "measuring/runner/start.h"
#include "plan/command_settings.h"

static bool read_launcher(ilap_arena *arena, const ilap_assignments *settings, ilap_strings *words,
                          ilap_error *error) {
    const char *text = ilap_text_of(settings, &ilap_launcher_setting);
    if (!text) return true;
    if (!ilap_split_words(arena, text, words, error)) return ILAP_CONTEXT(error, "--launcher");
    const char *name = words->count ? words->items[0] : "", *path = ilap_find_program(arena, name);
    if (!words->count || !path)
        return ILAP_FAIL(error, "--launcher: there is no program '%s'", name);
    /* It starts in another folder; and its own name is kept, which a link's target may go by. */
    words->items[0] = ilap_path_join(arena, ilap_path_resolve(arena, ilap_path_folder(arena, path)),
                                     ilap_path_name(path));
    return true;
}

bool ilap_check_capture(ilap_arena *arena, const ilap_assignments *settings, ilap_error *error) {
    const char *folder = ilap_text_of(settings, &ilap_capture_setting);
    ILAP_EACH (given, settings)
        if (!folder && given->source == ILAP_FROM_FLAG &&
            (given->setting == &ilap_launcher_setting ||
             given->setting == &ilap_capture_count_setting))
            return ILAP_FAIL(error, "%s needs --capture DIR", given->origin);
    if (!folder) return true;
    if (!read_launcher(arena, settings, &(ilap_strings){0}, error)) return false;
    if (!ilap_make_folders(arena, folder, 0777))
        return ILAP_FAIL(error, "--capture: cannot make the folder %s: %s", folder,
                         strerror(errno));
    return ilap_check_writable(ilap_path_join(arena, folder, "timeline.json"), error) ||
           ILAP_CONTEXT(error, "--capture");
}

/* Named after the variant, and always new, so that no earlier capture is written over. */
static const char *make_own_folder(ilap_arena *arena, const char *parent, const char *variant,
                                   ilap_error *error) {
    char *name = ilap_strndup(arena, variant, strnlen(variant, 100));
    for (char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("_=+", *at)) *at = '-';
    for (size_t copy = 1;; copy++) {
        const char *folder =
            ilap_path_join(arena, ilap_path_resolve(arena, parent),
                           copy > 1 ? ilap_format(arena, "%s.%zu", name, copy) : name);
        if (mkdir(folder, 0777) == 0) return folder;
        if (errno == EEXIST) continue;
        ilap_error_set(error, "cannot make %s: %s", folder, strerror(errno));
        return NULL;
    }
}

static void add_launcher_files(ilap_arena *arena, const char *folder, ilap_captures *captures) {
    const char *output = ilap_path_join(arena, folder, ILAP_LAUNCHER_OUTPUT);
    struct stat status;
    if (stat(output, &status) == 0 && status.st_size == 0) unlink(output);
    ilap_strings names = ilap_list_folder(arena, folder);
    ILAP_EACH (name, &names) {
        const char *path = ilap_path_join(arena, folder, *name);
        bool is_known = false;
        ILAP_EACH (known, captures) is_known |= ilap_equal(known->path, path);
        if (!is_known) ILAP_PUSH(arena, captures, {"launcher", path});
    }
}

/* The worker has a record of its own, so that nothing of it passes for a measurement. */
static void capture(ilap_runner *runner, const ilap_contender *timed, const char *parent) {
    ilap_arena *arena = runner->arena;
    const ilap_assignments *settings = &runner->plan->settings;
    ilap_launch_options options = ilap_usual_options(timed);
    ilap_variant_record own = {0}, *record = timed->record;
    ilap_contender contender = *timed;
    ilap_error error;
    ILAP_EACH (fact, &record->facts)
        if (fact->kind == ILAP_FACT_EFFECTIVE) ILAP_PUSH(arena, &own.facts, *fact);
    contender.record = &own;
    options.mode = ILAP_MODE_CAPTURE;
    contender.workloads.count = ILAP_MIN(contender.workloads.count, 1);
    options.capture_folder = make_own_folder(arena, parent, timed->feed->variant->name, &error);
    if (!options.capture_folder || !read_launcher(arena, settings, &options.launcher, &error)) {
        record->capture_error = ilap_strdup(arena, error.message);
        return;
    }
    ilap_budget brief = {
        .variants = 1, .limit_ns = 1, .fixed_warmup = timed->call_ns < ILAP_SLOW_CALL_NS ? 2 : 0};
    if (ilap_begin_launch(&contender, &options, &brief))
        ilap_capture_in_worker(&contender,
                               (size_t)ilap_number_of(settings, &ilap_capture_count_setting, 1),
                               &record->captures);
    ilap_end_launch(&contender);
    if (options.launcher.count)
        add_launcher_files(arena, options.capture_folder, &record->captures);
    record->capture_error =
        own.error ? own.error : ilap_find_fact(&own.facts, ILAP_FACT_WARNING, "unclean_exit");
    if (!record->capture_error && !record->captures.count && !options.launcher.count &&
        !ilap_interrupted())
        record->capture_error = "its adapter writes no timeline, and no --launcher was given";
    if (record->capture_error) record->log = ilap_log_lines(arena, &contender.instance.worker.log);
}

void ilap_capture_variants(ilap_runner *runner) {
    const char *folder = ilap_text_of(&runner->plan->settings, &ilap_capture_setting);
    ILAP_EACH (contender, &runner->contenders) {
        if (!folder || contender->twin_of || contender->record->error || ilap_interrupted())
            continue;
        ilap_runner_announce(runner, "capturing", contender);
        capture(runner, contender, folder);
    }
}
