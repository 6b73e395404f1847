/* Stands in for libcudart, in a version 99 that no machine has. Its device memory is the host's.
 *
 * Each copy writes a line to the file JOURNAL: "cudaMemcpy device=ID bytes=N library=PATH". Built
 * with PROVIDER, it is a provider's library instead, which needs that one and has no RUNPATH. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
int cudaSetDevice(int id);
int cudaMemcpy(void *to, const void *from, size_t size, int direction);
int cudaStreamSynchronize(void *stream);
#pragma GCC visibility pop

#ifndef PROVIDER
static int device = -1;

int cudaSetDevice(int id) {
    device = id;
    return 0;
}

int cudaMemcpy(void *to, const void *from, size_t size, int direction) {
    enum { MEMCPY_DEFAULT = 4, INVALID_DIRECTION = 21 };
    if (direction != MEMCPY_DEFAULT) return INVALID_DIRECTION;
    memcpy(to, from, size);
    Dl_info self;
    const char *path = getenv("JOURNAL");
    FILE *journal = path && dladdr(&device, &self) ? fopen(path, "a") : NULL;
    if (!journal) return 0;
    fprintf(journal, "cudaMemcpy device=%d bytes=%zu library=%s\n", device, size, self.dli_fname);
    return fclose(journal);
}

int cudaStreamSynchronize(void *stream) { return stream != NULL; }
#endif
