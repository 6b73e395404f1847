#include "core/platform/posix/layout.h"

#include "core/base/text.h"
#include "core/platform/files.h"
#include "native.h"

ilap_strings ilap_system_prefixes(ilap_arena *arena) {
    return ilap_split_path_list(
        arena, ilap_format(arena, "%s:/usr/local:/opt/homebrew:/usr",
                           getenv("HOMEBREW_PREFIX") ? getenv("HOMEBREW_PREFIX") : ""));
}

ilap_strings ilap_loader_folders(ilap_arena *arena) {
    return ilap_split_path_list(arena, getenv(ILAP_LOADER_PATH));
}

const char *ilap_system_cache_folder(ilap_arena *arena) {
    const char *home = getenv(ILAP_HOME_VARIABLE);
    return home && *home == '/' ? ilap_path_join(arena, home, ".cache") : NULL;
}
