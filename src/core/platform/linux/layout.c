#include "core/platform/posix/layout.h"

const ilap_system_layout ilap_layout = {
    ILAP_POSIX_LAYOUT, .library_names = ILAP_NAMES("lib%s.so", "lib%s.so.*"),
    /* Unlike the newer kind, this run path outranks LD_LIBRARY_PATH, which may hold another build.
     */
    .linker_flags = ILAP_NAMES("-lm", "-Wl,--disable-new-dtags"),
    .how_to_get_compiler = "Run 'apt install gcc libc6-dev' or 'dnf install gcc'"};
