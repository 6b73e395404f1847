#include "core/platform/threads.h"

#include <pthread/qos.h>

#include "core/platform/move.h"

ilap_threads ilap_read_threads(ilap_arena *arena) {
    (void)arena;
    return (ilap_threads){0};
}

uint64_t ilap_count_sleeps(void) { return 0; }

void ilap_move_to_cpu(size_t cpu) { (void)cpu; }

/* A sleep may then end an eighth late and at most 1 ms, and otherwise a quarter and 5 ms. */
void ilap_wake_on_time(void) { pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0); }
