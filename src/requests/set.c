#include "requests/set.h"

#include "core/base/text.h"
#include "core/platform/files.h"

ilap_file_kind ilap_kind_of_file(const char *path) {
    static const char *const endings[][8] = {
        [ILAP_ARRAY_FILE] = {".npz", ".npy", ".pb"},
        [ILAP_IMAGE_FILE] = {".png", ".jpg", ".jpeg"},
        [ILAP_AUDIO_FILE] = {".wav", ".flac", ".ogg", ".opus", ".mp3", ".aiff", ".aif", ".au"}};
    for (ilap_file_kind kind = ILAP_ARRAY_FILE; kind <= ILAP_AUDIO_FILE; kind++)
        for (size_t i = 0; i < ILAP_COUNT(*endings) && endings[kind][i]; i++)
            if (ilap_ends_with(path, endings[kind][i])) return kind;
    return ILAP_OTHER_FILE;
}

const char *ilap_name_request(ilap_arena *arena, const ilap_request_set *set, size_t index) {
    const ilap_request_place *place = &set->places.items[index];
    return place->path ? place->path
                       : ilap_format(arena, set->is_array ? "%s, item %zu" : "%s:%zu", set->path,
                                     place->line);
}

json_t *ilap_read_record(const ilap_request_set *set, size_t index, ilap_error *error) {
    const ilap_request_place *place = &set->places.items[index];
    ilap_arena arena = {0};
    char *text = ILAP_NEW(&arena, char, place->size);
    json_t *record = ilap_read_at(set->spool, place->offset, text, place->size, error)
                         ? json_loadb(text, place->size, 0, NULL)
                         : NULL;
    ilap_arena_free(&arena);
    return record;
}
