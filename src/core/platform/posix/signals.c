#include "core/platform/signals.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

#include "core/platform/posix/kernel.h"

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
static const int write_failures[] = {SIGPIPE, SIGXFSZ};
static volatile sig_atomic_t interrupted;

static void note_interruption(int number) {
    (void)number;
    interrupted = 1;
}

bool ilap_signals_install(ilap_error *error) {
    (void)error;
    /* Without SA_RESTART, so that a wait ends at once. */
    struct sigaction action = {.sa_handler = note_interruption}, previous;
    for (size_t i = 0; i < ILAP_COUNT(interruptions); i++) {
        sigaction(interruptions[i], NULL, &previous);
        bool under_nohup = interruptions[i] == SIGHUP && previous.sa_handler == SIG_IGN;
        if (!under_nohup) sigaction(interruptions[i], &action, NULL);
    }
    for (size_t i = 0; i < ILAP_COUNT(write_failures); i++) signal(write_failures[i], SIG_IGN);
    ilap_suspend_install();
    /* Inherited as ignored, it would discard the workers' exit statuses. */
    signal(SIGCHLD, SIG_DFL);
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0) open("/dev/null", O_RDWR);
    return true;
}

void ilap_signals_restore(void) {
    for (size_t i = 0; i < ILAP_COUNT(write_failures); i++) signal(write_failures[i], SIG_DFL);
}

bool ilap_interrupted(void) { return interrupted; }

void ilap_sleep_ms(int ms) { poll(NULL, 0, ms); }
