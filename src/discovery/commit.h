#pragma once

#include <stdbool.h>

typedef struct ilap_commit {
    char hash[65];    /* empty where there is none */
    bool uncommitted; /* a tracked file differs from it */
} ilap_commit;

/* Of the Git checkout that the working folder is in, or else what a CI system says. It is looked up
 * once, so a commit that is made during a run does not count. */
const ilap_commit *ilap_find_commit(void);
