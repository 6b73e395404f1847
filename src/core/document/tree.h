/* A YAML file as a tree in which every node knows its line. */
#pragma once

#include "core/base/error.h"

typedef struct ilap_tree {
    enum { ILAP_TREE_NULL, ILAP_TREE_TEXT, ILAP_TREE_LIST, ILAP_TREE_MAP } kind;
    const char *key;  /* in a map */
    const char *text; /* as written: a number is left for its reader */
    struct {
        struct ilap_tree *items;
        size_t count, capacity;
    } children;
    const char *path;
    size_t line; /* of its key, if it has one */
} ilap_tree;

/* Aliases and merge keys are expanded. A file with nothing in it gives a null. `wanted` is what the
 * file should be, such as "a profile". */
bool ilap_read_tree(ilap_arena *arena, const char *path, const char *wanted, ilap_tree *root,
                    ilap_error *error);

/* NULL if the map lacks the key. */
const ilap_tree *ilap_tree_child(const ilap_tree *map, const char *key);

/* "p150.yaml:4: dispatch", to start a message with. */
const char *ilap_tree_place(ilap_arena *arena, const ilap_tree *node);
