#include "core/tensor/npz.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/document/zip.h"
#include "core/tensor/npy.h"

static bool read_array(ilap_arena *arena, zip_t *archive, const zip_stat_t *entry,
                       ilap_tensor *tensor, ilap_error *error) {
    if (entry->comp_method != ZIP_CM_STORE && entry->comp_method != ZIP_CM_DEFLATE)
        return ILAP_FAIL(error, "it is compressed in a way that NumPy does not use");
    ilap_arena scratch = {0};
    ilap_bytes content;
    bool read = ilap_unpack_entry(&scratch, archive, entry, &content, error) &&
                ilap_read_npy(arena, content, tensor, error);
    ilap_arena_free(&scratch);
    return read;
}

/* From the index alone, so that nothing is unpacked in vain. */
static bool check_sizes(zip_t *archive, size_t file_bytes, ilap_error *error) {
    double stored = 0, unpacked = 0, largest = 0;
    zip_stat_t entry;
    for (zip_uint64_t i = 0; zip_stat_index(archive, i, ZIP_FL_ENC_RAW, &entry) == 0; i++) {
        stored += (double)entry.comp_size;
        unpacked += (double)entry.size;
        largest = fmax(largest, (double)entry.size);
    }
    if (stored > (double)file_bytes)
        return ILAP_FAIL(error, "it is damaged: its arrays overlap, or lie outside the archive");
    if (largest > (double)ILAP_MAX_TENSOR_BYTES + UINT16_MAX)
        return ILAP_FAIL(error,
                         "it has an array of %.1f GiB, and the limit for one tensor is 4 GiB",
                         largest / 0x1p30);
    return unpacked <= (double)ILAP_MAX_TOTAL_BYTES ||
           ILAP_FAIL(error, "it unpacks to %.1f GiB, and the limit is 16 GiB", unpacked / 0x1p30);
}

static bool read_arrays(ilap_arena *arena, zip_t *archive, ilap_tensors *tensors,
                        ilap_error *error) {
    zip_stat_t entry;
    for (zip_uint64_t i = 0; zip_stat_index(archive, i, ZIP_FL_ENC_RAW, &entry) == 0; i++) {
        const char *path = entry.name;
        if (ilap_ends_with(path, ".pkl")) {
            ilap_error_set(
                error,
                "it is a PyTorch file, which is a pickle, and inferlap never loads a pickle");
            return ILAP_HINT(error, "Save the tensors with numpy.savez.");
        }
        /* macOS adds a "._" twin for each file that it zips. */
        if (!ilap_ends_with(path, ".npy") || ilap_starts_with(ilap_path_name(path), "._")) continue;
        ilap_tensor tensor;
        const char *name = ilap_strndup(arena, path, strlen(path) - strlen(".npy"));
        if (!read_array(arena, archive, &entry, &tensor, error))
            return ILAP_CONTEXT(error, "the array '%s'", name);
        tensor.name = name;
        ILAP_PUSH(arena, tensors, tensor);
    }
    return tensors->count || ILAP_FAIL(error, "it holds no NumPy array");
}

bool ilap_read_npz(ilap_arena *arena, ilap_bytes file, ilap_tensors *tensors, ilap_error *error) {
    zip_t *archive = ilap_open_zip(file);
    if (!archive)
        return ILAP_FAIL(error, "it is truncated or damaged: the archive's index cannot be read");
    bool read =
        check_sizes(archive, file.size, error) && read_arrays(arena, archive, tensors, error);
    zip_discard(archive);
    return read;
}
