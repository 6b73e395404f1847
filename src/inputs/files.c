#include "inputs/files.h"

#include <stdio.h>
#include <string.h>

#include "core/base/text.h"
#include "core/document/zip.h"
#include "core/tensor/npy.h"
#include "core/tensor/npz.h"
#include "core/tensor/proto.h"
#include "formats/identify.h"

static bool decode(ilap_arena *arena, const char *path, ilap_bytes file, ilap_file_content *content,
                   ilap_error *error) {
    if (ilap_is_png(file)) return ilap_read_png(arena, file, &content->picture, error);
    if (ilap_is_jpeg(file)) return ilap_read_jpeg(arena, file, &content->picture, error);
    if (ilap_is_zip(file)) return ilap_read_npz(arena, file, &content->tensors, error);
    if (file.size >= 2 && file.data[0] == 0x80 && file.data[1] <= 5) {
        ilap_error_set(error, "it is a Python pickle, and inferlap never loads a pickle");
        return ILAP_HINT(error, "Save the array with numpy.save.");
    }
    ilap_tensor tensor;
    if (ilap_is_npy(file) ? ilap_read_npy(arena, file, &tensor, error)
                          : ilap_read_proto(arena, file, &tensor, error)) {
        ILAP_PUSH(arena, &content->tensors, tensor);
        return true;
    }
    if (ilap_is_npy(file) || ilap_ends_with(path, ".pb")) return false;
    return ILAP_FAIL(error,
                     "it is not a NumPy array or archive, an ONNX TensorProto, a PNG or a JPEG");
}

static bool read_file(ilap_arena *arena, const char *path, ilap_file_content *content,
                      ilap_error *error) {
    ilap_bytes file;
    if (!ilap_map_file(path, &file, error)) return false;
    bool read = ilap_check_not_placeholder(path, file, "the data", error) &&
                (decode(arena, path, file, content, error) || ILAP_CONTEXT(error, "%s", path));
    ilap_unmap_file(&file);
    return read;
}

static bool read_folder(ilap_arena *arena, const char *folder, const char *prefix,
                        ilap_file_content *content, ilap_error *error) {
    size_t numbered = ilap_glob(arena, folder, ilap_format(arena, "%s_[0-9]*.pb", prefix)).count;
    const char *inner = ilap_path_join(arena, folder, "test_data_set_0");
    if (!numbered && ilap_is_folder(inner))
        return read_folder(arena, inner, prefix, content, error);
    for (size_t i = 0; i < numbered; i++)
        if (!read_file(arena,
                       ilap_path_join(arena, folder, ilap_format(arena, "%s_%zu.pb", prefix, i)),
                       content, error))
            return false;
    /* The data set of a model with no inputs has only outputs. */
    if (numbered || (strcmp(prefix, "input") == 0 && ilap_glob(arena, folder, "output_0.pb").count))
        return true;

    ilap_strings arrays = ilap_glob(arena, folder, "*.npy");
    ILAP_EACH (path, &arrays) {
        size_t before = content->tensors.count;
        const char *name = ilap_path_name(*path);
        if (!read_file(arena, *path, content, error)) return false;
        if (content->tensors.count > before)
            content->tensors.items[before].name =
                ilap_strndup(arena, name, strlen(name) - strlen(".npy"));
    }
    return arrays.count ||
           ILAP_FAIL(error, "the folder %s holds no %s_0.pb, and no .npy file", folder, prefix);
}

bool ilap_read_tensor_file(ilap_arena *arena, ilap_file_cache *cache, const char *path,
                           const char *prefix, ilap_file_content *content, ilap_error *error) {
    *content = (ilap_file_content){0};
    ILAP_EACH (known, cache) {
        if (!ilap_equal(known->path, path) || !ilap_equal(known->prefix, prefix)) continue;
        *content = known->content;
        return true;
    }
    if (!(prefix && ilap_is_folder(path) ? read_folder(arena, path, prefix, content, error)
                                         : read_file(arena, path, content, error)))
        return false;
    ILAP_PUSH(arena, cache, {path, prefix, *content});
    return true;
}

const ilap_tensor *ilap_tensor_for(const ilap_tensors *set, const ilap_ports *ports,
                                   size_t position, const char *alias) {
    const char *name = ports->items[position].name;
    const ilap_tensor *found = ilap_find_tensor(set, name);
    if (!found && alias) found = ilap_find_tensor(set, alias);
    /* Zipping a folder of arrays puts the folder's name before each. */
    ILAP_EACH (tensor, set)
        if (!found && strcmp(ilap_path_name(tensor->name), name) == 0 &&
            !ilap_find_port(ports, tensor->name))
            found = tensor;
    if (found || position >= set->count) return found;
    /* numpy.savez names its nameless arguments so. */
    char placeholder[32];
    snprintf(placeholder, sizeof placeholder, "arr_%zu", position);
    return *set->items[position].name ? ilap_find_tensor(set, placeholder) : &set->items[position];
}
