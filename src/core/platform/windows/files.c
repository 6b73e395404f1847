#include "core/platform/raw_files.h"

#include <errno.h>

#include "core/base/text.h"
#include "core/platform/files.h"
#include "core/platform/save.h"
#include "core/platform/windows/handles.h"
#include "native.h"

#include <ntsecapi.h>

#define SHARED (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Unlike open(), this lets others replace or remove the file meanwhile. */
static int open_file(const char *path, DWORD access, DWORD how) {
    HANDLE file = CreateFileA(path, access, SHARED, NULL, how, FILE_ATTRIBUTE_NORMAL, NULL);
    if (file != INVALID_HANDLE_VALUE) return _open_osfhandle((intptr_t)file, _O_NOINHERIT);
    ilap_fail_as_windows_did();
    if (errno == EACCES && ilap_is_folder(path)) errno = EISDIR;
    return -1;
}

static bool identify(const char *path, BY_HANDLE_FILE_INFORMATION *identity) {
    HANDLE file =
        CreateFileA(path, 0, SHARED, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE) return false;
    bool is_known = GetFileInformationByHandle(file, identity);
    CloseHandle(file);
    return is_known;
}

bool ilap_same_file(const char *a, const char *b) {
    BY_HANDLE_FILE_INFORMATION first, second;
    return identify(a, &first) && identify(b, &second) &&
           first.dwVolumeSerialNumber == second.dwVolumeSerialNumber &&
           first.nFileIndexHigh == second.nFileIndexHigh &&
           first.nFileIndexLow == second.nFileIndexLow;
}

/* In wide letters, since a name may take more bytes than the narrow call has room for. */
ilap_strings ilap_read_folder(ilap_arena *arena, const char *folder) {
    ilap_strings names = {0};
    WIN32_FIND_DATAW entry;
    wchar_t *pattern = ilap_native_path(ilap_path_join(arena, folder, "*"));
    HANDLE listing = FindFirstFileW(pattern, &entry);
    free(pattern);
    if (listing == INVALID_HANDLE_VALUE) return names;
    do ILAP_PUSH(arena, &names, ilap_narrow(arena, entry.cFileName));
    while (FindNextFileW(listing, &entry));
    FindClose(listing);
    return names;
}

void ilap_remove_tree(const char *folder) {
    DWORD attributes = GetFileAttributesA(folder);
    if (attributes == INVALID_FILE_ATTRIBUTES) return;
    if (!(attributes & FILE_ATTRIBUTE_DIRECTORY)) {
        DeleteFileA(folder);
        return;
    }
    ilap_arena arena = {0};
    ilap_strings names = attributes & FILE_ATTRIBUTE_REPARSE_POINT
                             ? (ilap_strings){0}
                             : ilap_list_folder(&arena, folder);
    ILAP_EACH (name, &names) ilap_remove_tree(ilap_path_join(&arena, folder, *name));
    RemoveDirectoryA(folder);
    ilap_arena_free(&arena);
}

/* Windows removes the file as its holder ends, however that is. */
bool ilap_claim_folder(const char *folder) {
    ilap_arena arena = {0};
    HANDLE claim = CreateFileA(ilap_path_join(&arena, folder, ".claimed"), GENERIC_WRITE, 0, NULL,
                               OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, NULL);
    bool is_held = claim == INVALID_HANDLE_VALUE && GetLastError() == ERROR_SHARING_VIOLATION;
    ilap_arena_free(&arena);
    return !is_held;
}

const char *ilap_read_link(ilap_arena *arena, const char *path) {
    (void)arena, (void)path;
    return NULL;
}

int ilap_open_to_read(const char *path) {
    if (!ilap_equal(path, "/dev/stdin")) return open_file(path, GENERIC_READ, OPEN_EXISTING);
    _setmode(STDIN_FILENO, _O_BINARY);
    return dup(STDIN_FILENO);
}

int ilap_open_without_waiting(const char *path) { return ilap_open_to_read(path); }

const void *ilap_map_descriptor(int fd, size_t size) {
    HANDLE mapping = CreateFileMappingW(ilap_handle_of(fd), NULL, PAGE_READONLY, 0, 0, NULL);
    const void *data = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size) : NULL;
    if (!data) ilap_fail_as_windows_did();
    if (mapping) CloseHandle(mapping);
    return data;
}

void ilap_unmap_file(ilap_bytes *bytes) {
    if (bytes->size) UnmapViewOfFile(bytes->data);
    *bytes = (ilap_bytes){0};
}

/* Names such as NUL and CON stand for devices in any folder. A script from another system may
 * name its three. */
bool ilap_is_stream(const char *path) {
    char full[PATH_MAX] = "";
    GetFullPathNameA(path, sizeof full, full, NULL);
    return ilap_starts_with(full, "\\\\.\\") || ilap_equal(path, "/dev/null") ||
           ilap_equal(path, "/dev/stdout") || ilap_equal(path, "/dev/stderr");
}

int ilap_open_stream(const char *path) {
    if (ilap_equal(path, "/dev/stdout")) return dup(STDOUT_FILENO);
    if (ilap_equal(path, "/dev/stderr")) return dup(STDERR_FILENO);
    return open_file(ilap_equal(path, "/dev/null") ? "NUL" : path, GENERIC_WRITE, OPEN_EXISTING);
}

int ilap_create_unique(char *pattern, size_t suffix_length) {
    enum { LETTERS = 6 };
    for (char *letters = pattern + strlen(pattern) - suffix_length - LETTERS;;) {
        unsigned char drawn[LETTERS] = {0};
        RtlGenRandom(drawn, sizeof drawn);
        for (size_t i = 0; i < LETTERS; i++) letters[i] = (char)('a' + drawn[i] % 26);
        int fd = open_file(pattern, GENERIC_WRITE, CREATE_NEW);
        if (fd >= 0 || errno != EEXIST) return fd;
    }
}

/* A new file inherits its folder's. */
void ilap_take_permissions(int fd, const char *replaced) { (void)fd, (void)replaced; }

bool ilap_flush(int fd) {
    return FlushFileBuffers(ilap_handle_of(fd)) || !ilap_fail_as_windows_did();
}

/* A console takes bytes in a code page that other programs share, so it is given wide letters. */
static bool write_to_console(HANDLE console, const char *text, size_t size) {
    ilap_arena arena = {0};
    const wchar_t *wide = ilap_widen(&arena, text, size);
    DWORD left = (DWORD)MultiByteToWideChar(CP_UTF8, 0, text, (int)size, NULL, 0), written;
    for (; left && WriteConsoleW(console, wide, left, &written, NULL); wide += written)
        left -= written;
    if (left) ilap_fail_as_windows_did();
    ilap_arena_free(&arena);
    return !left;
}

/* Past the C runtime, which would turn each line's end into two bytes. */
bool ilap_write_all(int fd, const void *data, size_t size) {
    HANDLE handle = ilap_handle_of(fd);
    return GetConsoleMode(handle, &(DWORD){0}) ? write_to_console(handle, data, size)
                                               : ilap_write_to_handle(handle, data, size);
}

const char *ilap_temporary_folder(void) {
    static char folder[PATH_MAX];
    const char *chosen = getenv("TMPDIR");
    if (chosen && ilap_is_folder(chosen)) return chosen;
    DWORD length = GetTempPathA(sizeof folder, folder);
    if (length > ilap_root_length(folder)) folder[length - 1] = '\0';
    return folder;
}

const char *ilap_spare_folder(size_t index) { return index ? NULL : "."; }
