/* Memory that is freed all at once.
 *
 * When memory runs out, these functions end the process with status 2. A size that comes from a
 * user's file or flag must be held to a limit first, or go through ilap_try_alloc(). */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#define ILAP_PRINTF(format_index)                                                                  \
    __attribute__((format(__printf__, format_index, (format_index) + 1)))
#define ILAP_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define ILAP_MIN(a, b) ((a) < (b) ? (a) : (b))
#define ILAP_MAX(a, b) ((a) > (b) ? (a) : (b))

/* Zero is an empty arena. */
typedef struct ilap_arena {
    struct ilap_allocation *latest;
    size_t bytes; /* lets a reader bound what a file expands to */
} ilap_arena;

void ilap_arena_free(ilap_arena *arena);

/* Zeroed memory for `count` items; never NULL, even for none. */
void *ilap_alloc(ilap_arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));
#define ILAP_NEW(arena, type, count) ((type *)ilap_alloc(arena, count, sizeof(type)))

/* The same, but NULL when there is not enough memory. */
void *ilap_try_alloc(ilap_arena *arena, size_t count, size_t size);

char *ilap_strdup(ilap_arena *arena, const char *text) __attribute__((returns_nonnull));
/* Copies `size` bytes and adds a NUL. */
char *ilap_strndup(ilap_arena *arena, const char *text, size_t size)
    __attribute__((returns_nonnull));
char *ilap_format(ilap_arena *arena, const char *format, ...) ILAP_PRINTF(2)
    __attribute__((returns_nonnull));

char *ilap_format_list(ilap_arena *arena, const char *format, va_list arguments)
    __attribute__((format(__printf__, 2, 0), returns_nonnull));

_Noreturn void ilap_out_of_memory(void);

/* A growing array; zero is an empty one. Use one arena for all of a list's pushes. A push may move
 * the items, so it ends the life of pointers into the list, and of copies of it. */
#define ILAP_LIST(type)                                                                            \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count, capacity;                                                                    \
    }

#define ILAP_PUSH(arena, list, ...)                                                                \
    do {                                                                                           \
        __typeof__(*(list)->items) pushed_ = __VA_ARGS__;                                          \
        (list)->items = (__typeof__((list)->items))ilap_grow(                                      \
            arena, (void *)(list)->items, (list)->count, &(list)->capacity, sizeof pushed_);       \
        (list)->items[(list)->count++] = pushed_;                                                  \
    } while (0)

/* Loops with `item` pointing at each item of a list. */
#define ILAP_EACH(item, list)                                                                      \
    for (__typeof__(*(list)->items) *item = (list)->items;                                         \
         item && item < (list)->items + (list)->count; item++)

#define ILAP_INDEX(item, list) ((size_t)((item) - (list)->items))

void *ilap_grow(ilap_arena *arena, void *items, size_t count, size_t *capacity, size_t size)
    __attribute__((returns_nonnull));

typedef ILAP_LIST(const char *) ilap_strings;
