#include "formats/identify.h"

#include <ctype.h>
#include <string.h>

#include "core/base/text.h"

#define EXPORT "Export the model to ONNX, .pt2 or .tflite, or load it in a Python target."
#define UNPACK "Unpack it, and name the model inside."

typedef struct {
    size_t offset;
    const char *magic;
    const char *what, *remedy;
} other_file;

static const other_file other_files[] = {
    {0, "ftrt", "a TensorRT engine", "Name the .onnx file that it was built from."},
    {0, "\x89HDF", "an HDF5 file, such as a Keras model", EXPORT},
    {8, "{\"", "a safetensors file, which has weights and no graph", EXPORT},
    {0, "\x80\x02", "a Python pickle, such as a PyTorch checkpoint", EXPORT},
    {0, "\x80\x03", "a Python pickle", EXPORT},
    {0, "\x80\x04", "a Python pickle", EXPORT},
    {0, "\x80\x05", "a Python pickle", EXPORT},
    {0, "PK\x03\x04", "a zip archive, such as a PyTorch or Keras checkpoint", EXPORT},
    {0, "\x1F\x8B", "a gzip archive", UNPACK},
    {257, "ustar", "a tar archive", UNPACK},
    {0, "\x93NUMPY", "a NumPy array", ""},
    {0, "\x89PNG", "a PNG image", ""},
    {0, "\xFF\xD8\xFF", "a JPEG image", ""},
};

/* These are protobuf files with nothing to tell them by but their names. */
static const char *const by_name[][2] = {{".mlmodel", "a Core ML model"},
                                         {"saved_model.pb", "a TensorFlow SavedModel"}};

ilap_file_format_list ilap_file_formats;

bool ilap_has_magic(ilap_bytes file, size_t offset, const char *magic) {
    size_t length = strlen(magic);
    return file.size >= offset + length && memcmp(file.data + offset, magic, length) == 0;
}

/* Dropping NULs is enough to read the ASCII in UTF-16. */
void ilap_read_opening(ilap_bytes file, char *opening, size_t capacity) {
    bool wide = ilap_has_magic(file, 0, "\xFF\xFE") || ilap_has_magic(file, 0, "\xFE\xFF");
    size_t length = 0, start = wide ? 2 : ilap_has_magic(file, 0, "\xEF\xBB\xBF") ? 3 : 0;
    for (size_t i = start; i < ILAP_MIN(file.size, 4096) && length + 1 < capacity; i++) {
        int byte = file.data[i];
        if ((wide && !byte) || (!length && isspace(byte))) continue;
        if (byte < ' ' && !isspace(byte)) {
            length = 0;
            break;
        }
        opening[length++] = (char)tolower(byte);
    }
    opening[length] = '\0';
}

bool ilap_check_not_placeholder(const char *path, ilap_bytes file, const char *wanted,
                                ilap_error *error) {
    char opening[512];
    ilap_read_opening(file, opening, sizeof opening);
    if (!file.size) {
        ilap_error_set(error, "%s is empty", path);
        return ILAP_HINT(error, ILAP_GET_IT_AGAIN);
    }
    if (ilap_starts_with(opening, "version https://git-lfs")) {
        ilap_error_set(error, "%s is a Git LFS pointer, not %s", path, wanted);
        return ILAP_HINT(error, "Run 'git lfs pull'.");
    }
    if (opening[0] == '<' && (strstr(opening, "<html") || strstr(opening, "<!doctype html"))) {
        ilap_error_set(error, "%s is a saved web page (HTML), not %s", path, wanted);
        return ILAP_HINT(error, "Download the file itself: on Hugging Face, its address has "
                                "/resolve/ in place of /blob/.");
    }
    return true;
}

static bool refuse(const char *path, const char *what, const char *remedy, ilap_error *error) {
    ilap_error_set(error, "%s is %s, not a model that inferlap runs", path, what);
    return ILAP_HINT(error, "%s", remedy);
}

static bool refuse_unknown(const char *path, ilap_bytes file, ilap_error *error) {
    for (const other_file *known = other_files; known < other_files + ILAP_COUNT(other_files);
         known++)
        if (ilap_has_magic(file, known->offset, known->magic))
            return refuse(path, known->what, known->remedy, error);
    char opening[512];
    ilap_read_opening(file, opening, sizeof opening);
    if (opening[0] == '{') return refuse(path, "a JSON file", "", error);
    if (opening[0]) {
        ilap_error_set(error, "%s is a text file, not a model", path);
        return ILAP_HINT(error, "It starts: %.*s", (int)ILAP_MIN(strcspn(opening, "\r\n"), 80),
                         opening);
    }
    static const uint8_t zeros[64] = {0};
    if (memcmp(file.data, zeros, ILAP_MIN(file.size, sizeof zeros)) == 0)
        return refuse(path, "all zero bytes at its start, as an unfinished download is", "", error);
    return ILAP_FAIL(
        error, "%s is not an ONNX or GGUF model, nor any kind of file that inferlap knows", path);
}

const ilap_file_format *ilap_identify(const char *path, ilap_bytes file, ilap_error *error) {
    if (!ilap_check_not_placeholder(path, file, "the model", error)) return NULL;
    for (size_t i = 0; i < ILAP_COUNT(by_name); i++) {
        if (!ilap_ends_with(path, by_name[i][0])) continue;
        refuse(path, by_name[i][1], EXPORT, error);
        return NULL;
    }
    ILAP_EACH (format, &ilap_file_formats)
        if ((*format)->recognises && (*format)->recognises(path, file)) return *format;
    refuse_unknown(path, file, error);
    return NULL;
}
