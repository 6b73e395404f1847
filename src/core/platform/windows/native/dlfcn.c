#include "dlfcn.h"

#include <windows.h>

#include <psapi.h>

#include "native.h"

static char failure[PATH_MAX + 512];

/* Windows says only that "the module" was not found, so this finds which of its imports that is. */
static const char *find_missing_import(const wchar_t *path, char *name, size_t capacity) {
    const char *base = (const char *)LoadLibraryExW(path, NULL, DONT_RESOLVE_DLL_REFERENCES);
    if (!base) return NULL;
    const IMAGE_NT_HEADERS *headers = (const void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    DWORD start =
        headers->OptionalHeader.DataDirectory[IMAGE_DIRECTORY_ENTRY_IMPORT].VirtualAddress;
    *name = '\0';
    for (const IMAGE_IMPORT_DESCRIPTOR *import = (const void *)(base + start);
         start && import->Name && !*name; import++) {
        HMODULE needed = LoadLibraryA(base + import->Name);
        if (needed)
            FreeLibrary(needed);
        else
            snprintf(name, capacity, "%s", base + import->Name);
    }
    FreeLibrary((HMODULE)base);
    return *name ? name : NULL;
}

static void explain(const char *name, const wchar_t *path, DWORD code) {
    char cause[256];
    if (code == ERROR_MOD_NOT_FOUND && find_missing_import(path, cause, sizeof cause)) {
        snprintf(failure, sizeof failure, "%s needs %s, which is missing or does not load", name,
                 cause);
    } else if (code == ERROR_BAD_EXE_FORMAT) {
        snprintf(failure, sizeof failure,
                 "%s, or a library that it needs, is for another kind of CPU or system", name);
    } else {
        ilap_describe_windows_error(code, cause, sizeof cause);
        snprintf(failure, sizeof failure, "%s: %s", name, cause);
    }
}

void *dlopen(const char *name, int flags) {
    wchar_t *given = ilap_native_path(name), full[PATH_MAX];
    bool is_path = wcschr(given, L'\\') && GetFullPathNameW(given, PATH_MAX, full, NULL) < PATH_MAX;
    const wchar_t *path = is_path ? full : given;
    HMODULE library = NULL;
    if (flags & RTLD_NOLOAD)
        GetModuleHandleExW(0, path, &library);
    else if (!(library = LoadLibraryExW(path, NULL, is_path ? LOAD_WITH_ALTERED_SEARCH_PATH : 0)))
        explain(name, path, GetLastError());
    free(given);
    return library;
}

void *dlsym(void *library, const char *name) {
    HMODULE all[1024] = {library};
    DWORD size = sizeof *all;
    FARPROC found = NULL;
    if (library == RTLD_DEFAULT) EnumProcessModules(GetCurrentProcess(), all, sizeof all, &size);
    for (size_t i = 0; !found && i < size / sizeof *all && i < ARRAYSIZE(all); i++)
        found = GetProcAddress(all[i], name);
    return (void *)found;
}

int dlclose(void *library) { return !FreeLibrary(library); }

char *dlerror(void) { return failure; }

int dladdr(const void *address, Dl_info *info) {
    static char path[PATH_MAX];
    HMODULE library;
    info->dli_fname = path;
    return GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS |
                                  GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                              address, &library) &&
           GetModuleFileNameA(library, path, sizeof path);
}
