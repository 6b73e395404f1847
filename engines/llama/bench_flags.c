#include "engines/llama/bench_flags.h"

#include <string.h>

#include "core/base/text.h"
#include "plan/command_settings.h"

static const char *const lacking[][2] = {
    {"-C --cpu-mask --cpu-strict", "--cpus takes a list of CPUs, such as 0-3."},
    {"--prio", "Start inferlap under 'nice'."},
    {"--delay", "'inferlap idle' measures calls after a pause."},
    {"--list-devices", "Run 'inferlap devices'."},
    {"-hf -hfr --hf-repo -hff --hf-file -hft --hf-token",
     "Name the model as hf:OWNER/REPO/FILE.gguf."},
    {"-oe --output-err", "--json PATH saves the result beside the table."},
    {"-dio --direct-io", "Give -lm dio."},
    {"--offline", "Set HF_HUB_OFFLINE=1."},
    {"-fitt --fit-target -fitc --fit-ctx -rpc --rpc", ""},
};

static bool is_among(ilap_arena *arena, const char *flag, const char *spellings) {
    ilap_strings names = ilap_split(arena, spellings, ' ');
    return ilap_contains(&names, flag);
}

static void add_models(ilap_arena *arena, const char *list, ilap_arguments *arguments) {
    ilap_strings models = ilap_split(arena, list, ilap_is_file(list) ? '\n' : ',');
    ILAP_EACH (model, &models) ILAP_PUSH(arena, &arguments->variants, {.model = *model});
}

/* llama-bench repeats a test in one process, so that is what -r does unless --launches says more.
 */
static bool set_repetitions(ilap_arena *arena, const char *flag, const char *count,
                            ilap_assignments *settings, ilap_error *error) {
    return ilap_assign(arena, settings, &ilap_runs_setting, ILAP_FROM_FLAG, flag, count, error) &&
           (ilap_lookup(settings, &ilap_launches_setting) ||
            ilap_assign(arena, settings, &ilap_launches_setting, ILAP_FROM_DEFAULT, flag, "1",
                        error));
}

bool ilap_read_llama_bench_flag(ilap_arena *arena, const ilap_strings *words, size_t *index,
                                ilap_arguments *arguments, bool *was_read, ilap_error *error) {
    const char *word = words->items[*index],
               *flag = ilap_replace_char(arena, ilap_pair_key(arena, word), '_', '-');
    for (size_t i = 0; i < ILAP_COUNT(lacking); i++) {
        if (!is_among(arena, flag, lacking[i][0])) continue;
        ilap_error_set(error, "%s is a flag of llama-bench that inferlap does not have", flag);
        return ILAP_HINT(error, "%s", lacking[i][1]);
    }
    bool is_model = is_among(arena, flag, "-m --model"),
         is_format = is_among(arena, flag, "-o --output");
    bool is_count = is_among(arena, flag, "-r --repetitions");
    *was_read = is_model || is_count || is_format || ilap_equal(word, "--no-warmup");
    if (!*was_read) return true;
    if (!is_model && !is_count && !is_format)
        return ilap_assign(arena, &arguments->settings, &ilap_warmup_setting, ILAP_FROM_FLAG, word,
                           "0", error);

    const char *value = strchr(word, '=')           ? ilap_pair_value(word)
                        : *index + 1 < words->count ? words->items[++*index]
                                                    : "";
    if (!*value) return ILAP_FAIL(error, "%s needs a value", flag);
    if (is_count) return set_repetitions(arena, flag, value, &arguments->settings, error);
    if (is_model) add_models(arena, value, arguments);
    if (is_model) return true;
    static const struct {
        const char *name;
        const ilap_setting *setting;
    } formats[] = {
        {"json", &ilap_json_setting}, {"md", &ilap_markdown_setting}, {"csv", &ilap_csv_setting}};
    for (size_t i = 0; i < ILAP_COUNT(formats); i++)
        if (ilap_equal(value, formats[i].name))
            return ilap_assign(arena, &arguments->settings, formats[i].setting, ILAP_FROM_FLAG,
                               flag, "-", error);
    ilap_error_set(error, "%s %s is a format that inferlap does not have", flag, value);
    return ILAP_HINT(error, "It has json, md and csv. A suite's folder is --out.");
}
