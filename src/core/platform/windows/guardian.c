/* Each child's job sees to its processes. The scratch folder holds a file that its tool keeps
 * open, so a folder whose file can be removed is that of a tool that has gone. */
#include "core/platform/guardian.h"

#include <errno.h>

#include "core/platform/files.h"
#include "core/platform/save.h"
#include "core/platform/windows/handles.h"

#define MARK "inferlap-scratch"

static const char *scratch;
static HANDLE mark;

const char *ilap_guardian_start(ilap_arena *arena, ilap_error *error) {
    const char *parent = ilap_path_resolve(arena, ilap_temporary_folder());
    ilap_strings marks = ilap_glob(arena, parent, "inferlap-*/" MARK);
    ILAP_EACH (other, &marks)
        if (DeleteFileA(*other)) ilap_remove_tree(ilap_path_folder(arena, *other));
    scratch = mkdtemp((char *)ilap_path_join(arena, parent, "inferlap-XXXXXX"));
    if (!scratch) {
        ilap_error_set(error, "cannot make a scratch folder in %s: %s", parent, strerror(errno));
        ilap_error_hint(error, "Set TMPDIR to a folder that you can write to.");
        return NULL;
    }
    mark = CreateFileA(ilap_path_join(arena, scratch, MARK), GENERIC_WRITE, 0, NULL, CREATE_NEW, 0,
                       NULL);
    return scratch;
}

void ilap_guardian_finish(void) {
    if (!scratch) return;
    CloseHandle(mark);
    ilap_remove_tree(scratch);
    scratch = NULL;
}
