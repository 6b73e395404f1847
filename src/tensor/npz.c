#include "tensor/npz.h"

#include "base/text.h"
#include "tensor/npy.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

/* Record signatures and sizes, from the zip format's specification. */
enum {
    END_RECORD = 0x06054B50,
    END_LOCATOR_64 = 0x07064B50,
    DIRECTORY_ENTRY = 0x02014B50,
    LOCAL_HEADER = 0x04034B50
};
enum { END_SIZE = 22, LOCATOR_SIZE = 20, ENTRY_SIZE = 46, LOCAL_SIZE = 30 };
enum { STORED = 0, DEFLATED = 8, BEST_DEFLATE_RATIO = 1032 };

typedef struct {
    const char *name;
    uint64_t flags, method, checksum, size, stored_size, offset;
} entry;

/* A little-endian number; 0 past the end of the file. */
static uint64_t number_at(ilap_bytes file, uint64_t offset, size_t size) {
    uint64_t value = 0;
    if (offset <= file.size && size <= file.size - offset) memcpy(&value, file.data + offset, size);
    return value;
}

bool ilap_is_zip(ilap_bytes file) {
    return number_at(file, 0, 4) == LOCAL_HEADER || number_at(file, 0, 4) == END_RECORD;
}

static bool find_directory(ilap_bytes file, uint64_t *offset) {
    for (size_t back = END_SIZE; back <= ILAP_MIN(file.size, END_SIZE + UINT16_MAX); back++) {
        size_t end = file.size - back;
        if (number_at(file, end, 4) != END_RECORD) continue;
        bool is_64 = number_at(file, end - LOCATOR_SIZE, 4) == END_LOCATOR_64;
        *offset = is_64 ? number_at(file, number_at(file, end - LOCATOR_SIZE + 8, 8) + 48, 8)
                        : number_at(file, end + 16, 4);
        return true;
    }
    return false;
}

/* A size that does not fit in 32 bits moves to an extra field. */
static void widen(ilap_bytes file, uint64_t extra, uint64_t end, entry *found) {
    for (; extra + 4 <= end; extra += 4 + number_at(file, extra + 2, 2)) {
        uint64_t *fields[] = {&found->size, &found->stored_size, &found->offset}, at = extra + 4;
        for (size_t i = 0; number_at(file, extra, 2) == 1 && i < ILAP_COUNT(fields); i++) {
            if (*fields[i] != UINT32_MAX) continue;
            *fields[i] = number_at(file, at, 8);
            at += 8;
        }
    }
}

static bool next_entry(ilap_arena *arena, ilap_bytes file, uint64_t *cursor, entry *found) {
    uint64_t at = *cursor, name_size = number_at(file, at + 28, 2);
    uint64_t extra = at + ENTRY_SIZE + name_size, extra_end = extra + number_at(file, at + 30, 2);
    if (number_at(file, at, 4) != DIRECTORY_ENTRY || extra_end > file.size) return false;
    *found =
        (entry){.name = ilap_strndup(arena, (const char *)file.data + at + ENTRY_SIZE, name_size),
                .flags = number_at(file, at + 8, 2),
                .method = number_at(file, at + 10, 2),
                .checksum = number_at(file, at + 16, 4),
                .stored_size = number_at(file, at + 20, 4),
                .size = number_at(file, at + 24, 4),
                .offset = number_at(file, at + 42, 4)};
    widen(file, extra, extra_end, found);
    *cursor = extra_end + number_at(file, at + 32, 2);
    return true;
}

