#include "core/platform/posix/layout.h"

const ilap_system_layout ilap_layout = {
    ILAP_POSIX_LAYOUT,
    .library_names = ILAP_NAMES("lib%s.dylib", "lib%s.*.dylib", "lib%s.so", "lib%s.so.*"),
    .linker_flags = ILAP_NAMES("-lm"), .how_to_get_compiler = "Run 'xcode-select --install'"};
