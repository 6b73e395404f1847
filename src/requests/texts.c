#include "requests/texts.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/buffer.h"
#include "core/base/suggest.h"
#include "core/base/text.h"
#include "requests/fields.h"

enum { DEEPEST_FIELD = 4 };

json_t *ilap_find_field(const json_t *record, const char *field) {
    for (;;) {
        size_t length = strcspn(field, ".");
        json_t *whole = json_object_get(record, field),
               *part = json_is_array(record) && length && strspn(field, "0123456789") == length
                           ? json_array_get(record, strtoul(field, NULL, 10))
                           : json_object_getn(record, field, length);
        if (whole || !field[length]) return whole ? whole : part;
        record = part;
        field += length + 1;
    }
}

void ilap_drop_field(ilap_arena *arena, json_t *record, const char *field) {
    if (json_object_del(record, field) != 0)
        json_object_del(record, ilap_split(arena, field, '.').items[0]);
}

/* OpenAI's name, or else ShareGPT's. */
static const json_t *part_of(const json_t *message, const char *name, const char *other_name) {
    const json_t *part = json_object_get(message, name);
    return part ? part : json_object_get(message, other_name);
}

static const char *speaker_of(const json_t *message) {
    return json_string_value(part_of(message, "role", "from"));
}

static bool is_chat(const json_t *value) { return speaker_of(json_array_get(value, 0)); }

static void add_line(ilap_buffer *text, const json_t *line) {
    if (json_is_string(line))
        ilap_buffer_printf(text, "%s%s", text->size ? "\n" : "", json_string_value(line));
}

/* A last message by the model is the answer, and no part of the prompt. */
static const char *join_chat(ilap_arena *arena, const json_t *messages) {
    ilap_buffer text = {.arena = arena};
    size_t count = json_array_size(messages);
    const char *last = speaker_of(json_array_get(messages, count - 1));
    count -= count > 1 && (ilap_equal(last, "assistant") || ilap_equal(last, "gpt"));
    for (size_t i = 0; i < count; i++) {
        const json_t *content = part_of(json_array_get(messages, i), "content", "value");
        add_line(&text, content);
        for (size_t part = 0; part < json_array_size(content); part++)
            add_line(&text, json_object_get(json_array_get(content, part), "text"));
    }
    return ilap_buffer_text(&text);
}

const char *ilap_text_in(ilap_arena *arena, const json_t *record, const char *field,
                         ilap_error *error) {
    const json_t *value = ilap_find_field(record, field);
    if (is_chat(value)) return join_chat(arena, value);
    if (json_is_string(value)) return json_string_value(value);
    ilap_error_set(error, value ? "its field '%s' is not text" : "it has no field '%s'", field);
    if (json_is_array(value) || json_is_object(value))
        ilap_error_hint(error, "Name a part of it, as in --field %s.%s.", field,
                        json_object_size(value)
                            ? json_object_iter_key(json_object_iter((json_t *)value))
                            : "0");
    return NULL;
}

bool ilap_is_file_name(ilap_arena *arena, const ilap_request_set *set, const char *text,
                       bool takes_text) {
    return text && ilap_kind_of_file(text) &&
           ((!takes_text && !strchr(text, ' ')) || ilap_file_named_in(arena, set, text));
}

/* The fields of the first record. */
typedef struct {
    ilap_arena *arena;
    const ilap_request_set *set;
    bool takes_text;
    ilap_strings names;
    ilap_strings cells; /* that hold a text or a chat, and are in no list */
    ilap_strings texts; /* that do, and do not spell a number; also the first of a list */
    ilap_strings files;
} survey;

/* NOLINTNEXTLINE(misc-no-recursion): to DEEPEST_FIELD */
static void add_fields(survey *s, const char *name, json_t *value, size_t depth, bool is_in_list) {
    json_t *typed = ilap_typed_value(s->set, value), *inner;
    const char *key, *text = json_string_value(typed);
    if (name) ILAP_PUSH(s->arena, &s->names, name);
    if (!is_in_list && (json_is_string(value) || is_chat(value)))
        ILAP_PUSH(s->arena, &s->cells, name);
    if (text || is_chat(value)) ILAP_PUSH(s->arena, &s->texts, name);
    if (!is_in_list && ilap_is_file_name(s->arena, s->set, text, s->takes_text))
        ILAP_PUSH(s->arena, &s->files, name);
    json_decref(typed);
    if (depth == DEEPEST_FIELD || is_chat(value)) return;
    if (json_array_size(value))
        add_fields(s, ilap_format(s->arena, "%s.0", name), json_array_get(value, 0), depth + 1,
                   true);
    json_object_foreach (value, key, inner)
        add_fields(s, name ? ilap_format(s->arena, "%s.%s", name, key) : ilap_strdup(s->arena, key),
                   inner, depth + 1, is_in_list);
}

