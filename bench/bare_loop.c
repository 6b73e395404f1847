/* The least that a program can do to time bench/subjects.py's tiny model. It prints its median call
 * in nanoseconds, and its peak memory in bytes. */
#include "onnxruntime.h"

#include <string.h>

enum { WARMUP = 5000, CALLS = 5000 };

static void check(OrtStatus *status) {
    if (!status) return;
    fprintf(stderr, "%s\n", real.GetErrorMessage(status));
    exit(1);
}

static int ascending(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void ignore(void *context, unsigned severity, const char *category, const char *id,
                   const char *location, const char *message) {
    (void)context, (void)severity, (void)category, (void)id, (void)location, (void)message;
}

static long peak_bytes(void) {
    char line[256];
    long kib = 0;
    FILE *status = fopen("/proc/self/status", "r");
    while (status && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0) kib = strtol(line + 6, NULL, 10);
    if (status) fclose(status);
    return 1024 * kib;
}

int main(int argc, char **argv) {
    static float x[8] = {1, 2, 3, 4, 5, 6, 7, 8};
    static double times_ns[CALLS];
    const char *input_name = "x", *output_name = "y";
    OrtEnv *env;
    OrtSessionOptions *options;
    OrtSession *session;
    OrtMemoryInfo *memory;
    OrtValue *input, *output = NULL;
    if (argc != 2) return 2;
    load_real();
    check(real.CreateEnvWithCustomLogger(ignore, NULL, ORT_LOG_WARNING, "bare", &env));
    check(real.CreateSessionOptions(&options));
    check(real.SetIntraOpNumThreads(options, 1));
    check(real.CreateSession(env, argv[1], options, &session));
    check(real.CreateCpuMemoryInfo(ORT_DEVICE_ALLOCATOR, ORT_MEMORY_DEFAULT, &memory));
    check(real.CreateTensorWithDataAsOrtValue(memory, x, sizeof x, (const int64_t[]){1, 8}, 2, 1,
                                              &input));
    for (int call = -WARMUP; call < CALLS; call++) {
        double start_ns = now_ns();
        if (output) real.ReleaseValue(output);
        output = NULL;
        check(real.Run(session, NULL, &input_name, (const OrtValue *const *)&input, 1, &output_name,
                       1, &output));
        if (call >= 0) times_ns[call] = now_ns() - start_ns;
    }
    qsort(times_ns, CALLS, sizeof *times_ns, ascending);
    printf("%.0f %ld\n", times_ns[CALLS / 2], peak_bytes());
    return 0;
}
