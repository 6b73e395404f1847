#include "worker/serve.h"

#include <stdio.h>

int main(void) {
    /* What a model printed just before it crashed should reach the log. */
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (ilap_serve()) return 0;
    fputs("inferlap-worker is started by inferlap, not by hand\n", stderr);
    return 2;
}
