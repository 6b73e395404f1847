/* A runtime that is the real ONNX Runtime, but for two things:
 *
 *   PLANT    each call is stretched to this many times its own length, by a busy wait
 *   LEDGER   a file that gets the start and end of each span spent inside the runtime */
#include "onnxruntime.h"

#include <string.h>

#define INDEX(index, result, name, parameters) SLOT_##name = (index),
enum { ORT_SLOTS_16(INDEX) ORT_SLOTS_24(INDEX) };

static const ort_api_base *base;
static double factor, spans_ns[1 << 16][2];
static size_t spans;

static void note_span(double start_ns, double end_ns) {
    if (spans == sizeof spans_ns / sizeof *spans_ns) return;
    spans_ns[spans][0] = start_ns;
    spans_ns[spans++][1] = end_ns;
}

#define TIMED(call)                                                                                \
    do {                                                                                           \
        double start_ns = now_ns();                                                                \
        call;                                                                                      \
        note_span(start_ns, now_ns());                                                             \
    } while (0)

static OrtStatus *run(OrtSession *session, const OrtRunOptions *options,
                      const char *const *input_names, const OrtValue *const *inputs,
                      size_t input_count, const char *const *output_names, size_t output_count,
                      OrtValue **outputs) {
    double start_ns = now_ns();
    OrtStatus *status = real.Run(session, options, input_names, inputs, input_count, output_names,
                                 output_count, outputs);
    double end_ns = start_ns + factor * (now_ns() - start_ns);
    while (now_ns() < end_ns) {}
    note_span(start_ns, end_ns);
    return status;
}

static OrtStatus *create_env(ort_logger logger, void *context, unsigned level, const char *name,
                             OrtEnv **env) {
    OrtStatus *status;
    TIMED(status = real.CreateEnvWithCustomLogger(logger, context, level, name, env));
    return status;
}

static OrtStatus *create_session(const OrtEnv *env, const char *path,
                                 const OrtSessionOptions *options, OrtSession **session) {
    OrtStatus *status;
    TIMED(status = real.CreateSession(env, path, options, session));
    return status;
}

static void release_session(OrtSession *session) { TIMED(real.ReleaseSession(session)); }

static void release_env(OrtEnv *env) {
    TIMED(real.ReleaseEnv(env));
    const char *path = getenv("LEDGER");
    FILE *ledger = path ? fopen(path, "a") : NULL;
    if (!ledger) return;
    fwrite(spans_ns, sizeof *spans_ns, spans, ledger);
    fclose(ledger);
}

static const OrtApi *get_api(uint32_t version) {
    static void *table[SLOT_EpAssignedSubgraph_GetNodes + 1];
    memcpy((void *)table, base->GetApi(version), sizeof table);
    table[SLOT_Run] = (void *)run;
    table[SLOT_CreateEnvWithCustomLogger] = (void *)create_env;
    table[SLOT_CreateSession] = (void *)create_session;
    table[SLOT_ReleaseSession] = (void *)release_session;
    table[SLOT_ReleaseEnv] = (void *)release_env;
    return (const OrtApi *)table;
}

const ort_api_base *OrtGetApiBase(void);
const ort_api_base *OrtGetApiBase(void) {
    static ort_api_base own = {get_api};
    const char *planted = getenv("PLANT");
    factor = planted ? strtod(planted, NULL) : 1;
    TIMED(base = load_real());
    own.GetVersionString = base->GetVersionString;
    return &own;
}
