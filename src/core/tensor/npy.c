#include "core/tensor/npy.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/buffer.h"
#include "core/tensor/tensor.h"

typedef struct {
    char kind; /* NumPy's letter */
    size_t item_size;
    size_t swap_size; /* the unit whose bytes are reversed; 1 for none */
    bool fortran;
} layout;

bool ilap_is_npy(ilap_bytes file) {
    return file.size >= 6 && memcmp(file.data, "\x93NUMPY", 6) == 0;
}

/* What follows "'key':" in the header's dictionary; empty if the key is not there. */
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool read_type(const char *descr, ilap_tensor *tensor, layout *form, ilap_error *error) {
    static const char kinds[] = {[ILAP_KIND_FLOAT] = 'f',
                                 [ILAP_KIND_SIGNED] = 'i',
                                 [ILAP_KIND_UNSIGNED] = 'u',
                                 [ILAP_KIND_BOOL] = 'b',
                                 [ILAP_KIND_COMPLEX] = 'c'};
    if (*descr == '[') return ILAP_FAIL(error, "it is a structured array, not a plain tensor");
    bool big_endian = *descr == '>';
    const char *code = descr + (*descr && strchr("<>|=", *descr));
    form->kind = *code;
    if (*code == 'O') {
        ilap_error_set(error, "it holds pickled Python objects, and inferlap never loads a pickle");
        return ILAP_HINT(error, "Save a plain array; for text, use array.astype(str).");
    }
    size_t size = *code ? strtoul(code + 1, NULL, 10) : 0;
    for (int32_t type = ILAP_COMPLEX128; type > 0; type--)
        if (size && kinds[ilap_type_of(type)->kind] == *code && ilap_type_of(type)->size == size)
            tensor->type = type;
    if ((*code == 'U' || *code == 'S') && size && size < 1 << 24) tensor->type = ILAP_STRING;
    form->item_size = *code == 'U' ? 4 * size : size;
    form->swap_size = !big_endian || *code == 'S' ? 1
                      : *code == 'U'              ? 4
                      : *code == 'c'              ? size / 2
                                                  : size;
    return tensor->type || ILAP_FAIL(error, "its element type '%.*s' is not supported",
                                     (int)ILAP_MIN(strcspn(descr, "'\""), 20), descr);
}

static bool read_shape(const char *text, ilap_tensor *tensor) {
    if (*text++ != '(') return false;
    while (isdigit((unsigned char)*(text += strspn(text, " ,L"))) && tensor->rank < ILAP_MAX_RANK) {
        char *end;
        tensor->shape[tensor->rank++] = strtoll(text, &end, 10);
        text = end;
    }
    return *text == ')';
}

/* Where the element with this row-major index is stored. */
static size_t stored_index(const ilap_tensor *tensor, const layout *form, size_t index) {
    if (!form->fortran) return index;
    size_t stored = 0;
    for (size_t axis = tensor->rank; axis-- > 0;) {
        size_t size = (size_t)tensor->shape[axis];
        stored = stored * size + index % size;
        index /= size;
    }
    return stored;
}

static void copy_item(uint8_t *to, const uint8_t *from, const layout *form) {
    /* Units are powers of two, so this reverses the bytes within each. */
    for (size_t i = 0; i < form->item_size; i++) to[i] = from[i ^ (form->swap_size - 1)];
}

static void add_utf8(ilap_buffer *text, uint32_t code) {
    if (code > 0x10FFFF) code = 0xFFFD;
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t bytes[4] = {(uint8_t)((following ? 0xFF80U >> following : 0) | code >> 6 * following)};
    for (int i = 1; i <= following; i++)
        bytes[i] = (uint8_t)(0x80 | (code >> 6 * (following - i) & 0x3F));
    ilap_buffer_add(text, bytes, (size_t)following + 1);
}

static void read_strings(ilap_arena *arena, const uint8_t *data, const layout *form,
                         ilap_tensor *tensor) {
    ilap_buffer text = {.arena = arena};
    size_t count = ilap_element_count(tensor);
    uint32_t *item = ILAP_NEW(arena, uint32_t, count ? form->item_size / 4 + 2 : 1);
    for (size_t i = 0; i < count; i++) {
        copy_item((uint8_t *)item, data + stored_index(tensor, form, i) * form->item_size, form);
        if (form->kind == 'S') ilap_buffer_puts(&text, (const char *)item);
        for (const uint32_t *code = item; form->kind == 'U' && *code; code++)
            add_utf8(&text, *code);
        ilap_buffer_add(&text, "", 1);
    }
    ilap_buffer_extend(&text, 0);
    tensor->data = text.data;
    tensor->size_bytes = text.size;
}

bool ilap_read_npy(ilap_arena *arena, ilap_bytes file, ilap_tensor *tensor, ilap_error *error) {
    if (!ilap_is_npy(file)) return ILAP_FAIL(error, "it is not a NumPy array");
    size_t start = file.size > 6 && file.data[6] == 1 ? 10 : 12;
    uint32_t header_size = 0;
    if (file.size >= start) memcpy(&header_size, file.data + 8, start - 8);
    if (file.size < start + header_size) return ILAP_FAIL(error, "it is truncated in its header");
    const char *header = ilap_strndup(arena, (const char *)file.data + start, header_size);
    ilap_bytes data = {file.data + start + header_size, file.size - start - header_size};

    layout form = {.fortran = *value_of(header, "fortran_order") == 'T'};
    *tensor = (ilap_tensor){.name = ""};
    if (!read_type(value_of(header, "descr"), tensor, &form, error)) return false;
    if (!read_shape(value_of(header, "shape"), tensor))
        return tensor->rank == ILAP_MAX_RANK
                   ? ILAP_FAIL(error, "it has more than %d dimensions", ILAP_MAX_RANK)
                   : ILAP_FAIL(error, "its shape cannot be read");
    if (!ilap_tensor_check(tensor, error)) return false;
    size_t count = ilap_element_count(tensor);
    if (data.size < count * form.item_size)
        return ILAP_FAIL(error, "it is truncated: it has %zu of its %zu bytes of data", data.size,
                         count * form.item_size);

    if (tensor->type == ILAP_STRING) {
        read_strings(arena, data.data, &form, tensor);
        return true;
    }
    if (!ilap_tensor_allocate(arena, tensor, error)) return false;
    bool as_is = !form.fortran && form.swap_size == 1;
    if (as_is) memcpy(tensor->data, data.data, tensor->size_bytes);
    for (size_t i = 0; !as_is && i < count; i++)
        copy_item((uint8_t *)tensor->data + i * form.item_size,
                  data.data + stored_index(tensor, &form, i) * form.item_size, &form);
    return true;
}
