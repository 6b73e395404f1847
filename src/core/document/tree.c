#include "core/document/tree.h"

#include <string.h>
#include <strings.h>
#include <yaml.h>

#include "core/base/text.h"
#include "core/document/text.h"

/* Aliases count each time that they are used, so a small file cannot stand for a huge one. */
enum { MOST_BYTES = 1 << 20, MOST_NODES = 200000, MOST_KEYS = 2000, MOST_ANCHORS = 2000 };
enum { BYTES_PER_NODE = 64, DEEPEST = 32 };

typedef struct {
    const char *name;
    ilap_tree node;
    size_t weight, height;
} anchor;

typedef struct {
    ilap_arena *arena;
    const char *path, *text;
    yaml_parser_t parser;
    yaml_event_t event;
    ILAP_LIST(anchor) anchors;
    size_t nodes, deepest;
    ilap_error *error;
} reader;

static size_t line_at(const char *text, size_t offset) {
    size_t line = 1;
    for (size_t i = 0; i < offset && text[i]; i++) line += text[i] == '\n';
    return line;
}

static bool advance(reader *r) {
    const yaml_parser_t *parser = &r->parser;
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event)) return true;
    const char *problem = parser->problem ? parser->problem : "it cannot be read";
    if (parser->error == YAML_READER_ERROR) {
        ilap_error_set(r->error, "%s:%zu: it is not UTF-8 text (%s)", r->path,
                       line_at(r->text, parser->problem_offset), problem);
        return ILAP_HINT(r->error, "Save it as UTF-8.");
    }
    ilap_error_set(r->error, "%s:%zu: it is not valid YAML: %s", r->path,
                   parser->problem_mark.line + 1, problem);
    if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        ilap_error_hint(r->error, "That was %s, from line %zu.", parser->context,
                        parser->context_mark.line + 1);
    if (strchr(r->text, '\t') && (strstr(problem, "tab") || strstr(problem, "cannot start")))
        ilap_error_hint(r->error, "YAML indents with spaces, not tabs.");
    if (strstr(r->text, "\xC2\xA0"))
        ilap_error_hint(r->error,
                        "It has a no-break space, as text from a web page may. Retype it.");
    if (strstr(problem, "escape") || strstr(problem, "hexdecimal"))
        ilap_error_hint(r->error, "Put text that has backslashes in single quotes.");
    return false;
}

const ilap_tree *ilap_tree_child(const ilap_tree *map, const char *key) {
    ILAP_EACH (child, &map->children)
        if (ilap_equal(child->key, key)) return child;
    return NULL;
}

const char *ilap_tree_place(ilap_arena *arena, const ilap_tree *node) {
    return ilap_format(arena, "%s:%zu%s%s", node->path, node->line, node->key ? ": " : "",
                       node->key ? node->key : "");
}

static bool refuse(const reader *r, const ilap_tree *node, const char *why) {
    return ILAP_FAIL(r->error, "%s: %s", ilap_tree_place(r->arena, node), why);
}

static bool refuse_past(const reader *r, const ilap_tree *node, const char *what, int limit) {
    return refuse(r, node, ilap_format(r->arena, "%s, and the limit is %d", what, limit));
}

static bool merge(const reader *r, ilap_tree *map, const ilap_tree *from) {
    if (from->kind != ILAP_TREE_MAP && from->kind != ILAP_TREE_LIST)
        return refuse(r, from, "only a map can be merged");
    ILAP_EACH (child, &from->children) {
        if (from->kind == ILAP_TREE_LIST && !merge(r, map, child)) return false;
        if (map->children.count >= MOST_KEYS)
            return refuse_past(r, map, "it has too many keys", MOST_KEYS);
        if (from->kind == ILAP_TREE_MAP && !ilap_tree_child(map, child->key))
            ILAP_PUSH(r->arena, &map->children, *child);
    }
    return true;
}

static bool read_node(reader *r, size_t depth, ilap_tree *node);

static bool read_map(reader *r, size_t depth, ilap_tree *map) {
    ilap_tree merged = {.kind = ILAP_TREE_LIST}, key, value;
    while (advance(r)) {
        if (r->event.type == YAML_MAPPING_END_EVENT) return merge(r, map, &merged);
        if (!read_node(r, depth, &key) || !advance(r) || !read_node(r, depth, &value)) return false;
        if (key.kind != ILAP_TREE_TEXT) return refuse(r, &key, "a key must be a word");
        if (map->children.count >= MOST_KEYS)
            return refuse_past(r, map, "it has too many keys", MOST_KEYS);
        value.key = ilap_trim(r->arena, key.text);
        value.line = key.line;
        const ilap_tree *twin = ilap_tree_child(map, value.key);
        if (twin)
            return refuse(r, &value, ilap_format(r->arena, "it is on line %zu too", twin->line));
        ilap_tree *into = ilap_equal(value.key, "<<") ? &merged : map;
        ILAP_PUSH(r->arena, &into->children, value);
    }
    return false;
}

