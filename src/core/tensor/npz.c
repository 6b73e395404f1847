#include "core/tensor/npz.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <zip.h>

#include "core/base/text.h"
#include "core/tensor/npy.h"

enum { BEST_DEFLATE_RATIO = 1032 };

bool ilap_is_zip(ilap_bytes file) {
    return file.size >= 4 && (!memcmp(file.data, "PK\3\4", 4) || !memcmp(file.data, "PK\5\6", 4));
}

static bool unpack(zip_t *archive, const zip_stat_t *entry, uint8_t *into) {
    zip_file_t *file = zip_fopen_index(archive, entry->index, 0);
    if (!file) return false;
    /* Reading past the end is what compares the checksum. */
    bool is_whole = zip_fread(file, into, entry->size) == (zip_int64_t)entry->size &&
                    zip_fread(file, &(char){0}, 1) == 0;
    return zip_fclose(file) == 0 && is_whole;
}

static bool read_array(ilap_arena *arena, zip_t *archive, const zip_stat_t *entry,
                       ilap_tensor *tensor, ilap_error *error) {
    uint64_t size = entry->size;
    if (entry->encryption_method != ZIP_EM_NONE) return ILAP_FAIL(error, "it is encrypted");
    if (entry->comp_method != ZIP_CM_STORE && entry->comp_method != ZIP_CM_DEFLATE)
        return ILAP_FAIL(error, "it is compressed in a way that NumPy does not use");
    if (size / BEST_DEFLATE_RATIO > entry->comp_size) return ILAP_FAIL(error, "it is damaged");
    ilap_arena scratch = {0};
    uint8_t *content = ilap_try_alloc(&scratch, size, 1);
    if (!content)
        return ILAP_FAIL(error, "there is no memory to unpack its %" PRIu64 " bytes", size);
    bool read = (unpack(archive, entry, content) || ILAP_FAIL(error, "it is damaged")) &&
                ilap_read_npy(arena, (ilap_bytes){content, size}, tensor, error);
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
    zip_source_t *source = zip_source_buffer_create(file.data, file.size, 0, NULL);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!archive) {
        zip_source_free(source);
        return ILAP_FAIL(error, "it is truncated or damaged: the archive's index cannot be read");
    }
    bool read =
        check_sizes(archive, file.size, error) && read_arrays(arena, archive, tensors, error);
    zip_discard(archive);
    return read;
}
