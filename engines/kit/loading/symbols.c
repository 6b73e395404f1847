#include "symbols.h"

#include "native.h"

#include <dlfcn.h>
#include <string.h>

/* Where it lies, not a copy: it finds its plugins beside itself. */
void *open_runtime(void) {
    if (!*setting("runtime")) {
        fail(NULL, "this adapter is part of inferlap, and no model");
        return NULL;
    }
    void *library = dlopen(setting("runtime"), RTLD_NOW | RTLD_LOCAL);
    if (!library)
        fail("If it needs other libraries, name their folder with --env " ILAP_LOADER_PATH "=...",
             "cannot load the runtime: %s", dlerror());
    return library;
}

void find_optional_symbol(void *library, const char *name, void *function) {
    void *address = dlsym(library, name);
    memcpy(function, (void *)&address, sizeof address);
}

bool find_symbol(void *library, const char *name, void *function, const char *runtime) {
    find_optional_symbol(library, name, function);
    return dlsym(library, name) ||
           fail("Name another build with --runtime. In quotes with a model, that flag is for that "
                "model alone.",
                "%s is not %s: it has no %s", setting("runtime"), runtime, name);
}