static bool read_list(reader *r, size_t depth, ilap_tree *list) {
    for (ilap_tree item; advance(r);) {
        if (r->event.type == YAML_SEQUENCE_END_EVENT) return true;
        if (!read_node(r, depth, &item)) return false;
        ILAP_PUSH(r->arena, &list->children, item);
    }
    return false;
}

static bool read_alias(reader *r, size_t depth, ilap_tree *node) {
    const char *name = (const char *)r->event.data.alias.anchor;
    for (size_t i = r->anchors.count; i-- > 0;) {
        if (!ilap_equal(r->anchors.items[i].name, name)) continue;
        r->nodes += r->anchors.items[i].weight;
        r->deepest = ILAP_MAX(r->deepest, depth + r->anchors.items[i].height);
        if (r->nodes > MOST_NODES)
            return refuse_past(r, node, "its aliases make too many values", MOST_NODES);
        if (r->deepest > DEEPEST) return refuse_past(r, node, "it nests too deep", DEEPEST);
        *node = r->anchors.items[i].node;
        return true;
    }
    return refuse(r, node, ilap_format(r->arena, "no &%s stands before this alias", name));
}

static bool read_scalar(const reader *r, ilap_tree *node) {
    const char *text = (const char *)r->event.data.scalar.value;
    bool is_null = r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                   (!*text || ilap_equal(text, "~") || strcasecmp(text, "null") == 0);
    node->kind = is_null ? ILAP_TREE_NULL : ILAP_TREE_TEXT;
    node->text = ilap_strdup(r->arena, text);
    return strlen(text) == r->event.data.scalar.length || refuse(r, node, "it has a NUL in it");
}

/* From the event at hand. */
static bool read_node(reader *r, size_t depth, ilap_tree *node) {
    const yaml_event_t *event = &r->event;
    *node = (ilap_tree){.path = r->path, .line = event->start_mark.line + 1};
    if (event->type == YAML_ALIAS_EVENT) return read_alias(r, depth, node);
    if (depth > DEEPEST) return refuse_past(r, node, "it nests too deep", DEEPEST);
    bool is_scalar = event->type == YAML_SCALAR_EVENT,
         is_map = event->type == YAML_MAPPING_START_EVENT;
    const yaml_char_t *label = is_scalar ? event->data.scalar.anchor
                               : is_map  ? event->data.mapping_start.anchor
                                         : event->data.sequence_start.anchor;
    const char *name = label ? ilap_strdup(r->arena, (const char *)label) : NULL;
    size_t before = r->nodes, deepest_before = r->deepest;
    r->nodes += 1 + (is_scalar ? event->data.scalar.length / BYTES_PER_NODE : 0);
    r->deepest = depth;
    if (r->nodes > MOST_NODES) return refuse_past(r, node, "it has too many values", MOST_NODES);
    node->kind = is_map ? ILAP_TREE_MAP : ILAP_TREE_LIST;
    if (!(is_scalar ? read_scalar(r, node) : (is_map ? read_map : read_list)(r, depth + 1, node)))
        return false;
    if (name && r->anchors.count == MOST_ANCHORS)
        return refuse_past(r, node, "it has too many anchors", MOST_ANCHORS);
    if (name)
        ILAP_PUSH(r->arena, &r->anchors, {name, *node, r->nodes - before, r->deepest - depth});
    r->deepest = ILAP_MAX(r->deepest, deepest_before);
    return true;
}

/* A "---" with nothing after it is no second document. */
static bool read_stream(reader *r, ilap_tree *root) {
    while (advance(r)) {
        ilap_tree node;
        if (r->event.type == YAML_STREAM_END_EVENT) return true;
        if (r->event.type != YAML_DOCUMENT_START_EVENT) continue;
        if (!advance(r) || !read_node(r, 0, &node)) return false;
        if (node.kind && root->kind) return refuse(r, &node, "a second YAML document starts here");
        if (node.kind) *root = node;
    }
    return false;
}

bool ilap_read_tree(ilap_arena *arena, const char *path, const char *wanted, ilap_tree *root,
                    ilap_error *error) {
    ilap_buffer text;
    *root = (ilap_tree){.path = path, .line = 1};
    if (!ilap_read_document(arena, path, wanted, MOST_BYTES, &text, error)) return false;
    reader r = {.arena = arena, .path = path, .text = ilap_buffer_text(&text), .error = error};
    if (!yaml_parser_initialize(&r.parser)) ilap_out_of_memory();
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)r.text, text.size);
    bool sound = read_stream(&r, root);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    return sound;
}
