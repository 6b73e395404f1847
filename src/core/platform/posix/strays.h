/* Processes that a worker started and that left its process group, as a server or a daemon does.
 * They are known by a variable that they inherit. */
#pragma once

#include <sys/types.h>

#include "core/base/arena.h"

/* "KEY=VALUE", for the environment of the worker `leader`, which `tool` started. */
const char *ilap_stray_mark(ilap_arena *arena, pid_t tool, pid_t leader);

/* Returns how many there were. */
size_t ilap_signal_strays(pid_t tool, pid_t leader, int number);

/* Also those that they start meanwhile. */
void ilap_kill_strays(pid_t tool, pid_t leader);
