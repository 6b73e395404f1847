#include "core/platform/windows/handles.h"

#include "core/platform/raw_files.h"

wchar_t *ilap_widen(ilap_arena *arena, const char *text, size_t size) {
    wchar_t *wide = ILAP_NEW(arena, wchar_t, size + 1);
    MultiByteToWideChar(CP_UTF8, 0, text, (int)size, wide, (int)size);
    return wide;
}

char *ilap_narrow(ilap_arena *arena, const wchar_t *text) {
    size_t capacity = 3 * wcslen(text) + 1;
    char *narrow = ILAP_NEW(arena, char, capacity);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, (int)capacity, NULL, NULL);
    return narrow;
}

const char *ilap_wine_version(void) {
    const char *(*get)(void) =
        (void *)GetProcAddress(GetModuleHandleW(L"ntdll.dll"), "wine_get_version");
    return get ? get() : NULL;
}

const char *ilap_windows_error(ilap_arena *arena) {
    char text[512];
    ilap_describe_windows_error(GetLastError(), text, sizeof text);
    return ilap_strdup(arena, text);
}

bool ilap_write_to_handle(HANDLE handle, const void *data, size_t size) {
    DWORD written;
    for (const char *at = data; size; at += written, size -= written)
        if (!WriteFile(handle, at, (DWORD)ILAP_MIN(size, ILAP_LARGEST_TRANSFER), &written, NULL))
            return !ilap_fail_as_windows_did();
    return true;
}
