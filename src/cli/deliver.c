#include "cli/deliver.h"

#include <unistd.h>

#include "core/base/text.h"
#include "core/platform/save.h"
#include "core/platform/signals.h"
#include "core/platform/terminal.h"
#include "formats/identify.h"
#include "plan/command_settings.h"
#include "plan/unused.h"
#include "render/html/html.h"
#include "render/text/bmf.h"
#include "render/text/csv.h"
#include "render/text/markdown.h"
#include "render/text/problems.h"
#include "render/text/profile.h"
#include "render/text/trace.h"
#include "render/text/view.h"
#include "result/fields.h"
#include "result/write.h"

typedef struct {
    const ilap_setting *setting;
    const char *suffix;
    void (*write)(ilap_buffer *out, const ilap_result *result);
} format;

/* The result itself comes first, since every other can be made from it. */
static const format formats[] = {{&ilap_json_setting, ".json", ilap_report_json},
                                 {&ilap_html_setting, ".html", ilap_report_html},
                                 {&ilap_markdown_setting, ".md", ilap_report_markdown},
                                 {&ilap_csv_setting, ".csv", ilap_report_csv},
                                 {&ilap_bmf_setting, ".bmf.json", ilap_report_bmf},
                                 {&ilap_trace_setting, ".trace.json", ilap_report_trace},
                                 {&ilap_save_profile_setting, ".yaml", ilap_report_profile}};

/* `inferlap --json a.onnx b.onnx` is an easy slip, and must not cost the user a model. */
static bool holds_a_model(const char *path) {
    ilap_bytes file;

    ilap_error ignored;
    if (!ilap_is_file(path) || !ilap_map_file(path, &file, &ignored)) return false;
    bool is_binary = false;
    for (size_t i = 0; i < ILAP_MIN(file.size, 4096); i++) is_binary |= !file.data[i];
    bool is_utf16 = file.size >= 2 && file.data[0] >= 0xFE && file.data[1] >= 0xFE;
    bool holds = (is_binary && !is_utf16) || ilap_identify(path, file, &ignored);
    ilap_unmap_file(&file);
    return holds;
}

static const char *canonical(ilap_arena *arena, const char *path) {
    if (ilap_equal(path, "-") || ilap_is_file(path))
        return ilap_equal(path, "-") ? path : ilap_path_resolve(arena, path);
    return ilap_path_join(arena, ilap_path_resolve(arena, ilap_path_folder(arena, path)),
                          ilap_path_name(path));
}

static bool check_path(const char *flag, const char *path, ilap_error *error) {
    if (ilap_equal(path, "-")) return true;
    bool is_model = holds_a_model(path);
    ILAP_EACH (kind, &ilap_file_formats)
        is_model |= (*kind)->suffix && ilap_ends_with(path, (*kind)->suffix);
    if (is_model) {
        ilap_error_set(error, "%s %s would write over a model or other binary file", flag, path);
        return ILAP_HINT(error, "%s takes a path of its own, or - for stdout.", flag);
    }
    return ilap_check_writable(path, error) || ILAP_CONTEXT(error, "%s", flag);
}

bool ilap_check_not_read(ilap_arena *arena, const ilap_assignments *settings,
                         const ilap_strings *files_read, ilap_error *error) {
    for (const format *f = formats; f < formats + ILAP_COUNT(formats); f++) {
        const char *path = ilap_text_of(settings, f->setting);
        if (!path || ilap_equal(path, "-") || !ilap_is_file(path)) continue;
        ILAP_EACH (file, files_read)
            if (ilap_same_file(*file, path))
                return ILAP_FAIL(error, "%s %s would write over a file that this command reads",
                                 ilap_flag_of(arena, f->setting), path);
    }
    return true;
}

/* Those that the command line shows. An operand may be stdin, or a suite's folder. */
static ilap_strings list_files_read(ilap_arena *arena, const ilap_arguments *arguments) {
    ilap_strings paths = {0};
    ilap_list_named_files(arena, &arguments->settings, &paths);
    ILAP_EACH (variant, &arguments->variants) {
        const char *operand = variant->model;
        ilap_strings jobs = ilap_glob(arena, operand, "jobs/*.json");
        ilap_list_named_files(arena, &variant->own, &paths);
        ILAP_PUSH(arena, &paths, ilap_equal(operand, "-") ? "/dev/stdin" : operand);
        ILAP_PUSH(arena, &paths, ilap_path_join(arena, operand, "suite.json"));
        ILAP_EACH (job, &jobs) ILAP_PUSH(arena, &paths, *job);
    }
    return paths;
}

