/* A C target: one matrix-vector product, in two phases. docs/reference/targets.md explains it.
 *
 *     cc -O2 -shared -fPIC -I"$PREFIX/include" matvec.c -o matvec.so
 *     inferlap phases ./matvec.so --shape x=2048
 */
#include <inferlap/adapter.h>

#include <stdlib.h>

static const ilap_host *host;
static const float *x;
static float *matrix, *y;
static size_t side;

static int open_model(const ilap_host *given, const char *path, void **state) {
    (void)path, (void)state;
    host = given;
    const ilap_tensor *input = host->input(0);
    if (!input || input->type != ILAP_FLOAT32 || !input->size_bytes)
        return host->fail("it needs a float32 input", "Give one, as in --shape x=2048.");
    x = input->data;
    side = input->size_bytes / sizeof *x;
    matrix = calloc(side * (side + 1), sizeof *matrix);
    if (!matrix) return host->fail("the matrix does not fit in memory", NULL);
    y = matrix + side * side;
    for (size_t i = 0; i < side * side; i++) matrix[i] = (float)(i % 7) - 3;
    host->placement("cpu", ILAP_ALL_NODES);
    host->effective("threads", "1");
    return 0;
}

static int run(void *state) {
    (void)state;
    host->begin_phase("multiply");
    for (size_t row = 0; row < side; row++) {
        float sum = 0;
        for (size_t i = 0; i < side; i++) sum += matrix[row * side + i] * x[i];
        y[row] = sum;
        if (row == 0) host->mark("first row", NULL, 0);
    }
    host->end_phase("multiply");

    host->begin_phase("relu");
    for (size_t row = 0; row < side; row++) y[row] = y[row] > 0 ? y[row] : 0;
    host->end_phase("relu");
    return 0;
}

static int read_outputs(void *state) {
    (void)state;
    host->output(&(ilap_tensor){"y", ILAP_FLOAT32, 1, {(int64_t)side}, y, side * sizeof *y});
    return 0;
}

static void close_model(void *state) {
    (void)state;
    free(matrix);
}

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {.size = sizeof adapter,
                                         .open = open_model,
                                         .run = run,
                                         .read_outputs = read_outputs,
                                         .close = close_model};
    return &adapter;
}
