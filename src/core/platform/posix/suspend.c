/* Ctrl-Z. Children lead process groups of their own, so the tool has to take them along. */
#include <errno.h>
#include <signal.h>
#include <stddef.h>

#include "core/platform/clock.h"
#include "core/platform/posix/kernel.h"
#include "core/platform/suspend.h"

/* Only running groups are listed, which is at most one for each core. */
enum { MOST_GROUPS = 1024 };

static volatile sig_atomic_t groups[MOST_GROUPS];

static void signal_groups(int number) {
    for (size_t i = 0; i < MOST_GROUPS; i++)
        if (groups[i]) kill(-groups[i], number);
}

static void suspend(int number) {
    int saved_errno = errno;
    struct sigaction usual = {.sa_handler = SIG_DFL}, own;
    uint64_t start_ns = ilap_now_ns();
    signal_groups(SIGSTOP);
    /* The shell must see the tool stopped by the signal that it was sent. */
    sigaction(number, &usual, &own);
    raise(number);
    sigaction(number, &own, NULL);
    signal_groups(SIGCONT);
    ilap_note_suspension(ilap_now_ns() - start_ns);
    errno = saved_errno;
}

void ilap_suspend_install(void) {
    struct sigaction action = {.sa_handler = suspend, .sa_flags = SA_RESTART | SA_NODEFER},
                     previous;
    sigaction(SIGTSTP, NULL, &previous);
    if (previous.sa_handler != SIG_IGN) sigaction(SIGTSTP, &action, NULL);
}

void ilap_suspend_along(pid_t group, bool is_wanted) {
    size_t slot = 0;
    while (slot < MOST_GROUPS && groups[slot] != (is_wanted ? 0 : group)) slot++;
    if (slot < MOST_GROUPS) groups[slot] = is_wanted ? group : 0;
}
