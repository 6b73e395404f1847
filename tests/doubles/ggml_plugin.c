/* Makes a plugin of the CPU backend that conda's ggml links in. Built plainly, it is that plugin.
 * Built with HIDES_LINKED_BACKEND and preloaded, it keeps ggml from registering the backend itself.
 */
#include <dlfcn.h>
#include <stddef.h>

static void *real_backend(void) {
    void *(*get)(void);
    *(void **)&get = dlsym(dlopen("libggml-cpu.so.0", RTLD_NOW), "ggml_backend_cpu_reg");
    return get();
}

#ifdef HIDES_LINKED_BACKEND
void *ggml_backend_cpu_reg(void);
void *ggml_backend_cpu_reg(void) {
    static int calls;
    return calls++ ? real_backend() : NULL;
}
#else
void *ggml_backend_init(void);
void *ggml_backend_init(void) { return real_backend(); }
#endif
