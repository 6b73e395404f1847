#include "formats/gguf.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "formats/identify.h"
#include "formats/weights.h"

enum { WEIGHT_TYPES = 41 };

enum { TYPE_STRING = 8, TYPE_ARRAY = 9, DEEPEST_ARRAY = 4, MOST_DIMS = 4, MOST_PARTS = 99999 };

typedef struct {
    uint64_t parts, part; /* of a split model, the second counted from 0; no parts otherwise */
    uint64_t positions;   /* rows of a learned position table, which no context can exceed; or 0 */
    uint64_t context;     /* that it was trained on; or 0 */
    bool is_encoder;
    double values[WEIGHT_TYPES]; /* of each type; the last stands for all that are newer */
} header;

typedef struct {
    ilap_bytes rest;
    bool truncated, damaged;
} reader;

static ilap_bytes take(reader *r, uint64_t size) {
    r->truncated |= size > r->rest.size;
    if (r->truncated) return (ilap_bytes){r->rest.data, 0};
    ilap_bytes taken = {r->rest.data, (size_t)size};
    r->rest = (ilap_bytes){taken.data + size, r->rest.size - taken.size};
    return taken;
}

static uint64_t take_number(reader *r, size_t size) {
    uint64_t value = 0;
    ilap_bytes bytes = take(r, size);
    memcpy(&value, bytes.data, bytes.size);
    return value;
}

static ilap_bytes take_string(reader *r) { return take(r, take_number(r, 8)); }

static bool equals(ilap_bytes text, const char *word) {
    return text.size == strlen(word) && memcmp(text.data, word, text.size) == 0;
}

static bool ends_with(ilap_bytes text, const char *word) {
    size_t length = strlen(word);
    return text.size >= length && memcmp(text.data + text.size - length, word, length) == 0;
}

static bool sound(const reader *r) { return !r->truncated && !r->damaged; }

/* The bits of a number; 0 for a string or an array, which are skipped. */
static uint64_t take_value(reader *r, uint64_t type, int depth) {
    static const size_t sizes[] = {1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};
    r->damaged |= type >= ILAP_COUNT(sizes) || depth > DEEPEST_ARRAY;
    if (r->damaged) return 0;
    if (type == TYPE_STRING) take_string(r);
    if (type != TYPE_ARRAY) return take_number(r, sizes[type]);
    uint64_t item_type = take_number(r, 4);
    for (uint64_t left = take_number(r, 8); left && sound(r); left--)
        take_value(r, item_type, depth + 1);
    return 0;
}

/* By ggml's numbers, with about the bits that a value takes. */
static const ilap_weight_share weight_types[WEIGHT_TYPES] = {{"f32", 32},
                                                             {"f16", 16},
                                                             {"q4_0", 4.5},
                                                             {"q4_1", 5},
                                                             [6] = {"q5_0", 5.5},
                                                             {"q5_1", 6},
                                                             {"q8_0", 8.5},
                                                             [10] = {"q2_k", 2.6},
                                                             {"q3_k", 3.4},
                                                             {"q4_k", 4.5},
                                                             {"q5_k", 5.5},
                                                             {"q6_k", 6.6},
                                                             [16] = {"iq2_xxs", 2.1},
                                                             {"iq2_xs", 2.3},
                                                             {"iq3_xxs", 3.1},
                                                             {"iq1_s", 1.6},
                                                             {"iq4_nl", 4.5},
                                                             {"iq3_s", 3.4},
                                                             {"iq2_s", 2.5},
                                                             {"iq4_xs", 4.3},
                                                             [29] = {"iq1_m", 1.8},
                                                             {"bf16", 16},
                                                             [34] = {"tq1_0", 1.7},
                                                             {"tq2_0", 2.1},
                                                             [39] = {"mxfp4", 4.3}};

static const char *find_weight_type(ilap_arena *arena, const header *gguf) {
    ilap_weight_tally tally = {0};
    for (size_t type = 0; type < WEIGHT_TYPES; type++)
        ilap_count_weights(
            arena, &tally,
            (ilap_weight_share){weight_types[type].type ? weight_types[type].type : "quantized",
                                weight_types[type].bits, gguf->values[type]});
    return ilap_main_weight_type(&tally);
}

/* The least that the tensors' data can take: every type has at least one bit to a value. */
static double read_tensors(reader *r, uint64_t count, header *gguf) {
    double end = 0;
    for (; count && sound(r); count--) {
        ilap_bytes name = take_string(r);
        uint64_t rank = take_number(r, 4), sizes[MOST_DIMS] = {1, 1, 1, 1};
        r->damaged |= rank > MOST_DIMS;
        for (size_t axis = 0; axis < rank && !r->damaged; axis++) sizes[axis] = take_number(r, 8);
        uint64_t type = take_number(r, 4);
        double values = (double)sizes[0] * (double)sizes[1] * (double)sizes[2] * (double)sizes[3];
        double ends_at = (double)take_number(r, 8) + values * (type == 0   ? 4
                                                               : type == 1 ? 2
                                                                           : 0.125);
        end = ILAP_MAX(end, ends_at);
        gguf->values[ILAP_MIN(type, WEIGHT_TYPES - 1)] += values;
        if (equals(name, "position_embd.weight")) gguf->positions = sizes[1];
    }
    return end;
}