bool ilap_list_asked_fields(ilap_arena *arena, const ilap_request_set *set, const char *asked,
                            ilap_strings *fields, ilap_error *error) {
    json_t *record = ilap_read_record(set, 0, error);
    if (!record) return false;
    ilap_strings parts = ilap_find_field(record, asked) ? (ilap_strings){&asked, 1, 0}
                                                        : ilap_split(arena, asked, ',');
    survey s = {arena, set};
    const char *missing = NULL;
    add_fields(&s, NULL, record, 0, false);
    ILAP_EACH (part, &parts) {
        const char *name = ilap_trim(arena, *part);
        ILAP_PUSH(arena, fields, name);
        if (!missing && !ilap_find_field(record, name)) missing = name;
    }
    json_decref(record);
    if (!missing) return true;
    ilap_error_set(error, "--field: %s has no field '%s'", ilap_name_request(arena, set, 0),
                   missing);
    return ilap_hint_names(error, missing, &s.names, "Its fields are");
}

/* By the last part of its name. */
static const char *find_name(const ilap_strings *names, const char *wanted) {
    const char *found = NULL;
    ILAP_EACH (name, names) {
        const char *dot = strrchr(*name, '.');
        if (strcasecmp(*name, wanted) == 0) return *name;
        if (!found && dot && strcasecmp(dot + 1, wanted) == 0) found = *name;
    }
    return found;
}

static bool choose_usual(ilap_arena *arena, const ilap_strings *names, ilap_strings *fields) {
    static const char *const pairs[][2] = {{"text", "text_pair"},     {"sentence1", "sentence2"},
                                           {"premise", "hypothesis"}, {"question", "context"},
                                           {"query", "passage"},      {"query", "document"}},
                             *const singles[] = {"messages", "conversations", "text",
                                                 "prompt",   "sentence",      "question",
                                                 "query",    "instruction",   "input",
                                                 "inputs",   "content"};
    for (size_t i = 0; i < ILAP_COUNT(pairs) && !fields->count; i++) {
        const char *first = find_name(names, pairs[i][0]), *second = find_name(names, pairs[i][1]);
        if (!first || !second) continue;
        ILAP_PUSH(arena, fields, first);
        ILAP_PUSH(arena, fields, second);
    }
    for (size_t i = 0; i < ILAP_COUNT(singles) && !fields->count; i++)
        if (find_name(names, singles[i])) ILAP_PUSH(arena, fields, find_name(names, singles[i]));
    return fields->count;
}

bool ilap_choose_text_fields(ilap_arena *arena, const ilap_request_set *set, bool takes_text,
                             ilap_strings *fields, ilap_error *error) {
    json_t *record = ilap_read_record(set, 0, error);
    survey s = {arena, set, takes_text};
    if (!record) return false;
    add_fields(&s, NULL, record, 0, false);
    json_decref(record);
    if (s.files.count != 1 && choose_usual(arena, &s.cells, fields)) return true;
    ilap_strings found = s.files.count == 1 ? s.files : s.texts;
    /* A table with no heading would lose its first request to it. */
    if (found.count == 1 && set->separator && s.names.count == 1 &&
        strpbrk(found.items[0], " ./")) {
        ilap_error_set(error, "%s starts with '%.60s', which may be a heading or a request",
                       set->path, found.items[0]);
        return ILAP_HINT(error,
                         "Name the column with --field, or add a first line that says 'text'.");
    }
    if (found.count > 1) {
        ilap_error_set(error, "%s has text in several fields: '%s'", set->path,
                       ilap_join(arena, &found, "', '"));
        return ILAP_HINT(error, "Choose one with --field, or a pair with --field A,B.");
    }
    if (found.count && !ilap_contains(&s.cells, found.items[0])) {
        ilap_error_set(error, "%s has its text in a list", ilap_name_request(arena, set, 0));
        return ILAP_HINT(error, "Save a request a line, or take the first with --field %s.",
                         found.items[0]);
    }
    *fields = found;
    return true;
}
