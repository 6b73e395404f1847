#include "core/document/zip.h"

#include <inttypes.h>
#include <string.h>

enum { BEST_DEFLATE_RATIO = 1032 };

bool ilap_is_zip(ilap_bytes file) {
    return file.size >= 4 && (!memcmp(file.data, "PK\3\4", 4) || !memcmp(file.data, "PK\5\6", 4));
}

zip_t *ilap_open_zip(ilap_bytes file) {
    zip_source_t *source = zip_source_buffer_create(file.data, file.size, 0, NULL);
    zip_t *archive = source ? zip_open_from_source(source, ZIP_RDONLY, NULL) : NULL;
    if (!archive) zip_source_free(source);
    return archive;
}

static bool unpack(zip_t *archive, const zip_stat_t *entry, uint8_t *into) {
    zip_file_t *file = zip_fopen_index(archive, entry->index, 0);
    if (!file) return false;
    /* Reading past the end is what compares the checksum. */
    bool is_whole = zip_fread(file, into, entry->size) == (zip_int64_t)entry->size &&
                    zip_fread(file, &(char){0}, 1) == 0;
    return zip_fclose(file) == 0 && is_whole;
}

bool ilap_unpack_entry(ilap_arena *arena, zip_t *archive, const zip_stat_t *entry,
                       ilap_bytes *content, ilap_error *error) {
    uint64_t size = entry->size;
    if (entry->encryption_method != ZIP_EM_NONE) return ILAP_FAIL(error, "it is encrypted");
    if (size / BEST_DEFLATE_RATIO > entry->comp_size || size == UINT64_MAX)
        return ILAP_FAIL(error, "it is damaged");
    uint8_t *room = ilap_try_alloc(arena, size + 1, 1);
    if (!room) return ILAP_FAIL(error, "there is no memory to unpack its %" PRIu64 " bytes", size);
    *content = (ilap_bytes){room, size};
    return unpack(archive, entry, room) || ILAP_FAIL(error, "it is damaged");
}
