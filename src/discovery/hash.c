#include "discovery/hash.h"

#include <errno.h>
#include <openssl/evp.h>
#include <string.h>
#include <unistd.h>

#include "core/base/buffer.h"
#include "core/platform/files.h"
#include "core/platform/signals.h"

static bool digest_file(int fd, EVP_MD_CTX *context) {
    char chunk[1 << 16];
    ssize_t got = -1;
    if (!EVP_DigestInit_ex(context, EVP_sha256(), NULL)) return false;
    while (!ilap_interrupted() && (got = read(fd, chunk, sizeof chunk)) > 0)
        EVP_DigestUpdate(context, chunk, (size_t)got);
    return got == 0;
}

static const char *in_hex(ilap_arena *arena, const unsigned char *digest, unsigned size) {
    ilap_buffer hex = {.arena = arena};
    for (unsigned i = 0; i < size; i++) ilap_buffer_printf(&hex, "%02x", digest[i]);
    return ilap_buffer_text(&hex);
}

const char *ilap_hash_bytes(ilap_arena *arena, const void *bytes, size_t count) {
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    if (!EVP_Digest(bytes, count, digest, &size, EVP_sha256(), NULL)) ilap_out_of_memory();
    return in_hex(arena, digest, size);
}

const char *ilap_hash_text(ilap_arena *arena, const char *text) {
    return ilap_hash_bytes(arena, text, strlen(text));
}

static ilap_arena *memory;
static ilap_strings remembered; /* paths and hashes in turn */

void ilap_remember_hashes(ilap_arena *arena) {
    memory = arena;
    remembered = (ilap_strings){0};
}

const char *ilap_hash_file_afresh(ilap_arena *arena, const char *path, ilap_error *error) {
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    if (!context) ilap_out_of_memory();
    unsigned char digest[EVP_MAX_MD_SIZE];
    unsigned size = 0;
    int fd = ilap_open_to_read(path);
    bool done = fd >= 0 && digest_file(fd, context) && EVP_DigestFinal_ex(context, digest, &size);
    if (!done) ilap_error_set(error, "cannot read %s: %s", path, strerror(errno));
    if (fd >= 0) close(fd);
    EVP_MD_CTX_free(context);
    return done ? in_hex(arena, digest, size) : NULL;
}

const char *ilap_hash_file(ilap_arena *arena, const char *path, ilap_error *error) {
    for (size_t i = 0; i < remembered.count; i += 2)
        if (strcmp(remembered.items[i], path) == 0) return remembered.items[i + 1];
    const char *hash = ilap_hash_file_afresh(arena, path, error);
    if (hash && memory) {
        ILAP_PUSH(memory, &remembered, ilap_strdup(memory, path));
        ILAP_PUSH(memory, &remembered, ilap_strdup(memory, hash));
    }
    return hash;
}
