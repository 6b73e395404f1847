#include "core/platform/threads.h"

/* macOS would give 512 kB, which a model that runs well on the first thread may overflow. */
enum { LEAST_STACK_BYTES = 8 << 20 };

int ilap_start_thread(pthread_t *thread, void *(*function)(void *), void *argument) {
    pthread_attr_t attributes;
    size_t usual_bytes = 0;
    pthread_attr_init(&attributes);
    pthread_attr_getstacksize(&attributes, &usual_bytes);
    pthread_attr_setstacksize(&attributes, ILAP_MAX(usual_bytes, LEAST_STACK_BYTES));
    int failure = pthread_create(thread, &attributes, function, argument);
    pthread_attr_destroy(&attributes);
    return failure;
}
