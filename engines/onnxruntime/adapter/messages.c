#include "messages.h"

#include "native.h"

#include <string.h>

/* The length of "/src/file.cc:12 void f(int) const " at the start of the text; 0 if it is not that.
 */
static size_t source_position_length(const char *text) {
    size_t root = ilap_root_length(text), word = strcspn(text, " "),
           path = root + strcspn(text + root, ": ");
    if (!root || path + 1 >= word || strspn(text + path + 1, "0123456789") != word - path - 1)
        return 0;
    /* Microsoft's compiler gives a function's name alone. */
    if (root > 1) {
        const char *after = text[word] ? strchr(text + word + 1, ' ') : NULL;
        return after ? (size_t)(after + 1 - text) : 0;
    }
    const char *at = strchr(text, '(');
    for (int depth = 0; at && *at && (depth || *at != ' '); at++)
        depth += (*at == '(') - (*at == ')');
    if (!at || !*at) return 0;
    if (strncmp(at, " const ", 7) == 0) at += 6;
    if (strncmp(at, " [with ", 7) == 0 && strstr(at, "] ")) at = strstr(at, "] ") + 1;
    return (size_t)(at + 1 - text);
}

/* The length of OpenVINO's line "Exception from src/file.cpp:12:" there; 0 if it is not that. */
static size_t exception_line_length(const char *text) {
    const char *end = strncmp(text, "Exception from src/", 19) == 0 ? strchr(text, '\n') : NULL;
    return end ? (size_t)(end + 1 - text) : 0;
}

void ort_tidy_message(const char *message, char *tidied, size_t capacity) {
    size_t length = 0;
    for (const char *at = message; *at && length + 1 < capacity;) {
        size_t skipped =
            at == message || at[-1] == ' ' || at[-1] == ':' ? source_position_length(at) : 0;
        if (!skipped) skipped = exception_line_length(at);
        if (!skipped) tidied[length++] = *at;
        at += skipped ? skipped : 1;
    }
    tidied[length] = '\0';
}

bool ort_is_about_option(const char *message) {
    return (strstr(message, "Provider option ") && strstr(message, " is ignored")) ||
           strstr(message, " not valid") || strncmp(message, "Invalid ", 8) == 0 ||
           strncmp(message, "Skip invalid ", 13) == 0;
}

const char *ort_hint_for(const char *message) {
    static const char *const hints[][2] = {
        {"IR version",
         "The model is newer than this ONNX Runtime. Upgrade it, or name another with --runtime."},
        {"under development and support",
         "The model is newer than this ONNX Runtime. Upgrade it, or name another with --runtime."},
        {"Protobuf parsing failed", "The file is damaged. Download, copy or export it again."},
        {"Failed to load library", "The provider's own libraries must be on the loader's path from "
                                   "the start: use --env " ILAP_LOADER_PATH "=..."},
        {"No devices detected",
         "DirectML needs a GPU whose driver has DirectX 12, and takes no software adapter."},
        {"No GPUs or NPUs detected",
         "DirectML needs a GPU whose driver has DirectX 12, and takes no software adapter."},
        {"default backend path", "QNN found no NPU or GPU. --provider-option backend_type=htp "
                                 "names the NPU, which on x86 is an emulator."},
        {"Shape mismatch attempting to re-use",
         "Its outputs change shape from call to call, which --io-binding does not allow."},
        {"while running", "The inputs may not suit the model. --verbose shows them; --dim, --shape "
                          "and --input change them."},
    };
    for (size_t i = 0; i < sizeof hints / sizeof hints[0]; i++)
        if (strstr(message, hints[i][0])) return hints[i][1];
    return NULL;
}