static bool read_header(ilap_bytes file, header *gguf, ilap_error *error) {
    reader r = {.rest = file};
    *gguf = (header){0};
    take(&r, 4);
    uint64_t version = take_number(&r, 4), tensors = take_number(&r, 8), keys = take_number(&r, 8);
    if (sound(&r) && version > UINT16_MAX)
        return ILAP_FAIL(error, "is a GGUF file for big-endian machines");
    if (sound(&r) && version < 2)
        return ILAP_FAIL(
            error, "is in version %" PRIu64 " of GGUF, which llama.cpp no longer reads", version);
    uint64_t alignment = 32;
    for (; keys && sound(&r); keys--) {
        ilap_bytes key = take_string(&r);
        uint64_t type = take_number(&r, 4);
        if (type == TYPE_STRING && equals(key, "general.architecture")) {
            ilap_bytes name = take_string(&r);
            gguf->is_encoder |= memmem(name.data, name.size, "bert", 4) ||
                                ends_with(name, "encoder") || ends_with(name, "embedding");
            continue;
        }
        uint64_t value = take_value(&r, type, 0);
        if (ends_with(key, ".context_length")) gguf->context = value;
        if (ends_with(key, ".attention.causal") && !value) gguf->is_encoder = true;
        if (equals(key, "split.count")) gguf->parts = value;
        if (equals(key, "general.alignment") && value) alignment = value;
        if (equals(key, "split.no")) gguf->part = value;
    }
    double data_bytes = read_tensors(&r, tensors, gguf);
    if (tensors)
        data_bytes += (double)((alignment - (file.size - r.rest.size) % alignment) % alignment);
    if (r.damaged || gguf->parts > MOST_PARTS)
        ilap_error_set(error,
                       "is damaged: it starts as a GGUF model, but its header cannot be read");
    else if (r.truncated || data_bytes > (double)r.rest.size)
        ilap_error_set(error, "is truncated: it ends in its %s",
                       r.truncated ? "header" : "weights");
    else
        return tensors || gguf->parts ||
               ILAP_FAIL(error, "is a GGUF file with no weights, such as a vocabulary");
    return ILAP_HINT(error, "Download, copy or convert it again.");
}

/* The length of the path before "-00001-of-00003.gguf"; 0 if it does not end so. */
static size_t split_stem(const char *path) {
    bool is_split =
        fnmatch("*-[0-9][0-9][0-9][0-9][0-9]-of-[0-9][0-9][0-9][0-9][0-9].gguf", path, 0) == 0;
    return is_split ? strlen(path) - strlen("-00001-of-00003.gguf") : 0;
}

static const char *part_name(ilap_arena *arena, const char *path, uint64_t part, uint64_t parts) {
    const char *name = ilap_path_name(path);
    return ilap_format(arena, "%.*s-%05" PRIu64 "-of-%05" PRIu64 ".gguf", (int)split_stem(name),
                       name, part + 1, parts);
}

static bool check_part(ilap_arena *arena, ilap_model *model, const ilap_external_file *part,
                       ilap_bytes file, ilap_error *error) {
    (void)arena, (void)model, (void)part;
    return read_header(file, &(header){0}, error);
}

/* Whose format a file from before GGUF is in; NULL for any other file. */
static const char *older_format(ilap_bytes file) {
    return ilap_has_magic(file, 0, "tjgg")   ? "llama.cpp's"
           : ilap_has_magic(file, 0, "lmgg") ? "ggml's"
                                             : NULL;
}

static bool recognises(const char *path, ilap_bytes file) {
    (void)path;
    return ilap_has_magic(file, 0, "GGUF") || older_format(file);
}

static bool read_model(ilap_arena *arena, ilap_model *model, ilap_bytes file, ilap_error *error) {
    const char *path = model->file.path;
    header gguf;
    if (older_format(file)) {
        ilap_error_set(error,
                       "is a model in %s format from before GGUF, not a model that inferlap runs",
                       older_format(file));
        return ILAP_HINT(error, "Convert it to GGUF.");
    }
    if (!read_header(file, &gguf, error)) return false;
    model->signature.positions = gguf.positions;
    model->signature.weights = find_weight_type(arena, &gguf);
    if (gguf.is_encoder)
        model->signature.encoder_context = gguf.context ? gguf.context : UINT32_MAX;
    if (gguf.parts < 2) return true;
    if (!split_stem(path))
        return ILAP_FAIL(error, "is one part of a split model, and llama.cpp finds the others by a "
                                "name such as m-00001-of-00003.gguf");
    if (gguf.part) {
        ilap_error_set(error, "is not the first part of its model");
        return ILAP_HINT(error, "Name %s.", part_name(arena, path, 0, gguf.parts));
    }
    for (uint64_t part = 1; part < gguf.parts; part++)
        ILAP_PUSH(arena, &model->external_files, {part_name(arena, path, part, gguf.parts), 0});
    return true;
}

const ilap_file_format ilap_gguf_format = {.name = "a GGUF file",
                                           .suffix = ".gguf",
                                           .recognises = recognises,
                                           .read = read_model,
                                           .external_word = "a part",
                                           .read_external = check_part,
                                           .stem_length = split_stem};
