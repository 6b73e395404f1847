#include "engines/torch/archive.h"

#include <fnmatch.h>

#include "formats/format.h"

enum { MOST_ENTRY_MIB = 256 };

static bool find_entry(zip_t *archive, const char *pattern, zip_stat_t *entry) {
    for (zip_uint64_t i = 0; zip_stat_index(archive, i, ZIP_FL_ENC_RAW, entry) == 0; i++)
        if (fnmatch(pattern, entry->name, 0) == 0) return true;
    return false;
}

bool ilap_torch_has_entry(ilap_bytes file, const char *pattern) {
    zip_t *archive = ilap_is_zip(file) ? ilap_open_zip(file) : NULL;
    if (!archive) return false;
    bool has = find_entry(archive, pattern, &(zip_stat_t){0});
    zip_discard(archive);
    return has;
}

bool ilap_torch_read_entry(ilap_arena *arena, ilap_bytes file, const char *pattern,
                           ilap_bytes *content, ilap_error *error) {
    zip_t *archive = ilap_open_zip(file);
    zip_stat_t entry;
    *content = (ilap_bytes){0};
    if (!archive) {
        ilap_error_set(error, "is truncated or damaged: the archive's index cannot be read");
        return ILAP_HINT(error, ILAP_GET_IT_AGAIN);
    }
    bool is_sound = true;
    if (find_entry(archive, pattern, &entry))
        is_sound =
            entry.size >> 20 >= MOST_ENTRY_MIB
                ? ILAP_FAIL(error,
                            "has more than %d MiB of graph, weights aside, which is the limit",
                            MOST_ENTRY_MIB)
                : ilap_unpack_entry(arena, archive, &entry, content, error) ||
                      ILAP_CONTEXT(error, "has an entry that cannot be read, %s", entry.name);
    zip_discard(archive);
    return is_sound;
}

int32_t ilap_torch_type(int64_t scalar_type) {
    static const int32_t types[] = {ILAP_UINT8,         ILAP_INT8,    ILAP_INT16,
                                    ILAP_INT32,         ILAP_INT64,   ILAP_FLOAT16,
                                    ILAP_FLOAT32,       ILAP_FLOAT64, [9] = ILAP_COMPLEX64,
                                    ILAP_COMPLEX128,    ILAP_BOOL,    [15] = ILAP_BFLOAT16,
                                    [27] = ILAP_UINT16, ILAP_UINT32,  ILAP_UINT64};
    return scalar_type >= 0 && scalar_type < (int64_t)ILAP_COUNT(types) ? types[scalar_type] : 0;
}
