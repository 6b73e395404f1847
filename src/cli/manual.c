#include "cli/manual.h"

#include "cli/commands.h"
#include "cli/help.h"

#include <string.h>

static const char *roff(ilap_arena *arena, const char *text) {
    ilap_buffer out = {.arena = arena};
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n')) ilap_buffer_puts(&out, "\\&");
        if (strchr("-'\\", *at))
            ilap_buffer_puts(&out, *at == '-' ? "\\-" : *at == '\'' ? "\\(aq" : "\\e");
        else
            ilap_buffer_add(&out, at, 1);
    }
    return ilap_buffer_text(&out);
}

void ilap_write_manual(ilap_buffer *out) {
    ilap_arena *arena = out->arena;
    ilap_buffer_printf(out,
                       ".TH INFERLAP 1 \"\" \"inferlap " ILAP_VERSION
                       "\"\n.nh\n.ad l\n.SH NAME\ninferlap \\- %s\n.SH SYNOPSIS\n",
                       roff(arena, ilap_tagline));
    for (const ilap_subcommand *command = ilap_subcommands; command->name; command++)
        ilap_buffer_printf(out, ".TP\n\\fBinferlap %s\\fR %s\n%s\n", command->name,
                           roff(arena, command->operands), roff(arena, command->help));
    ilap_buffer_printf(out,
                       ".SH DESCRIPTION\nWith no command, it is \\fBrun\\fR.\n%s\n.SH OPTIONS\n",
                       roff(arena, ilap_introduction));
    for (ilap_setting_id id = 0; id < ILAP_SETTING_COUNT; id++) {
        if (ilap_setting_table[id].group)
            ilap_buffer_printf(out, ".SS %s\n", roff(arena, ilap_setting_table[id].group));
        ilap_buffer_printf(out, ".TP\n\\fB%s\\fR\n%s\n", roff(arena, ilap_phrase_flag(arena, id)),
                           roff(arena, ilap_phrase_help(arena, id)));
    }
    ilap_buffer_printf(
        out, ".SH ENVIRONMENT\n%s\n.SH EXIT STATUS\n.nf\n%s\n.fi\n.SH EXAMPLES\n.nf\n%s\n.fi\n",
        roff(arena, ilap_environment_note), roff(arena, ilap_exit_codes),
        roff(arena, ilap_examples));
}
