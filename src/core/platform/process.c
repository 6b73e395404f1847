#include "core/platform/process.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/base/units.h"
#include "core/platform/clock.h"
#include "core/platform/files.h"
#include "core/platform/layout.h"
#include "core/platform/signals.h"
#include "core/platform/suspend.h"
#include "core/platform/threads.h"

static const char *with_plain_line_ends(ilap_buffer *log) {
    size_t kept = 0;
    for (size_t i = 0; i < log->size; i++)
        if (log->data[i] != '\r' || log->data[i + 1] != '\n') log->data[kept++] = log->data[i];
    ilap_buffer_truncate(log, kept);
    return ilap_buffer_text(log);
}

bool ilap_process_run(ilap_arena *arena, const ilap_command *command, const char **output,
                      ilap_error *error) {
    enum { MOST_KEPT = 1 << 20, TICK_MS = 20 };
    ilap_process process;
    ilap_buffer log = {.arena = arena};
    *output = "";
    if (!ilap_process_start(command, &process, error)) {
        /* As a child that cannot run its program says itself, where it is a fork. */
        *output = ilap_strdup(arena, error->message);
        return false;
    }
    for (uint64_t calm_ns = ilap_awake_ns();
         !ilap_interrupted() ||
         (command->outlasts_interrupt && ilap_since_ns(calm_ns) < 60 * ILAP_S);) {
        if (!ilap_interrupted()) calm_ns = ilap_awake_ns();
        char chunk[4096];
        bool exited = ilap_process_has_exited(&process);
        ssize_t got = ilap_process_read(&process, ILAP_LOG, chunk, sizeof chunk);
        if (got > 0 && log.size < MOST_KEPT) ilap_buffer_add(&log, chunk, (size_t)got);
        if (got <= 0 && exited) break;
        if (got == ILAP_NOTHING_YET) ilap_process_wait(&process, ILAP_LOG, TICK_MS);
        if (got == 0) ilap_sleep_ms(1);
    }
    int status = ilap_process_end(&process);
    *output = with_plain_line_ends(&log);
    return status == 0 || ILAP_FAIL(error, "%s %s", command->arguments.items[0],
                                    ilap_describe_exit(arena, status));
}

static const char *program_at(ilap_arena *arena, const char *path) {
    const char *full = ilap_format(arena, "%s%s", path, ilap_layout.program_suffix);
    if (ilap_is_file(full) && access(full, X_OK) == 0) return full;
    return *ilap_layout.program_suffix && ilap_is_file(path) &&
                   ilap_ends_with(ilap_lowercase(arena, path), ilap_layout.program_suffix)
               ? path
               : NULL;
}

const char *ilap_find_program(ilap_arena *arena, const char *name) {
    if (ilap_path_name(name) != name) return ilap_is_file(name) ? name : program_at(arena, name);
    ilap_strings folders = ilap_split_path_list(arena, getenv("PATH"));
    const char *found = NULL;
    ILAP_EACH (folder, &folders)
        if (!found) found = program_at(arena, ilap_path_join(arena, *folder, name));
    return found;
}

double ilap_own_cpu_ns(void) { return (double)(ilap_process_cpu_ns() + ilap_children_cpu_ns()); }