bool ilap_check_destinations(ilap_arena *arena, const ilap_arguments *arguments,
                             ilap_error *error) {
    for (const format *f = formats; f < formats + ILAP_COUNT(formats); f++) {
        const char *path = ilap_text_of(&arguments->settings, f->setting),
                   *flag = ilap_flag_of(arena, f->setting);
        if (path && !check_path(flag, path, error)) return false;
        for (const format *earlier = formats; path && earlier < f && !ilap_equal(path, "/dev/null");
             earlier++) {
            const char *other = ilap_text_of(&arguments->settings, earlier->setting);
            if (other && ilap_equal(canonical(arena, other), canonical(arena, path)))
                return ILAP_FAIL(error, "%s and %s both write to %s",
                                 ilap_flag_of(arena, earlier->setting), flag,
                                 ilap_equal(path, "-") ? "stdout" : path);
        }
    }
    ilap_strings files_read = list_files_read(arena, arguments);
    return ilap_check_not_read(arena, &arguments->settings, &files_read, error);
}

/* A saved result does not gain the warnings of the command that shows it. */
static void say_replaced(ilap_page *page, const ilap_assignments *settings,
                         const ilap_result *result) {
    ilap_strings sentences = {0};
    ilap_list_replaced(page->text.arena, settings, &sentences);
    ILAP_EACH (sentence, &sentences) {
        bool is_said = false;
        ILAP_EACH (warning, &result->warnings) is_said |= ilap_equal(warning->message, *sentence);
        if (!is_said) ilap_say_warning(page, *sentence);
    }
}

/* NULL if it is to be written. A file that is there is worth more than what Ctrl-C left, if that is
 * nothing, or settings that were not confirmed. */
static const char *why_not_write(ilap_arena *arena, const format *f, const char *path,
                                 const ilap_result *result) {
    bool is_there = !ilap_equal(path, "-") && ilap_is_file(path),
         is_profile = f->setting == &ilap_save_profile_setting;
    if (is_profile && !result->tune.profile.count)
        return ilap_format(arena, "no settings were chosen, so %s is not written.", path);
    if (is_profile && is_there && !result->tune.best)
        return ilap_format(arena, "the leader was not confirmed, so %s is left as it was.", path);
    if (is_there && ilap_interrupted() && !ilap_has_findings(result))
        return ilap_format(arena, "nothing was measured, so %s is left as it was.", path);
    return NULL;
}

static bool save(const char *path, const char *suffix, const ilap_buffer *text, ilap_error *error) {
    if (!ilap_equal(path, "-"))
        return ilap_save_or_rescue(path, suffix, text->data, text->size, error);
    return ilap_print(STDOUT_FILENO, text, error) ||
           ilap_rescue(suffix, text->data, text->size, error);
}

bool ilap_deliver(ilap_arena *arena, const ilap_assignments *settings, ilap_result *result) {
    ilap_tidy_result(result);
    ilap_page table = ilap_page_for(arena, STDOUT_FILENO, settings),
              problems = ilap_page_for(arena, STDERR_FILENO, settings);
    ilap_report_problems(&problems, result);
    say_replaced(&problems, settings, result);
    bool wants_table = true, is_delivered = true;
    ilap_error error;
    for (const format *f = formats; f < formats + ILAP_COUNT(formats); f++) {
        const char *path = ilap_text_of(settings, f->setting);
        const char *obstacle = path ? why_not_write(arena, f, path, result) : NULL;
        if (obstacle) {
            ilap_say_warning(&problems, obstacle);
            continue;
        }
        ilap_arena own = {0};
        ilap_buffer text = {.arena = &own};
        if (path) f->write(&text, result);
        if (path && !save(path, f->suffix, &text, &error)) {
            ilap_say_error(&problems, error.message, error.hint);
            is_delivered = false;
        }
        wants_table &= !ilap_equal(path, "-");
        ilap_arena_free(&own);
    }
    if (wants_table) ilap_report_terminal(&table, result);
    if (!ilap_print(STDOUT_FILENO, &table.text, &error)) {
        ilap_say_error(&problems, error.message, error.hint);
        is_delivered = false;
    }
    if (problems.text.size && ilap_is_terminal(STDOUT_FILENO) && ilap_is_terminal(STDERR_FILENO))
        ilap_write_all(STDERR_FILENO, "\n", 1);
    ilap_print_to_stderr(&problems);
    return is_delivered;
}

static ilap_exit_code exit_code_of(const ilap_result *result) {
    const char *outcome = ilap_outcome_of(result);
    if (ilap_equal(outcome, "interrupted")) return ILAP_EXIT_INTERRUPTED;
    if (ilap_equal(outcome, "unchecked")) return ILAP_EXIT_USAGE;
    if (ilap_equal(outcome, "failed")) return ILAP_EXIT_FAILED;
    if (ilap_equal(outcome, "slower")) return ILAP_EXIT_SLOWER;
    return ilap_equal(outcome, "undecided") ? ILAP_EXIT_UNDECIDED : ILAP_EXIT_OK;
}

ilap_exit_code ilap_finish(ilap_arena *arena, const ilap_assignments *settings, ilap_result *result,
                           const ilap_error *error) {
    if (!result) return ilap_refuse(arena, settings, error);
    ilap_exit_code code = ilap_interrupted() ? ILAP_EXIT_INTERRUPTED : exit_code_of(result);
    if (!ilap_deliver(arena, settings, result) && code != ILAP_EXIT_INTERRUPTED)
        code = ILAP_EXIT_USAGE;

    return code;
}
