#include "cli/help.h"

#include <string.h>

#include "cli/commands.h"
#include "core/base/text.h"

enum { HELP_COLUMN = 32, WIDTH = 94 };

static const char tagline[] =
    "How long a model takes on this machine, and whether a change made it faster.";

static const char introduction[] =
    "A variant is a model: an ONNX or GGUF file, hf:OWNER/REPO[@REVISION]/PATH, "
    "FILE.py[:FUNCTION]\n"
    "or an adapter's library. Flags apply to all variants, wherever they stand; a variant's own\n"
    "flags go inside quotes with it. In a flag marked *, commas and ranges (1-4, 2-16*2, 0-64+16)\n"
    "make one variant for each value.";

static const char examples[] =
    "  inferlap model.onnx model_int8.onnx\n"
    "  inferlap hf:Xenova/all-MiniLM-L6-v2/onnx/model.onnx --dim sequence_length=512\n"
    "  inferlap model.onnx --threads 1,2,4 --json threads.json\n"
    "  inferlap 'model.onnx --runtime old-venv' 'model.onnx --runtime new-venv' --time 1min\n"
    "  inferlap model.onnx 'model.onnx --provider cuda' --inputs sample.npz --min-cosine 0.99\n"
    "  inferlap -m f16.gguf,q4_0.gguf -p 512 -n 128 -t 4-16*2\n"
    "  inferlap tune model.onnx --goal items_per_second --limit p99=50ms --save-profile best.yaml\n"
    "  inferlap idle model.gguf --pause 0-2s+250ms\n"
    "  inferlap profile model.onnx model_int8.onnx --html why.html\n"
    "  inferlap main.onnx branch.onnx --fail-slower 5% --markdown comment.md\n"
    "  inferlap main.onnx branch.onnx --limit p99=+20% --limit memory=+10% --limit output=close\n"
    "  inferlap model.py --sweep param.batch=1,4 --measure p99,load\n"
    "  inferlap phases model.py --wrap exec=_launch --device-profile p150\n"
    "  inferlap dispatch --device CPU,CUDA0 --capture traces\n"
    "  inferlap suite nightly.yaml --slurm\n"
    "  inferlap model.onnx --launches 1 --warmup 2 --runs 10";

static const char environment_note[] =
    "Any flag can come from the environment too, as INFERLAP_THREADS does for --threads.";

static const char exit_codes[] =
    "  0 measured, and any gate passed    1 the gate failed               2 bad usage or input\n"
    "  3 a variant failed                 4 the gate could not decide   130 interrupted";

static void say_text(ilap_page *page, const char *text) {
    ilap_strings lines = ilap_split(page->text.arena, text, '\n');
    ILAP_EACH (line, &lines)
        ILAP_SAY_LINE(page, ilap_ends_with(*line, ":") ? ILAP_BOLD : ILAP_PLAIN, "%s", *line);
}

static void say_flag(ilap_page *page, const char *flag, const char *help) {
    size_t column = 2 + strlen(flag);
    ilap_say(page, ILAP_PLAIN, "  %s", flag);
    ilap_strings words = ilap_split(page->text.arena, help, ' ');
    ILAP_EACH (word, &words) {
        if (column + 1 + strlen(*word) > WIDTH ||
            (word == words.items && column + 2 > HELP_COLUMN)) {
            ilap_end_line(page);
            column = 0;
        }
        size_t gap = column < HELP_COLUMN ? HELP_COLUMN - column : 1;
        ilap_say(page, ILAP_PLAIN, "%*s%s", (int)gap, "", *word);
        column += gap + strlen(*word);
    }
    ilap_end_line(page);
}

/* "-t, --threads N *" */
static const char *phrase_flag(ilap_arena *arena, const ilap_setting *setting) {
    bool is_bool = !setting->placeholder;
    ilap_buffer flag = {.arena = arena};
    if (setting->alias) ilap_buffer_printf(&flag, "-%s, ", setting->alias);
    ilap_buffer_printf(&flag, "--%s%s", is_bool ? "[no-]" : "", ilap_flag_of(arena, setting) + 2);
    if (!is_bool) ilap_buffer_printf(&flag, " %s", setting->placeholder);
    if (setting->traits & ILAP_SWEEPS) ilap_buffer_puts(&flag, " *");
    return ilap_buffer_text(&flag);
}

/* With its choices and its default. */
static const char *phrase_help(ilap_arena *arena, const ilap_setting *setting) {
    ilap_buffer help = {.arena = arena};
    if (setting->type == ILAP_VALUE_CHOICE) ilap_buffer_printf(&help, "%s: ", setting->choices);
    ilap_buffer_puts(&help, setting->help);
    if (setting->default_text && !ilap_equal(setting->default_text, "false"))
        ilap_buffer_printf(&help, " (default: %s)",
                           setting->placeholder ? setting->default_text : "on");
    return ilap_buffer_text(&help);
}

void ilap_say_help(ilap_page *page) {
    ilap_arena *arena = page->text.arena;
    say_text(page, ilap_format(arena, "%s\n\nUsage:", tagline));
    for (const ilap_subcommand *command = ilap_subcommands; command->name; command++)
        say_text(page,
                 ilap_format(arena, "  inferlap %-27s %s",
                             ilap_format(arena, command == ilap_subcommands ? "[%s] %s" : "%s %s",
                                         command->name, command->operands),
                             command->help));
    say_text(page, ilap_format(arena, "\n%s\n\nExamples:\n%s", introduction, examples));
    ILAP_EACH_SETTING (setting) {
        const char *title = ilap_title_before(setting);
        if (title) say_text(page, ilap_format(arena, "\n%s:", title));
        say_flag(page, phrase_flag(arena, setting), phrase_help(arena, setting));
    }
    say_flag(page, "-h, --help", "show this help");
    say_flag(page, "-V, --version", "show the version");
    ilap_end_line(page);
    say_text(page, ilap_format(arena, "%s\n\nExit codes:\n%s", environment_note, exit_codes));
}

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
                       roff(arena, tagline));
    for (const ilap_subcommand *command = ilap_subcommands; command->name; command++)
        ilap_buffer_printf(out, ".TP\n\\fBinferlap %s\\fR %s\n%s\n", command->name,
                           roff(arena, command->operands), roff(arena, command->help));
    ilap_buffer_printf(out,
                       ".SH DESCRIPTION\nWith no command, it is \\fBrun\\fR.\n%s\n.SH OPTIONS\n",
                       roff(arena, introduction));
    ILAP_EACH_SETTING (setting) {
        const char *title = ilap_title_before(setting);
        if (title) ilap_buffer_printf(out, ".SS %s\n", roff(arena, title));
        ilap_buffer_printf(out, ".TP\n\\fB%s\\fR\n%s\n", roff(arena, phrase_flag(arena, setting)),
                           roff(arena, phrase_help(arena, setting)));
    }
    ilap_buffer_printf(
        out, ".SH ENVIRONMENT\n%s\n.SH EXIT STATUS\n.nf\n%s\n.fi\n.SH EXAMPLES\n.nf\n%s\n.fi\n",
        roff(arena, environment_note), roff(arena, exit_codes), roff(arena, examples));
}
