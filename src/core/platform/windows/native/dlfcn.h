/* Loading libraries. One that is named by its path finds those that it needs beside itself first.
 */
#pragma once

enum { RTLD_NOW = 0, RTLD_LOCAL = 0, RTLD_NOLOAD = 4 };
#define RTLD_DEFAULT ((void *)0)

typedef struct Dl_info {
    const char *dli_fname; /* lasts until the next call */
} Dl_info;

void *dlopen(const char *name, int flags);
void *dlsym(void *library, const char *name);
int dlclose(void *library);
/* Of the latest dlopen() that failed. */
char *dlerror(void);
int dladdr(const void *address, Dl_info *info);
