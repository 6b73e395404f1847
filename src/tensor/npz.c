#include "tensor/npz.h"

#include "base/text.h"
#include "tensor/npy.h"

#include <inttypes.h>
#include <math.h>
#include <minizip/unzip.h>
#include <stdio.h>
#include <string.h>

enum { BEST_DEFLATE_RATIO = 1032, IS_ENCRYPTED = 1, LARGEST_READ = 1 << 30 };

bool ilap_is_zip(ilap_bytes file) {
    return file.size >= 4 && (!memcmp(file.data, "PK\3\4", 4) || !memcmp(file.data, "PK\5\6", 4));
}

/* minizip passes on what it was given as a path, which here is the file's bytes. */
static void *open_bytes(void *context, const void *path, int mode) {
    const ilap_bytes *file = path;
    (void)context, (void)mode;
    return fmemopen((void *)file->data, file->size, "rb");
}

static bool unpack(unzFile archive, uint8_t *into, uint64_t size) {
    if (unzOpenCurrentFile(archive) != UNZ_OK) return false;
    for (int got = 1; size && got > 0;) {
        got = unzReadCurrentFile(archive, into, (unsigned)ILAP_MIN(size, LARGEST_READ));
        if (got > 0) into += got, size -= (uint64_t)got;
    }
    /* Closing is what compares the checksum. */
    return unzCloseCurrentFile(archive) == UNZ_OK && !size;
}

static bool read_array(ilap_arena *arena, unzFile archive, const unz_file_info64 *entry,
                       ilap_tensor *tensor, ilap_error *error) {
    uint64_t size = entry->uncompressed_size;
    if (entry->flag & IS_ENCRYPTED) return ILAP_FAIL(error, "it is encrypted");
    if (entry->compression_method && entry->compression_method != Z_DEFLATED)
        return ILAP_FAIL(error, "it is compressed in a way that NumPy does not use");
    if (size / BEST_DEFLATE_RATIO > entry->compressed_size)
        return ILAP_FAIL(error, "it is damaged");
    ilap_arena scratch = {0};
    uint8_t *content = ilap_try_alloc(&scratch, size, 1);
    if (!content)
        return ILAP_FAIL(error, "there is no memory to unpack its %" PRIu64 " bytes", size);
    bool read = (unpack(archive, content, size) || ILAP_FAIL(error, "it is damaged")) &&
                ilap_read_npy(arena, (ilap_bytes){content, size}, tensor, error);
    ilap_arena_free(&scratch);
    return read;
}

/* From the index alone, so that nothing is unpacked in vain. */
static bool check_sizes(unzFile archive, size_t file_bytes, ilap_error *error) {
    double stored = 0, unpacked = 0, largest = 0;
    int status = unzGoToFirstFile(archive);
    for (unz_file_info64 entry; status == UNZ_OK; status = unzGoToNextFile(archive)) {
        unzGetCurrentFileInfo64(archive, &entry, NULL, 0, NULL, 0, NULL, 0);
        stored += (double)entry.compressed_size;
        unpacked += (double)entry.uncompressed_size;
        largest = fmax(largest, (double)entry.uncompressed_size);
    }
    if (status != UNZ_END_OF_LIST_OF_FILE && stored > 0)
        return ILAP_FAIL(error, "it is damaged: its index cannot be read to the end");
    if (stored > (double)file_bytes)
        return ILAP_FAIL(error, "it is damaged: its arrays overlap, or lie outside the archive");
    if (largest > (double)ILAP_MAX_TENSOR_BYTES + UINT16_MAX)
        return ILAP_FAIL(error,
                         "it has an array of %.1f GiB, and the limit for one tensor is 4 GiB",
                         largest / 0x1p30);
    return unpacked <= (double)ILAP_MAX_TOTAL_BYTES ||
           ILAP_FAIL(error, "it unpacks to %.1f GiB, and the limit is 16 GiB", unpacked / 0x1p30);
}

static bool read_arrays(ilap_arena *arena, unzFile archive, ilap_tensors *tensors,
                        ilap_error *error) {
    for (int status = unzGoToFirstFile(archive); status == UNZ_OK;
         status = unzGoToNextFile(archive)) {
        char path[UINT16_MAX + 1];
        unz_file_info64 entry;
        unzGetCurrentFileInfo64(archive, &entry, path, sizeof path, NULL, 0, NULL, 0);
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
    zlib_filefunc64_def functions;
    fill_fopen64_filefunc(&functions);
    functions.zopen64_file = open_bytes;
    unzFile archive = unzOpen2_64(&file, &functions);
    if (!archive) return ILAP_FAIL(error, "it is truncated: the archive's index is missing");
    bool read =
        check_sizes(archive, file.size, error) && read_arrays(arena, archive, tensors, error);
    unzClose(archive);
    return read;
}
