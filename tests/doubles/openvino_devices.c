/* An OpenVINO with an integrated GPU.0, a discrete GPU.1 and an NPU, which all compute on the CPU.
 * It is linked to the real library, which gives every other function. AUTO chooses GPU.0. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

int ov_core_compile_model(const void *, const void *, const char *, size_t, void **, ...);
int ov_core_get_property(const void *, const char *, const char *, char **);
int ov_compiled_model_get_property(const void *, const char *, char **);
int ov_infer_request_set_tensor(void *, const char *, const void *);
void ov_free(const char *);

static char device[64];

static int answer(const char *text, char **value) {
    *value = (char *)text;
    return 0;
}

/* The answers here are not allocated, and the real ones are few. */
void ov_free(const char *text) { (void)text; }

int ov_core_compile_model(const void *core, const void *model, const char *name, size_t count,
                          void **compiled, ...) {
    (void)count;
    snprintf(device, sizeof device, "%s",
             strncmp(name, "AUTO", 4) == 0 || strcmp(name, "GPU") == 0 ? "GPU.0" : name);
    return REAL(ov_core_compile_model)(core, model, "CPU", 2, compiled, "INFERENCE_PRECISION_HINT",
                                       "f32");
}

int ov_core_get_property(const void *core, const char *name, const char *key, char **value) {
    if (strcmp(key, "DEVICE_TYPE") == 0)
        return answer(strcmp(name, "GPU.1") == 0 ? "discrete" : "integrated", value);
    if (strcmp(key, "FULL_DEVICE_NAME") == 0)
        return answer(strcmp(name, "GPU.1") == 0 ? "Arc"
                      : *name == 'G'             ? "Iris"
                                                 : "AI Boost",
                      value);
    return REAL(ov_core_get_property)(core, name, key, value);
}

int ov_compiled_model_get_property(const void *compiled, const char *key, char **value) {
    if (strcmp(key, "EXECUTION_DEVICES") == 0) return answer(device, value);
    if (strcmp(device, "NPU") == 0) return -1;
    return REAL(ov_compiled_model_get_property)(compiled, key, value);
}

int ov_infer_request_set_tensor(void *request, const char *name, const void *tensor) {
    fprintf(stderr, "%s copies %s in each call\n", device, name);
    return REAL(ov_infer_request_set_tensor)(request, name, tensor);
}
