#include "cli/help.h"

#include "base/text.h"
#include "plan/settings.h"

#include <string.h>

enum { HELP_COLUMN = 32, WIDTH = 94 };

static const char introduction[] =
    "How long a model takes on this machine, and whether a change made it faster.\n"
    "\n"
    "Usage:\n"
    "  inferlap [run] VARIANT... [FLAGS]   latency of each, and speedup against the first\n"
    "  inferlap idle VARIANT... [FLAGS]    latency after pauses\n"
    "  inferlap phases VARIANT... [FLAGS]  where one call's time goes, on the host\n"
    "  inferlap profile VARIANT... [FLAGS] time and placement by operator\n"
    "  inferlap dispatch [DEVICE...]       what one graph node costs on a ggml device\n"
    "  inferlap devices [--runtime PATH]   the runtimes found, their devices, and the settings\n"
    "  inferlap report RESULT.json         the same result in another format\n"
    "  inferlap diff OLD.json NEW.json     two results that were measured apart\n"
    "\n"
    "A variant is a model: an ONNX or GGUF file, hf:OWNER/REPO[@REVISION]/PATH, "
    "FILE.py[:FUNCTION]\n"
    "or an adapter's library. Flags apply to all variants, wherever they stand; a variant's own\n"
    "flags go inside quotes with it. In a flag marked *, commas and ranges (1-4, 2-16*2, 0-64+16)\n"
    "make one variant for each value.\n"
    "\n"
    "Examples:\n"
    "  inferlap model.onnx model_int8.onnx\n"
    "  inferlap hf:Xenova/all-MiniLM-L6-v2/onnx/model.onnx --dim sequence_length=512\n"
    "  inferlap model.onnx --threads 1,2,4 --json threads.json\n"
    "  inferlap 'model.onnx --runtime old-venv' 'model.onnx --runtime new-venv' --time 1min\n"
    "  inferlap model.onnx 'model.onnx --provider cuda' --inputs sample.npz --min-cosine 0.99\n"
    "  inferlap -m f16.gguf,q4_0.gguf -p 512 -n 128 -t 4-16*2\n"
    "  inferlap idle model.gguf --pause 0-2s+250ms\n"
    "  inferlap profile model.onnx model_int8.onnx --html why.html\n"
    "  inferlap main.onnx branch.onnx --fail-slower 5% --markdown comment.md\n"
    "  inferlap phases model.py --wrap exec=_launch --device-profile p150\n"
    "  inferlap dispatch --device CPU,CUDA0 --capture traces\n"
    "  inferlap model.onnx --launches 1 --warmup 2 --runs 10";

static const char ending[] =
    "Any flag can come from the environment too, as INFERLAP_THREADS does for --threads.\n"
    "\n"
    "Exit codes:\n"
    "  0 measured, and any gate passed    1 the gate found a slowdown     2 bad usage or input\n"
    "  3 a variant failed                 4 the gate could not decide   130 interrupted";

static void say_text(ilap_page *page, const char *text) {
    ilap_strings lines = ilap_split(page->text.arena, text, '\n');
    ILAP_EACH (line, &lines) {
        ilap_say(page, ilap_ends_with(*line, ":") ? ILAP_BOLD : ILAP_PLAIN, "%s", *line);
        ilap_end_line(page);
    }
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

static void say_setting(ilap_page *page, ilap_setting_id id) {
    ilap_arena *arena = page->text.arena;
    const ilap_setting *setting = &ilap_setting_table[id];
    bool is_bool = !setting->placeholder;
    ilap_buffer flag = {.arena = arena}, help = flag;
    if (setting->alias) ilap_buffer_printf(&flag, "-%s, ", setting->alias);
    ilap_buffer_printf(&flag, "--%s%s", is_bool ? "[no-]" : "", ilap_flag_of(arena, id) + 2);
    if (!is_bool) ilap_buffer_printf(&flag, " %s", setting->placeholder);
    if (setting->traits & ILAP_SWEEPS) ilap_buffer_puts(&flag, " *");
    if (setting->type == ILAP_VALUE_CHOICE) ilap_buffer_printf(&help, "%s: ", setting->choices);
    ilap_buffer_puts(&help, setting->help);
    if (setting->fallback && !ilap_equal(setting->fallback, "false"))
        ilap_buffer_printf(&help, " (default: %s)", is_bool ? "on" : setting->fallback);
    if (setting->group) say_text(page, ilap_format(arena, "\n%s:", setting->group));
    say_flag(page, ilap_buffer_text(&flag), ilap_buffer_text(&help));
}

void ilap_say_help(ilap_page *page) {
    say_text(page, introduction);
    for (ilap_setting_id id = 0; id < ILAP_SETTING_COUNT; id++) say_setting(page, id);
    say_flag(page, "-h, --help", "show this help");
    say_flag(page, "-V, --version", "show the version");
    ilap_end_line(page);
    say_text(page, ending);
}
