#include "cli/deliver.h"

#include "base/text.h"
#include "model/identify.h"
#include "platform/save.h"
#include "report/json.h"
#include "report/problems.h"

#include <unistd.h>

/* `inferlap --json a.onnx b.onnx` is an easy slip, and must not cost the user a model. */
static bool holds_a_model(const char *path) {
    ilap_bytes file;
    ilap_model_kind kind;
    ilap_error ignored;
    if (!ilap_is_file(path) || !ilap_map_file(path, &file, &ignored)) return false;
    bool is_binary = false;
    for (size_t i = 0; i < ILAP_MIN(file.size, 4096); i++) is_binary |= !file.data[i];
    bool is_utf16 = file.size >= 2 && file.data[0] >= 0xFE && file.data[1] >= 0xFE;
    bool holds = (is_binary && !is_utf16) || ilap_identify(path, file, &kind, &ignored);
    ilap_unmap_file(&file);
    return holds;
}

bool ilap_check_destinations(ilap_arena *arena, const ilap_assignments *settings,
                             ilap_error *error) {
    const char *path = ilap_text_of(settings, ILAP_SET_JSON),
               *flag = ilap_flag_of(arena, ILAP_SET_JSON);
    if (!path || ilap_equal(path, "-")) return true;
    if (holds_a_model(path) || ilap_ends_with(path, ".onnx") || ilap_ends_with(path, ".gguf") ||
        ilap_ends_with(path, ".py")) {
        ilap_error_set(error, "%s %s would write over a model or other binary file", flag, path);
        return ILAP_HINT(error, "%s takes a path of its own, or - for stdout.", flag);
    }
    return ilap_check_writable(path, error) || ILAP_CONTEXT(error, "%s", flag);
}

static bool save(ilap_arena *arena, const char *path, const ilap_buffer *text, ilap_error *error) {
    if (ilap_equal(path, "-") ? ilap_print(STDOUT_FILENO, text, error)
                              : ilap_save(path, text->data, text->size, error))
        return true;
    const char *rescued = ilap_save_anywhere(arena, ".json", text->data, text->size);
    if (rescued) ilap_error_hint(error, "The result is in %s instead.", rescued);
    return false;
}

bool ilap_deliver(ilap_arena *arena, const ilap_assignments *settings, const json_t *result,
                  const ilap_page *table) {
    const char *path = ilap_text_of(settings, ILAP_SET_JSON);
    ilap_error save_error, print_error;
    bool saved = true;
    if (path) {
        ilap_buffer text = {.arena = arena};
        ilap_report_json(&text, result);
        saved = save(arena, path, &text, &save_error);
    }
    bool printed = ilap_equal(path, "-") || ilap_print(STDOUT_FILENO, &table->text, &print_error);

    ilap_page problems = ilap_page_for(arena, STDERR_FILENO, settings);
    ilap_report_problems(&problems, result);
    if (!saved) ilap_say_error(&problems, save_error.message, save_error.hint);
    if (!printed) ilap_say_error(&problems, print_error.message, print_error.hint);
    if (problems.text.size && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO))
        ilap_write_all(STDERR_FILENO, "\n", 1);
    ilap_print_to_stderr(&problems);
    return saved && printed;
}
