#include "saved/load.h"

#include "base/text.h"
#include "document/text.h"
#include "result/build.h"
#include "result/json.h"
#include "saved/llama_bench.h"
#include "saved/quoted.h"
#include "saved/schema.h"

#include <string.h>

#define MOST_BYTES ((size_t)512 << 20)
#define SAVE_ONE "A result comes from --json, or from llama-bench's -o json or -o jsonl."

static void explain(const char *text, size_t offset, size_t size, const json_error_t *cause,
                    ilap_error *error) {
    int line = cause->line;
    for (size_t i = 0; i < offset; i++) line += text[i] == '\n';
    size_t at = offset + (size_t)cause->position;
    bool is_at_end = at + strspn(text + ILAP_MIN(at, size), " \r\n") >= size &&
                     !strstr(cause->text, "near '}'") && !strstr(cause->text, "near ']'");
    bool starts_well = strchr("{[", text[strspn(text, " \t\r\n")]);
    if (starts_well && (json_error_code(cause) == json_error_premature_end_of_input || is_at_end)) {
        ilap_error_set(error, "is cut short: it ends at line %d, in the middle of its JSON", line);
        ilap_error_hint(error, "Copy it again, or measure again.");
    } else if (json_error_code(cause) == json_error_stack_overflow) {
        ilap_error_set(error, "nests too deep at line %d, and the limit is %d", line,
                       JSON_PARSER_MAX_DEPTH);
    } else if (json_error_code(cause) == json_error_invalid_utf8) {
        ilap_error_set(error, "is not UTF-8 or UTF-16 text, at line %d", line);
    } else {
        ilap_error_set(error, "is not JSON, at line %d: %s", line, cause->text);
        ilap_error_hint(error, SAVE_ONE " Keep stderr out of the file.");
    }
}

/* All the JSON values in the text, with an array standing for its items. */
static json_t *parse_all(const char *text, size_t size, ilap_error *error) {
    json_t *values = json_array();
    for (size_t offset = 0; (offset += strspn(text + offset, " \t\r\n")) < size;) {
        json_error_t cause;
        json_t *value = json_loadb(text + offset, size - offset, JSON_DISABLE_EOF_CHECK, &cause);
        if (!value) {
            explain(text, offset, size, &cause, error);
            json_decref(values);
            return NULL;
        }
        (json_is_array(value) ? json_array_extend : json_array_append)(values, value);
        json_decref(value);
        offset += (size_t)cause.position;
    }
    return values;
}

/* What a schema cannot say. */
static bool check_references(const json_t *result, ilap_error *error) {
    if (json_array_size(ilap_get(result, "variants")) > ILAP_MAX_VARIANTS)
        return ILAP_FAIL(error, "it has more than %d variants", ILAP_MAX_VARIANTS);
    ILAP_EACH_JSON (variant, ilap_get(result, "variants")) {
        const char *name = ilap_get_text(variant, "name"),
                   *baseline = ilap_get_text(variant, "speedup.baseline");
        if (ilap_find_variant(result, name) != variant)
            return ILAP_FAIL(error, "two variants are named '%s'", name);
        if (!ilap_get(variant, ilap_variant_is_ok(variant) ? "latency_ns" : "error"))
            return ILAP_FAIL(error, "'%s' has neither latency_ns nor an error", name);
        if (baseline && !ilap_find_variant(result, baseline))
            return ILAP_FAIL(error, "the baseline '%s' is missing", baseline);
    }
    ILAP_EACH_JSON (job, ilap_get(result, "jobs")) {
        const json_t *own = ilap_get(job, "result");
        if (own && (ilap_get(own, "jobs") || !ilap_get(own, "variants")))
            return ILAP_FAIL(error, "the result of '%s' is not a job's",
                             ilap_get_text(job, "name"));
        if (own && !check_references(own, error)) return false;
    }
    ILAP_EACH_JSON (lead, ilap_get(result, "leads"))
        if (!ilap_find_variant(result, ilap_get_text(lead, "name")) ||
            !ilap_find_variant(result, ilap_get_text(lead, "speedup.baseline")))
            return ILAP_FAIL(error, "a variant that leads[] names is missing");
    return true;
}

static bool check_result(json_t *result, ilap_error *error) {
    json_t *unquoted = ilap_unquote(ilap_get(result, "format"));
    if (unquoted) json_object_set_new(result, "format", unquoted);
    double format = ilap_get_number(result, "format");
    if (format > ILAP_RESULT_FORMAT) {
        ilap_error_set(error, "is a result of format %g, and this inferlap reads up to %d", format,
                       ILAP_RESULT_FORMAT);
        return ILAP_HINT(error, "Open it with a newer inferlap.");
    }
    if (isnan(format) || !ilap_get(result, "experiment")) {
        ilap_error_set(error, "is JSON, but not a result");
        return ILAP_HINT(error, SAVE_ONE);
    }
    if (!ilap_check_schema(result, error) || !check_references(result, error))
        return ILAP_CONTEXT(error, "is a damaged result");
    ilap_unquote_settings(result);
    return true;
}

/* The message continues a sentence that starts with the file's name. */
static json_t *parse_result(const char *text, size_t size, ilap_error *error) {
    json_t *values = parse_all(text, size, error), *result = NULL,
           *first = json_array_get(values, 0);
    if (ilap_is_llama_bench_row(first)) {
        result = ilap_convert_llama_bench(values, error);
        if (!result) ilap_error_context(error, "is from llama-bench, but cannot be used");
    } else if (json_array_size(values) > 1 && ilap_get(first, "experiment")) {
        ilap_error_set(error, "holds %zu results, one after another", json_array_size(values));
        ilap_error_hint(error, "Save each to a file of its own.");
    } else if (values && !first) {
        ilap_error_set(error, "is empty");
    } else if (values && check_result(first, error)) {
        result = json_incref(first);
    }
    json_decref(values);
    return result;
}

json_t *ilap_load_result(const char *path, ilap_error *error) {
    ilap_arena arena = {0};
    ilap_buffer text;
    bool readable =
        ilap_read_document(&arena, ilap_equal(path, "-") ? "/dev/stdin" : path, "a result",
                           MOST_BYTES, &text, error) &&
        ilap_check_not_placeholder(path, (ilap_bytes){(const uint8_t *)text.data, text.size},
                                   "a result", error);
    if (!readable && strstr(error->message, "web page")) ilap_error_hint(error, SAVE_ONE);
    ilap_error cause;
    json_t *result = readable ? parse_result(ilap_buffer_text(&text), text.size, &cause) : NULL;
    if (readable && !result) {
        ilap_error_set(error, "%s %s", path, cause.message);
        ilap_error_hint(error, "%s", cause.hint);
    }
    ilap_arena_free(&arena);
    return result;
}
