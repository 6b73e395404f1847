#include <sys/utsname.h>
#include <unistd.h>

#include "core/platform/posix/kernel.h"

void ilap_name_machine(ilap_arena *arena, ilap_machine *machine) {
    struct utsname system = {0};
    uname(&system);
    machine->name = ilap_strdup(arena, system.nodename);
    machine->os = ilap_format(arena, "%s %s", system.sysname, system.release);
    machine->arch = ilap_strdup(arena, system.machine);
}

uintmax_t ilap_user_number(void) { return getuid(); }
