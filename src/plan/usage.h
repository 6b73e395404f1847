/* What the help says of a command. */
#pragma once

#include <stdbool.h>

enum { ILAP_MOST_MAIN_FLAGS = 10, ILAP_MOST_EXAMPLES = 3 };

/* For -h, which is one screen: a setting's name, and in one line what it does in this command. */
typedef struct ilap_main_flag {
    const char *setting, *help;
    bool is_particular; /* to this command, so --help says it too, in place of the usual words */
} ilap_main_flag;

typedef struct ilap_usage {
    const char *operands, *purpose;
    const char *examples[ILAP_MOST_EXAMPLES]; /* each less the word "inferlap" */
    ilap_main_flag main_flags[ILAP_MOST_MAIN_FLAGS];
} ilap_usage;
