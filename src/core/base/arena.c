#include "core/base/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each allocation is one from malloc, so that sanitizers see its bounds and lists can grow in
 * place. */
struct ilap_allocation {
    struct ilap_allocation *earlier, *later;
    max_align_t data[];
};
typedef struct ilap_allocation allocation;

_Noreturn void ilap_out_of_memory(void) {
    fputs("error: inferlap ran out of memory\n", stderr);
    _Exit(2);
}

void ilap_arena_free(ilap_arena *arena) {
    while (arena->latest) {
        allocation *earlier = arena->latest->earlier;
        free(arena->latest);
        arena->latest = earlier;
    }
    arena->bytes = 0;
}

static size_t total_size(size_t count, size_t size) {
    if (size && count > (PTRDIFF_MAX - sizeof(allocation)) / size) return 0;
    return sizeof(allocation) + count * size;
}

void *ilap_try_alloc(ilap_arena *arena, size_t count, size_t size) {
    size_t total = total_size(count, size);
    allocation *fresh = total ? calloc(1, total) : NULL;
    if (!fresh) return NULL;
    fresh->earlier = arena->latest;
    if (arena->latest) arena->latest->later = fresh;
    arena->latest = fresh;
    arena->bytes += total;
    return fresh->data;
}

void *ilap_alloc(ilap_arena *arena, size_t count, size_t size) {
    void *memory = ilap_try_alloc(arena, count, size);
    if (!memory) ilap_out_of_memory();
    return memory;
}

void *ilap_grow(ilap_arena *arena, void *items, size_t count, size_t *capacity, size_t size) {
    if (!items) {
        *capacity = 4;
        return ilap_alloc(arena, *capacity, size);
    }
    if (count < *capacity) return items;
    *capacity *= 2;
    size_t total = total_size(*capacity, size);
    allocation *moved = total ? realloc((char *)items - offsetof(allocation, data), total) : NULL;
    if (!moved) ilap_out_of_memory();
    arena->bytes += *capacity / 2 * size;
    if (moved->earlier) moved->earlier->later = moved;
    *(moved->later ? &moved->later->earlier : &arena->latest) = moved;
    return moved->data;
}

char *ilap_strndup(ilap_arena *arena, const char *text, size_t size) {
    char *copy = ilap_alloc(arena, size + 1, 1);
    if (size) memcpy(copy, text, size);
    return copy;
}

char *ilap_strdup(ilap_arena *arena, const char *text) {
    return ilap_strndup(arena, text, strlen(text));
}

char *ilap_format_list(ilap_arena *arena, const char *format, va_list arguments) {
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = ilap_alloc(arena, size, 1);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *ilap_format(ilap_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = ilap_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}
