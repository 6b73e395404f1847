#include "result/load.h"

#include <math.h>
#include <string.h>

#include "core/base/text.h"
#include "core/document/text.h"
#include "formats/identify.h"
#include "plan/variant.h"
#include "result/json.h"
#include "result/read.h"
#include "result/skim.h"

#define MOST_BYTES ((size_t)512 << 20)
/* Always false. */
static bool hint_how_to_save(ilap_error *error, const char *more) {
    ilap_arena arena = {0};
    ilap_buffer others = {.arena = &arena};
    ILAP_EACH (engine, &ilap_engines)
        if ((*engine)->importer)
            ilap_buffer_printf(&others, ", or from %s's %s", (*engine)->importer->tool,
                               (*engine)->importer->flags);
    ilap_error_hint(error, "A result comes from --json%s.%s", ilap_buffer_text(&others), more);
    ilap_arena_free(&arena);
    return false;
}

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
        hint_how_to_save(error, " Keep stderr out of the file.");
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

/* What the forms cannot say. */
static bool check_references(const ilap_result *result, ilap_error *error) {
    if (result->variants.count > ILAP_MAX_VARIANTS)
        return ILAP_FAIL(error, "it has more than %d variants", ILAP_MAX_VARIANTS);
    ILAP_EACH (variant, &result->variants) {
        const char *name = variant->name, *baseline = variant->speedup.baseline;
        if (ilap_find_variant(result, name) != variant)
            return ILAP_FAIL(error, "two variants are named '%s'", name);
        if (ilap_variant_is_ok(variant) ? isnan(variant->latency_ns.count) : !variant->error)
            return ILAP_FAIL(error, "'%s' has neither latency_ns nor an error", name);
        if (baseline && !ilap_find_variant(result, baseline))
            return ILAP_FAIL(error, "the baseline '%s' is missing", baseline);
        if (ilap_baseline_name(variant) && !ilap_find_baseline(result, variant))
            return ILAP_FAIL(error, "the baseline '%s' is missing", ilap_baseline_name(variant));
    }
    ILAP_EACH (job, &result->jobs) {
        if (job->result && (job->result->jobs.items || !job->result->variants.items))
            return ILAP_FAIL(error, "the result of '%s' is not a job's", job->name);
        if (job->result && !check_references(job->result, error)) return false;
    }
    ILAP_EACH (series, &result->series)
        if (!ilap_is_sound_series(series))
            return ILAP_FAIL(error, "the series of '%s' lacks points", series->name);
    ILAP_EACH (lead, &result->leads)
        if (!ilap_find_variant(result, lead->name) ||
            !ilap_find_variant(result, lead->speedup.baseline))
            return ILAP_FAIL(error, "a variant that leads[] names is missing");
    return true;
}

static bool check_format(json_t *json, ilap_error *error) {
    ilap_json_set(json, "format", ilap_unquote(json_object_get(json, "format")));
    const json_t *format = json_object_get(json, "format");
    if (json_number_value(format) > ILAP_RESULT_FORMAT) {
        ilap_error_set(error, "is a result of format %g, and this inferlap reads up to %d",
                       json_number_value(format), ILAP_RESULT_FORMAT);
        return ILAP_HINT(error, "Open it with a newer inferlap.");
    }
    if (json_is_number(format) && json_object_get(json, "experiment")) return true;
    ilap_error_set(error, "is JSON, but not a result");
    return hint_how_to_save(error, "");
}

static const ilap_importer *find_importer(const json_t *first) {
    ILAP_EACH (engine, &ilap_engines)
        if ((*engine)->importer && (*engine)->importer->recognises(first))
            return (*engine)->importer;
    return NULL;
}

/* The message continues a sentence that starts with the file's name. */
static ilap_result *interpret(ilap_arena *arena, const json_t *values, ilap_error *error) {
    json_t *first = json_array_get(values, 0);
    const ilap_importer *importer = find_importer(first);
    if (importer) {
        ilap_result *imported = importer->convert(arena, values, error);
        if (!imported) ilap_error_context(error, "is from %s, but cannot be used", importer->tool);
        return imported;
    }
    if (json_array_size(values) > 1 && json_object_get(first, "experiment")) {
        ilap_error_set(error, "holds %zu results, one after another", json_array_size(values));
        ilap_error_hint(error, "Save each to a file of its own.");
        return NULL;
    }
    if (!(first ? check_format(first, error) : ILAP_FAIL(error, "is empty"))) return NULL;

    ilap_result *result = ilap_read_result(arena, first, error);
    if (result && check_references(result, error)) return result;
    ilap_error_context(error, "is a damaged result");
    return NULL;
}

ilap_result *ilap_load_result(ilap_arena *arena, const char *path, ilap_error *error) {
    return ilap_load_part(arena, path, ILAP_WITH_SAMPLES, &(bool){false}, error);
}

ilap_result *ilap_load_part(ilap_arena *arena, const char *path, ilap_result_part part,
                            bool *is_foreign, ilap_error *error) {
    ilap_arena scratch = {0};
    ilap_buffer text;
    bool readable =
        ilap_read_document(&scratch, ilap_equal(path, "-") ? "/dev/stdin" : path, "a result",
                           MOST_BYTES, &text, error) &&
        ilap_check_not_placeholder(path, (ilap_bytes){(const uint8_t *)text.data, text.size},
                                   "a result", error);
    if (!readable && strstr(error->message, "web page")) hint_how_to_save(error, "");
    if (readable && part == ILAP_FIGURES_ALONE) ilap_empty_samples(&text);
    ilap_error cause;
    json_t *values = readable ? parse_all(ilap_buffer_text(&text), text.size, &cause) : NULL;
    ilap_arena_free(&scratch);
    const json_t *first = json_array_get(values, 0);
    *is_foreign = first && !json_object_get(first, "experiment") && !find_importer(first);
    ilap_result *result = values ? interpret(arena, values, &cause) : NULL;
    if (readable && !result) {
        ilap_error_set(error, "%s %s", path, cause.message);
        ilap_error_hint(error, "%s", cause.hint);
    }
    json_decref(values);
    return result;
}
