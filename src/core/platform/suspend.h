/* Ctrl-Z. Children lead process groups of their own, so the tool has to take them along. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

void ilap_suspend_install(void);

/* Whether this process group is stopped and resumed with the tool. */
void ilap_suspend_along(pid_t group, bool is_wanted);

/* A clock that stands still while the tool is suspended: the one for budgets and deadlines. */
uint64_t ilap_awake_ns(void);
double ilap_since_ns(uint64_t awake_ns);

/* Takes off that clock a suspension that no signal told of, such as a paused container's. */
void ilap_note_suspension(uint64_t ns);
