#include "core/document/text.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/files.h"

static bool read_bytes(const char *path, size_t most_bytes, ilap_buffer *bytes, ilap_error *error) {
    enum { CHUNK = 1 << 16 };
    int fd = ilap_open_to_read(path);
    ssize_t got = fd < 0 ? -1 : 1;
    struct stat status;
    bool is_huge = fd >= 0 && fstat(fd, &status) == 0 && (uint64_t)status.st_size > most_bytes;
    while (got > 0 && !is_huge && bytes->size <= most_bytes) {
        size_t had = bytes->size;
        got = read(fd, ilap_buffer_extend(bytes, CHUNK), CHUNK);
        ilap_buffer_truncate(bytes, had + (size_t)ILAP_MAX(got, 0));
    }
    int cause = errno;
    if (fd >= 0) close(fd);
    if (got < 0 && cause == ENOENT) return ILAP_FAIL(error, "%s does not exist", path);
    if (got < 0) return ILAP_FAIL(error, "cannot read %s: %s", path, strerror(cause));
    return !got || ILAP_FAIL(error, "%s is larger than the limit of %s", path,
                             ilap_format_size(bytes->arena, (double)most_bytes));
}

/* With no mark, the zero half of the first ASCII letter tells. */
const char *ilap_wide_encoding(const void *bytes, size_t size) {
    const unsigned char *start = bytes;
    if (size < 2) return NULL;
    if ((start[0] == 0xFF && start[1] == 0xFE) || (start[0] && !start[1])) return "UTF-16LE";
    return (start[0] == 0xFE && start[1] == 0xFF) || (!start[0] && start[1]) ? "UTF-16BE" : NULL;
}

/* A file cut within a character loses that one, and its parser then finds it cut short. */
static bool convert(const char *encoding, ilap_buffer *text) {
    ilap_buffer narrow = {.arena = text->arena};
    size_t in_left = text->size, room = text->size / 2 * 3, out_left = room;
    char *in = text->data, *out = ilap_buffer_extend(&narrow, room);
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return false;
    bool whole = iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1 || errno == EINVAL;
    iconv_close(converter);
    ilap_buffer_truncate(&narrow, room - out_left);
    *text = narrow;
    return whole;
}

bool ilap_read_document(ilap_arena *arena, const char *path, const char *wanted, size_t most_bytes,
                        ilap_buffer *text, ilap_error *error) {
    *text = (ilap_buffer){.arena = arena};
    if (!read_bytes(path, most_bytes, text, error)) return false;
    const char *encoding = ilap_wide_encoding(text->data, text->size);
    if ((encoding && !convert(encoding, text)) || strlen(ilap_buffer_text(text)) != text->size)
        return ILAP_FAIL(error, "%s is a binary file, not %s", path, wanted);
    if (ilap_starts_with(ilap_buffer_text(text), "\xEF\xBB\xBF")) {
        memmove(text->data, text->data + 3, text->size - 3);
        ilap_buffer_truncate(text, text->size - 3);
    }
    return true;
}
