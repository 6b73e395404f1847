#include <stdio.h>
#include <unistd.h>

#include "measuring/worker/serve.h"

int main(int argc, char **argv) {
    /* A launcher starts in the folder for its own files; the model's paths are from this one. */
    if (argc > 1 && chdir(argv[1]) != 0) perror(argv[1]);

    if (ilap_serve()) return 0;
    fputs("inferlap-worker is started by inferlap, not by hand\n", stderr);
    return 2;
}
