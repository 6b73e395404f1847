#include "cli/wording.h"

#include "core/base/text.h"

const char ilap_tagline[] = "How a model performs here, whether a change made it better, and why.";

const char ilap_about_variants[] =
    "A model is a file or folder of an engine's (ONNX, GGUF, LiteRT and others), "
    "hf:OWNER/REPO/PATH, FILE.py[:FUNCTION], an adapter's library, or a server's address. Flags "
    "apply "
    "to all models, wherever they stand; one model's own flags go inside quotes with it. In a flag "
    "marked *, commas and ranges (1-4, 2-16*2, 0-64+16) make one variant for each value.";

const char ilap_about_environment[] =
    "Any flag can come from the environment too, as INFERLAP_THREADS does for --threads.";

const char *const ilap_exit_codes[][2] = {{"0", "measured, and any gate passed"},
                                          {"1", "the gate failed"},
                                          {"2", "bad usage or input"},
                                          {"3", "a variant failed"},
                                          {"4", "the gate could not decide"},
                                          {"130", "interrupted"},
                                          {0}};

const char *ilap_phrase_flag(ilap_arena *arena, const ilap_setting *setting, bool is_whole) {
    bool is_bool = !setting->placeholder;
    ilap_buffer flag = {.arena = arena};
    if (setting->alias) ilap_buffer_printf(&flag, "-%s, ", setting->alias);
    ilap_buffer_printf(&flag, "--%s%s", is_bool && is_whole ? "[no-]" : "",
                       ilap_flag_of(arena, setting) + 2);
    if (!is_bool) ilap_buffer_printf(&flag, " %s", setting->placeholder);
    if (is_whole && (setting->traits & ILAP_SWEEPS)) ilap_buffer_puts(&flag, " *");
    return ilap_buffer_text(&flag);
}

const char *ilap_phrase_flag_help(ilap_arena *arena, const ilap_setting *setting) {
    ilap_buffer help = {.arena = arena};
    if (setting->type == ILAP_VALUE_CHOICE) {
        ilap_strings choices = ilap_split(arena, setting->choices, '|');
        ilap_buffer_printf(&help, "%s: ", ilap_join(arena, &choices, ", "));
    }
    ilap_buffer_puts(&help, setting->help);
    if (setting->default_text && !ilap_equal(setting->default_text, "false"))
        ilap_buffer_printf(&help, " (default: %s)",
                           setting->placeholder ? setting->default_text : "on");
    return ilap_buffer_text(&help);
}
