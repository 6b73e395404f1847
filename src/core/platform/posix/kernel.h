/* What the files of this folder share, and what they need of linux/ and macos/. */
#pragma once

#include <sys/types.h>

#include "core/platform/system.h"

/* A socket, in a child. */
enum { ILAP_CHANNEL_FD = 3 };

/* Has the guardian kill this process group, should the tool die. */
void ilap_guardian_watch(pid_t group);
void ilap_guardian_forget(pid_t group);

/* Sets its name, os and arch. */
void ilap_name_machine(ilap_arena *arena, ilap_machine *machine);

void ilap_suspend_install(void);
/* Whether this process group is stopped and resumed with the tool. */
void ilap_suspend_along(pid_t group, bool is_wanted);

/* Gives it room for a block's samples, where the default is less. */
void ilap_widen_channel(int socket);

/* These four are for a child between fork and exec. */
void ilap_signals_restore(void);
bool ilap_pin_self(const ilap_cpuset *cpus);
void ilap_die_with_parent(void);
/* When memory runs out, the system ends this process and not the tool, which holds the results. */
void ilap_die_first(void);

typedef ILAP_LIST(pid_t) ilap_pids;

/* The user's processes outside `group` that started with `pair` in their environment. */
ilap_pids ilap_find_marked(ilap_arena *arena, const char *pair, pid_t group);
