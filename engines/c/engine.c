/* C targets: the model is a shared library that implements adapter.h. */
#include <string.h>

#include "formats/identify.h"
#include "plan/engine.h"

/* ELF; Mach-O, for one architecture or several; and a DLL. */
static bool is_library(const char *path, ilap_bytes file) {
    (void)path;
    return ilap_has_magic(file, 0, "\177ELF") || ilap_has_magic(file, 0, "\xCF\xFA\xED\xFE") ||
           ilap_has_magic(file, 0, "\xCA\xFE\xBA\xBE") ||
           (ilap_has_magic(file, 0, "MZ") && memchr(file.data, 0, file.size));
}

static const ilap_file_format library = {
    .name = "a C target", .target = "c", .recognises = is_library};

const ilap_engine ilap_c_target = {.name = "c",
                                   .formats = {&library},
                                   .traits = ILAP_RUNS_USER_CODE | ILAP_TAKES_TENSORS |
                                             ILAP_TAKES_REQUESTS | ILAP_TAKES_DEVICE};
