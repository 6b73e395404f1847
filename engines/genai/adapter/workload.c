#include "workload.h"

#include "tokenize.h"

#include <stdlib.h>
#include <string.h>

static bool make_generator(oga_workload *work) {
    if (work->generator) oga.OgaDestroyGenerator(work->generator);
    work->generator = NULL;
    return oga_check(oga.OgaCreateGenerator(work->model, work->parameters, &work->generator),
                     "GenAI cannot make a generator");
}

bool oga_prepare_workload(oga_workload *work, const OgaModel *model, bool is_on_device) {
    const char *failure = "GenAI refused the test's length";
    *work = (oga_workload){model, .test = plan_token_test(), .is_on_device = is_on_device};
    size_t checked = count_checked_tokens(&work->test),
           timed = work->test.prompt + work->test.generated,
           needed = work->test.depth + (timed > checked ? timed : checked);
    work->context =
        (size_t)setting_number("ctx_size") > needed ? (size_t)setting_number("ctx_size") : needed;
    if (work->context > (size_t)setting_number("positions") && setting_number("positions"))
        work->context = (size_t)setting_number("positions");
    draw_tokens(&work->test, (size_t)setting_number("vocabulary"));
    oga_find_first_token(model, &work->test.tokens[0]);
    report_number("ctx_size", (long)work->context);
    return oga_check(oga.OgaCreateGeneratorParams(model, &work->parameters), failure) &&
           oga_check(oga.OgaGeneratorParamsSetSearchNumber(work->parameters, "max_length",
                                                           (double)work->context),
                     failure) &&
           make_generator(work);
}

void oga_free_workload(oga_workload *work) {
    if (work->generator) oga.OgaDestroyGenerator(work->generator);
    if (work->parameters) oga.OgaDestroyGeneratorParams(work->parameters);
    free(work->test.tokens);
    free(work->runs);
    *work = (oga_workload){0};
}

/* Appending may return while a device is still at work: under TensorRT-RTX for the whole step, and
 * under CUDA while it converts the logits. Only fetching them waits. */
static bool await_logits(const oga_workload *work) {
    OgaTensor *logits;
    if (!work->is_on_device) return true;
    if (!oga_check(oga.OgaGenerator_GetLogits(work->generator, &logits), "GenAI gave no logits"))
        return false;
    oga.OgaDestroyTensor(logits);
    return true;
}

/* Runs the model, and returns when the logits are in the host's memory. */
static bool feed(oga_workload *work, size_t first, size_t count, oga_run_kind kind) {
    if (host->folder()) {
        work->runs = make_room(work->runs, work->run_count, &work->run_capacity, sizeof kind);
        work->runs[work->run_count++] = kind;
    }
    return oga_check(
               oga.OgaGenerator_AppendTokens(work->generator, work->test.tokens + first, count),
               "a call failed") &&
           await_logits(work);
}

/* Some kinds of model cannot go back, and get a new generator. */
bool oga_reset_workload(oga_workload *work) {
    if (work->depth_is_cached &&
        oga_try(oga.OgaGenerator_RewindTo(work->generator, work->test.depth)))
        return true;
    work->depth_is_cached = (!work->depth_is_cached || make_generator(work)) &&
                            (!work->test.depth || feed(work, 0, work->test.depth, OGA_UNTIMED));
    return work->depth_is_cached;
}

bool oga_run_workload(oga_workload *work) {
    if (work->test.prompt) {
        host->begin_phase("prompt");
        if (!feed(work, work->test.depth, work->test.prompt,
                  work->test.generated ? OGA_WITHIN_CALL : OGA_ENDS_CALL))
            return false;
        host->end_phase("prompt");
        host->token();
    }
    if (!work->test.generated) return true;
    host->begin_phase("generate");
    for (size_t i = 0; i < work->test.generated; i++) {
        if (!feed(work, work->test.depth + work->test.prompt + i, 1,
                  i + 1 < work->test.generated ? OGA_WITHIN_CALL : OGA_ENDS_CALL))
            return false;
        host->token();
    }
    host->end_phase("generate");
    return true;
}

bool oga_step(oga_workload *work) {
    return oga_reset_workload(work) && feed(work, work->test.depth, 1, OGA_UNTIMED);
}

/* Frees the tensor. False unless it holds just these rows, as float32. */
static bool take_rows(const oga_workload *work, OgaTensor *tensor, size_t rows, float *into) {
    int64_t shape[3];
    unsigned type;
    void *data;
    bool fits = oga_try(oga.OgaTensorGetType(tensor, &type)) && type == ILAP_FLOAT32 &&
                oga_try(oga.OgaTensorGetShape(tensor, shape, COUNT(shape))) && shape[0] == 1 &&
                shape[1] == (int64_t)rows && shape[2] == (int64_t)work->test.vocabulary &&
                oga_try(oga.OgaTensorGetData(tensor, &data));
    if (fits) memcpy(into, data, rows * work->test.vocabulary * sizeof *into);
    oga.OgaDestroyTensor(tensor);
    return fits;
}

static bool read_singly(oga_workload *work, size_t rows, float *values) {
    bool is_read = oga_reset_workload(work);
    for (size_t row = 0; is_read && row < rows; row++) {
        OgaTensor *tensor;
        is_read = feed(work, work->test.depth + row, 1, OGA_UNTIMED) &&
                  oga_check(oga.OgaGenerator_GetLogits(work->generator, &tensor),
                            "GenAI gave no logits") &&
                  (take_rows(work, tensor, 1, values + row * work->test.vocabulary) ||
                   fail(NULL, "GenAI's logits do not have the vocabulary's size"));
    }
    return is_read;
}

/* At once for a prompt, so that it runs the kernels that were timed, if the graph gives every
 * position. */
bool oga_report_outputs(oga_workload *work) {
    size_t rows = count_checked_tokens(&work->test);
    if (rows > work->context - work->test.depth) rows = work->context - work->test.depth;
    float *values = allocate(rows * work->test.vocabulary, sizeof *values);
    OgaTensor *tensor;
    bool is_read = (work->test.prompt && oga_reset_workload(work) &&
                    feed(work, work->test.depth, rows, OGA_UNTIMED) &&
                    oga_try(oga.OgaGenerator_GetOutput(work->generator, "logits", &tensor)) &&
                    take_rows(work, tensor, rows, values)) ||
                   read_singly(work, rows, values);
    if (is_read)
        host->output(&(ilap_tensor){"logits",
                                    ILAP_FLOAT32,
                                    2,
                                    {(int64_t)rows, (int64_t)work->test.vocabulary},
                                    values,
                                    rows * work->test.vocabulary * sizeof *values});
    free(values);
    return is_read;
}
