/* A process that an exception ends has the exception's code as its status. */
#include "core/platform/process.h"

#include "core/platform/windows/handles.h"

#define NO_COMMIT_LEFT 0xC000012DU

const char *ilap_describe_exit(ilap_arena *arena, int status) {
    static const struct {
        DWORD code;
        const char *cause;
    } known[] = {{STATUS_ACCESS_VIOLATION, "an access violation"},
                 {STATUS_IN_PAGE_ERROR, "a mapped file that could not be read"},
                 {STATUS_ILLEGAL_INSTRUCTION, "an illegal instruction"},
                 {STATUS_INTEGER_DIVIDE_BY_ZERO, "a division by zero"},
                 {STATUS_STACK_OVERFLOW, "a stack overflow"},
                 {STATUS_NO_MEMORY, "a lack of memory"},
                 {NO_COMMIT_LEFT, "a lack of memory"},
                 {STATUS_BREAKPOINT, "a breakpoint"},
                 {STATUS_CONTROL_C_EXIT, "Ctrl-Break"},
                 {STATUS_DLL_NOT_FOUND, "a DLL that is missing"},
                 {STATUS_ENTRYPOINT_NOT_FOUND, "a DLL that lacks a function"},
                 {STATUS_STACK_BUFFER_OVERRUN, "abort(), or a failed safety check"},
                 {0xC0000374U, "a damaged heap"},
                 {0xC06D007EU, "a DLL that is missing"},
                 {0xE06D7363U, "a C++ exception that nothing caught"}};
    DWORD code = (DWORD)status;
    for (size_t i = 0; i < ILAP_COUNT(known); i++)
        if (known[i].code == code)
            return ilap_format(arena, "was ended by %s (0x%08lX)", known[i].cause, code);
    return ilap_format(
        arena, code > 0xFFFF ? "exited with status 0x%08lX" : "exited with status %lu", code);
}

bool ilap_exit_may_be_for_memory(int status) {
    return (DWORD)status == STATUS_NO_MEMORY || (DWORD)status == NO_COMMIT_LEFT;
}

bool ilap_exit_is_for_instruction(int status) {
    return (DWORD)status == STATUS_ILLEGAL_INSTRUCTION;
}
