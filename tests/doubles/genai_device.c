/* A GenAI whose provider is a GPU that replays a captured graph, and is waited for only when the
 * logits are fetched. It is linked to the real library, which computes on the CPU. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

enum { STEP_US = 500000 };

void *OgaConfigAppendProvider(void *, const char *);
void *OgaModelGetDeviceType(const void *, const char **);
void OgaDestroyString(const char *);
void *OgaGenerator_SetRuntimeOption(void *, const char *, const char *);
void *OgaGenerator_GetLogits(void *, void **);

void *OgaConfigAppendProvider(void *config, const char *name) {
    (void)config, (void)name;
    return NULL;
}

void *OgaModelGetDeviceType(const void *model, const char **type) {
    (void)model;
    *type = "NvTensorRtRtx";
    return NULL;
}

void OgaDestroyString(const char *text) { (void)text; }

void *OgaGenerator_SetRuntimeOption(void *generator, const char *key, const char *value) {
    (void)generator, (void)key;
    FILE *profile = strcmp(value, "0") == 0 ? NULL : fopen(value, "w");
    if (profile)
        fputs("[{\"cat\": \"Session\", \"name\": \"model_run\"}]\n", profile), fclose(profile);
    return NULL;
}

void *OgaGenerator_GetLogits(void *generator, void **logits) {
    usleep(STEP_US);
    return REAL(OgaGenerator_GetLogits)(generator, logits);
}
