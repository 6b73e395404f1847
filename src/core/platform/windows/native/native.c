#include "native.h"

#include <ctype.h>
#include <locale.h>
#include <windows.h>

static bool is_separator(char letter) { return letter == '/' || letter == '\\'; }

/* "C:\", "\\server\share\" or "\". */
size_t ilap_root_length(const char *path) {
    if (isalpha((unsigned char)path[0]) && path[1] == ':') return is_separator(path[2]) ? 3 : 2;
    if (!is_separator(path[0]) || !is_separator(path[1])) return is_separator(path[0]);
    size_t length = 2;
    for (int part = 0; part < 2; part++) {
        length += strcspn(path + length, ILAP_SEPARATORS);
        length += path[length] != '\0';
    }
    return length;
}

wchar_t *ilap_native_path(const char *path) {
    int count = MultiByteToWideChar(CP_UTF8, 0, path, -1, NULL, 0);
    wchar_t *wide = calloc((size_t)count + 1, sizeof *wide);
    if (!wide) abort();
    MultiByteToWideChar(CP_UTF8, 0, path, -1, wide, count);
    for (wchar_t *at = wide; *at; at++)
        if (*at == L'/') *at = L'\\';
    return wide;
}

/* A library that is loaded late and by name, as DirectML.dll is, would else come from System32. */
void ilap_prefer_libraries_beside(const char *library) {
    wchar_t *given = ilap_native_path(library), *name = wcsrchr(given, L'\\'), folder[PATH_MAX];
    if (name) name[1] = L'\0';
    if (GetFullPathNameW(name ? given : L".", PATH_MAX, folder, NULL) < PATH_MAX)
        SetDllDirectoryW(folder);
    free(given);
}

/* By name, since a user's MinGW may be older than the function. */
bool ilap_cpu_is_x86(void) {
    BOOL (*ask)(HANDLE, USHORT *, USHORT *) =
        (void *)GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "IsWow64Process2");
    USHORT process, machine;
    return !ask || !ask(GetCurrentProcess(), &process, &machine) ||
           machine == IMAGE_FILE_MACHINE_AMD64;
}

/* MinGW's strtod follows the locale, so the decimal point is changed to the locale's. */
double ilap_read_plain_real(const char *text, char **end) {
    char *copy = strndup(text, strcspn(text, ",")), *point = copy ? strchr(copy, '.') : NULL, *rest;
    if (!copy) abort();
    if (point) *point = *localeconv()->decimal_point;
    double value = strtod(copy, &rest);
    if (end) *end = (char *)text + (rest - copy);
    free(copy);
    return value;
}