static bool inflate_entry(ilap_arena *arena, const entry *found, ilap_bytes *content,
                          ilap_error *error) {
    if (found->size / BEST_DEFLATE_RATIO > content->size) return ILAP_FAIL(error, "it is damaged");
    if (found->size > UINT32_MAX || content->size > UINT32_MAX)
        return ILAP_FAIL(error, "it unpacks to over 4 GiB, which is the limit");
    uint8_t *out = ilap_try_alloc(arena, found->size, 1);
    z_stream stream = {.next_in = content->data,
                       .avail_in = (uInt)content->size,
                       .next_out = out,
                       .avail_out = (uInt)found->size};
    if (!out || inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return ILAP_FAIL(error, "there is no memory to unpack its %" PRIu64 " bytes", found->size);
    bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && !stream.avail_out;
    inflateEnd(&stream);
    *content = (ilap_bytes){out, found->size};
    return whole || ILAP_FAIL(error, "it is damaged");
}

static bool read_entry(ilap_arena *arena, ilap_bytes file, const entry *found, ilap_tensor *tensor,
                       ilap_error *error) {
    if (found->flags & 1) return ILAP_FAIL(error, "it is encrypted");
    if (found->method != STORED && found->method != DEFLATED)
        return ILAP_FAIL(error, "it is compressed in a way that NumPy does not use");
    uint64_t start = found->offset + LOCAL_SIZE + number_at(file, found->offset + 26, 2) +
                     number_at(file, found->offset + 28, 2);
    if (number_at(file, found->offset, 4) != LOCAL_HEADER || start > file.size ||
        found->stored_size > file.size - start)
        return ILAP_FAIL(error, "it is damaged: it lies outside the archive");

    ilap_arena scratch = {0};
    ilap_bytes content = {file.data + start, found->stored_size};
    bool read = (found->method == STORED || inflate_entry(&scratch, found, &content, error)) &&
                (crc32_z(0, content.data, content.size) == found->checksum ||
                 ILAP_FAIL(error, "it is damaged")) &&
                ilap_read_npy(arena, content, tensor, error);
    ilap_arena_free(&scratch);
    return read;
}

/* From the index alone, so that nothing is unpacked in vain. */
static bool check_sizes(ilap_bytes file, uint64_t cursor, ilap_error *error) {
    ilap_arena arena = {0};
    double stored = 0, unpacked = 0, largest = 0;
    for (entry found; next_entry(&arena, file, &cursor, &found); ilap_arena_free(&arena)) {
        stored += (double)found.stored_size;
        unpacked += (double)found.size;
        largest = fmax(largest, (double)found.size);
    }
    if (stored > (double)file.size)
        return ILAP_FAIL(error, "it is damaged: its arrays overlap, or lie outside the archive");
    if (largest > (double)ILAP_MAX_TENSOR_BYTES + UINT16_MAX)
        return ILAP_FAIL(error,
                         "it has an array of %.1f GiB, and the limit for one tensor is 4 GiB",
                         largest / 0x1p30);
    return unpacked <= (double)ILAP_MAX_TOTAL_BYTES ||
           ILAP_FAIL(error, "it unpacks to %.1f GiB, and the limit is 16 GiB", unpacked / 0x1p30);
}

bool ilap_read_npz(ilap_arena *arena, ilap_bytes file, ilap_tensors *tensors, ilap_error *error) {
    uint64_t cursor;
    if (!find_directory(file, &cursor))
        return ILAP_FAIL(error, "it is truncated: the archive's index is missing");
    if (!check_sizes(file, cursor, error)) return false;
    for (entry found; next_entry(arena, file, &cursor, &found);) {
        if (ilap_ends_with(found.name, ".pkl")) {
            ilap_error_set(
                error,
                "it is a PyTorch file, which is a pickle, and inferlap never loads a pickle");
            return ILAP_HINT(error, "Save the tensors with numpy.savez.");
        }
        /* macOS adds a "._" twin for each file that it zips. */
        if (!ilap_ends_with(found.name, ".npy") ||
            ilap_starts_with(ilap_path_name(found.name), "._"))
            continue;
        ilap_tensor tensor;
        const char *name = ilap_strndup(arena, found.name, strlen(found.name) - strlen(".npy"));
        if (!read_entry(arena, file, &found, &tensor, error))
            return ILAP_CONTEXT(error, "the array '%s'", name);
        tensor.name = name;
        ILAP_PUSH(arena, tensors, tensor);
    }
    return tensors->count || ILAP_FAIL(error, "it holds no NumPy array");
}
