#include "requests/records.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/document/csv.h"
#include "core/platform/signals.h"
#include "discovery/hash.h"
#include "formats/identify.h"
#include "requests/fields.h"

/* An array is parsed whole. */
enum { LARGEST_ARRAY_MIB = 128 };

typedef struct {
    ilap_arena *arena;
    ilap_request_set *set;
    ilap_line_reader lines;
    FILE *spool;
    size_t offset;
} spooler;

static json_t *as_record(json_t *value) {
    if (json_is_object(value)) return value;
    return json_pack("{so}", json_is_string(value) ? ILAP_TEXT_FIELD : ILAP_VALUES_FIELD, value);
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser limits the depth */
static void list_named_files(spooler *s, json_t *value) {
    const char *key, *name = json_string_value(value);
    json_t *inner;
    if (name && ilap_kind_of_file(name) &&
        (name = ilap_file_named_in(s->arena, s->set, ilap_strdup(s->arena, name))))
        ILAP_PUSH(s->arena, &s->set->named_files, name);
    json_object_foreach (value, key, inner) list_named_files(s, inner);
}

/* Takes over the value. */
static bool add_record(spooler *s, json_t *value, size_t line, ilap_error *error) {
    json_t *record = as_record(value);
    char *text = json_dumps(record, JSON_COMPACT | (s->set->separator ? 0 : JSON_SORT_KEYS));
    list_named_files(s, record);
    json_decref(record);
    if (!text) ilap_out_of_memory();
    size_t size = strlen(text);
    bool is_written = fprintf(s->spool, "%s\n", text) > 0;
    free(text);
    if (!is_written) return ILAP_FAIL(error, "cannot write %s: %s", s->set->spool, strerror(errno));
    if (ilap_interrupted()) return ILAP_FAIL(error, "interrupted");
    if (s->set->places.count == ILAP_MOST_REQUESTS) {
        ilap_error_set(error, "%s has more than %d requests, which is the limit", s->set->path,
                       ILAP_MOST_REQUESTS);
        return ILAP_HINT(error, "A random sample gives the same figures, as from 'shuf -n 10000'.");
    }
    ILAP_PUSH(s->arena, &s->set->places, {NULL, line, s->offset, size});
    s->offset += size + 1;
    return true;
}

static json_t *parse(const spooler *s, const char *text, size_t first_line, ilap_error *error) {
    json_error_t cause;
    json_t *value = json_loads(text, JSON_DECODE_ANY | JSON_REJECT_DUPLICATES, &cause);
    if (!value)
        ilap_error_set(error, "%s:%zu: it is not valid JSON: %s", s->set->path,
                       first_line + (size_t)ILAP_MAX(cause.line, 1) - 1, cause.text);
    return value;
}

static bool read_array(spooler *s, const char *line, ilap_error *error) {
    ilap_buffer text = {.arena = &s->lines.arena};
    size_t first_line = s->lines.number;
    for (; line && text.size >> 20 < LARGEST_ARRAY_MIB; line = ilap_next_line(&s->lines, error))
        ilap_buffer_printf(&text, "%s\n", line);
    if (line) {
        ilap_error_set(error, "%s is a JSON array larger than the limit of %d MiB", s->set->path,
                       LARGEST_ARRAY_MIB);
        return ILAP_HINT(error, "Save it as JSONL, with a request a line.");
    }
    json_t *array = s->lines.has_failed ? NULL : parse(s, text.data, first_line, error);
    bool sound = array != NULL;
    s->set->is_array = true;
    for (size_t i = 0; sound && i < json_array_size(array); i++)
        sound = add_record(s, json_incref(json_array_get(array, i)), i + 1, error);
    json_decref(array);
    return sound;
}

static bool is_json_object(const char *line) {
    json_t *value = json_loads(line, 0, NULL);
    bool is_object = json_is_object(value);
    json_decref(value);
    return is_object;
}

/* With no extension to go by, as from a pipe, the first line tells. */
static bool holds_json(const char *path, const char *first) {
    return ilap_ends_with(path, ".jsonl") || ilap_ends_with(path, ".ndjson") ||
           ilap_ends_with(path, ".json") ||
           (!ilap_ends_with(path, ".txt") && is_json_object(first));
}

/* In JSONL, an array on a line of its own is one request's values. */
static bool starts_array(const char *path, const char *first) {
    if (*first != '[' || !holds_json(path, first)) return false;
    char next = first[1 + strspn(first + 1, " \t")];
    return ilap_ends_with(path, ".json") || next == '{' || !next;
}

static bool read_lines(spooler *s, ilap_error *error) {
    const char *path = s->set->path;
    bool is_json = false, sound = true;
    for (const char *line; sound && (line = ilap_next_line(&s->lines, error));) {
        ilap_arena scratch = {0};
        line = ilap_trim(&scratch, line);
        bool is_first = *line && !s->set->places.count;
        if (is_first) {
            is_json = holds_json(path, line);
            sound = ilap_check_not_placeholder(
                path, (ilap_bytes){(const uint8_t *)line, strlen(line)}, "the requests", error);
        }
        if (sound && is_first && starts_array(path, line)) {
            sound = read_array(s, line, error);
        } else if (sound && *line) {
            json_t *value = is_json ? parse(s, line, s->lines.number, error) : json_string(line);
            sound = value && add_record(s, value, s->lines.number, error);
            if (!value)
                ilap_error_hint(
                    error,
                    "The file must be one JSON array, or have one whole JSON value on each line.");
        }
        ilap_arena_free(&scratch);
    }
    return sound && !s->lines.has_failed;
}

static bool are_numbers(const ilap_request_set *set, const ilap_strings *cells) {
    bool are_all = true;
    ILAP_EACH (cell, cells) {
        json_t *text = json_string(*cell), *typed = ilap_typed_value(set, text);
        are_all &= json_is_number(typed);
        json_decref(typed);
        json_decref(text);
    }
    return are_all;
}

/* pandas names its columns 0, 1, 2 where they have no names. */
static bool counts_up(ilap_arena *arena, const ilap_strings *cells) {
    ILAP_EACH (cell, cells)
        if (!ilap_equal(*cell, ilap_format(arena, "%zu", ILAP_INDEX(cell, cells)))) return false;
    return cells->count > 2;
}

static bool add_row(spooler *s, const ilap_strings *names, const ilap_strings *cells, size_t line,
                    ilap_error *error) {
    size_t filled = cells->count;
    while (filled > names->count && !*cells->items[filled - 1]) filled--;
    size_t named = names->count;
    while (named > filled && !*names->items[named - 1]) named--;
    if (filled != named) {
        ilap_error_set(error, "%s:%zu: it has %zu cell%s, and the first row has %zu", s->set->path,
                       line, filled, ilap_plural(filled), names->count);
        return ILAP_HINT(error, "%s",
                         filled > named ? "Put quotes round a cell that holds the separator." : "");
    }
    json_t *record = json_object();
    for (size_t i = 0; i < filled; i++)
        if (*names->items[i])
            json_object_set_new(record, names->items[i], json_string(cells->items[i]));
    return add_record(s, record, line, error);
}

static bool check_names(const spooler *s, const ilap_strings *names, size_t line,
                        ilap_error *error) {
    json_t *seen = json_object();
    bool sound = true;
    ILAP_EACH (name, names) {
        if (sound && **name && json_object_get(seen, *name))
            sound =
                ILAP_FAIL(error, "%s:%zu: two columns are named '%s'", s->set->path, line, *name);
        json_object_set_new(seen, *name, json_true());
    }
    json_decref(seen);
    return sound;
}

static bool read_table(spooler *s, ilap_error *error) {
    ilap_csv_reader table = {&s->lines, ilap_ends_with(s->set->path, ".tsv") ? '\t' : 0};
    ilap_strings names, cells;
    if (!ilap_next_row(s->arena, &table, &names, error)) return !s->lines.has_failed;
    s->set->separator = table.separator;
    if (are_numbers(s->set, &names) && !counts_up(s->arena, &names)) {
        cells = names;
        names = (ilap_strings){0};
        for (size_t i = 0; i < cells.count; i++)
            ILAP_PUSH(s->arena, &names, ilap_format(s->arena, "column %zu", i + 1));
        if (!add_row(s, &names, &cells, table.line, error)) return false;
    }
    bool sound = check_names(s, &names, table.line, error), has_row = true;
    while (sound && has_row) {
        ilap_arena scratch = {0};
        has_row = ilap_next_row(&scratch, &table, &cells, error);
        sound = has_row ? add_row(s, &names, &cells, table.line, error) : !s->lines.has_failed;
        ilap_arena_free(&scratch);
    }
    return sound;
}

bool ilap_spool_records(ilap_arena *arena, ilap_request_set *set, ilap_error *error) {
    set->spool = ilap_path_join(arena, set->folder, "records");
    spooler s = {arena, set, .spool = fopen(set->spool, "we")};
    if (!s.spool) return ILAP_FAIL(error, "cannot write %s: %s", set->spool, strerror(errno));
    bool is_table = ilap_ends_with(set->path, ".csv") || ilap_ends_with(set->path, ".tsv"),
         sound = ilap_open_lines(&s.lines, set->path, error) &&
                 (is_table ? read_table : read_lines)(&s, error);
    if (s.lines.has_failed && strstr(error->message, "binary"))
        ilap_error_hint(
            error,
            "Requests come as a folder, or as a text, JSONL or CSV file. Unpack or export it.");
    ilap_close_lines(&s.lines);
    if (fclose(s.spool) != 0 && sound)
        return ILAP_FAIL(error, "cannot write %s: %s", set->spool, strerror(errno));
    if (sound && !set->places.count) return ILAP_FAIL(error, "%s holds no requests", set->path);
    return sound && (set->sha256 = ilap_hash_file_afresh(arena, set->spool, error));
}
