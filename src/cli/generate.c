#include <unistd.h>

#include "cli/completions.h"
#include "cli/invocation.h"
#include "cli/reference.h"
#include "core/base/text.h"

ilap_exit_code ilap_command_generate(ilap_invocation *invocation) {
    static const struct {
        const char *name;
        void (*write)(ilap_buffer *out);
    } files[] = {{"man", ilap_write_manual}, {"markdown", ilap_write_reference},
                 {"bash", ilap_write_bash},  {"zsh", ilap_write_zsh},
                 {"fish", ilap_write_fish},  {"powershell", ilap_write_powershell}};
    const ilap_arguments *arguments = &invocation->arguments;
    ilap_buffer text = {.arena = invocation->arena};
    ilap_error error;
    for (size_t i = 0; i < ILAP_COUNT(files); i++)
        if (arguments->variants.count == 1 &&
            ilap_equal(arguments->variants.items[0].model, files[i].name))
            files[i].write(&text);
    bool printed =
        text.size
            ? ilap_print(STDOUT_FILENO, &text, &error)
            : ILAP_FAIL(
                  &error,
                  "'inferlap generate' takes one of man, markdown, bash, zsh, fish and powershell");
    return printed ? ILAP_EXIT_OK : ilap_refuse(invocation->arena, &arguments->settings, &error);
}
