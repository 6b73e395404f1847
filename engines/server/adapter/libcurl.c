#include "libcurl.h"

#include <dlfcn.h>

#include "symbols.h"

struct curl_functions curl;

/* The build defines CURL_LIBRARY as the name that the loader knows it by. */
bool load_curl(void) {
    void *library = dlopen(CURL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return fail("Run 'apt install libcurl4' or 'dnf install libcurl'.",
                    "measuring a server takes libcurl, which does not load: %s", dlerror());
#define FIND(name)                                                                                 \
    find_optional_symbol(library, "curl_" #name, (void *)&curl.name);                              \
    if (!curl.name) return fail(NULL, "this libcurl is too old: it has no curl_" #name);
    CURL_FUNCTIONS(FIND)
    return true;
}
