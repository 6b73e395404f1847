#include "engines/llama/tuning.h"

#include <math.h>
#include <string.h>

#include "core/base/buffer.h"
#include "core/base/text.h"
#include "core/base/words.h"
#include "engines/llama/settings.h"
#include "plan/language.h"

enum { USUAL_UBATCH = 512, USUAL_BATCH = 2048, SMALLEST_UBATCH = 32 };

/* Only a GPU's description ends with its memory. */
static size_t count_gpus(const ilap_occasion *o) {
    size_t count = 0;
    ILAP_EACH (device, &o->devices) count += ilap_ends_with(device->description, " MiB");
    return ilap_equal(ilap_text_of(o->settings, ilap_setting_named("device")), "none") ? 0 : count;
}

/* A size changes nothing unless it cuts the prompt otherwise than the usual one does. */
static void offer_batch_sizes(ilap_occasion *o) {
    double prompt = ilap_is_given(o->settings, "requests") ? USUAL_UBATCH
                                                           : ilap_longest_prompt(o->settings),
           whole = fmin(prompt, USUAL_UBATCH);
    ilap_buffer sizes = {.arena = o->arena};
    for (size_t size = SMALLEST_UBATCH; size <= USUAL_BATCH; size *= 2) {
        double cut = (double)size;
        if (size < USUAL_UBATCH ? cut >= whole || 4 * cut < whole
                                : size == USUAL_UBATCH || cut / 2 >= prompt)
            continue;
        ilap_buffer_separate(&sizes, ",");
        ilap_buffer_printf(&sizes, "%zu", size);
    }
    ilap_offer_values(o, "ubatch_size", ilap_buffer_text(&sizes));
    if (prompt > USUAL_BATCH) ilap_offer_values(o, ilap_batch_size_setting.name, "8192");
}

static void offer(ilap_occasion *o) {
    /* By default it is on wherever the device has it, and to force it elsewhere is never faster. */
    ilap_offer_values(o, "flash_attn", "false");
    if (count_gpus(o)) ilap_offer_values(o, "n_gpu_layers", "0");
    /* Builds differ in which of the last two their backends have. */
    if (count_gpus(o) > 1) ilap_offer_values(o, "split_mode", "none,row,tensor");
    /* An encoder reads its text whole, and has no cache. */
    if (o->model->signature.encoder_context) return;
    offer_batch_sizes(o);
    ilap_offer_values(o, "cache_type_k", "q8_0");
    ilap_offer_values(o, "cache_type_v", "q8_0");
}

static const char *value_of(const ilap_assignments *settings, const char *name) {
    return ilap_text_of(settings, ilap_setting_named(name));
}

/* Quantized values need flash attention, whose kernels on a GPU want keys of the same type. */
static bool is_pointless(const ilap_assignments *settings, const ilap_assignment *offered) {
    if (ilap_starts_with(offered->setting->name, "cache_type"))
        return ilap_equal(value_of(settings, "flash_attn"), "false") ||
               !ilap_equal(value_of(settings, "cache_type_k"), value_of(settings, "cache_type_v"));
    return ilap_equal(offered->setting->name, "split_mode") &&
           ilap_equal(value_of(settings, "n_gpu_layers"), "0");
}

/* For the C API and for llama-server, which has a flag for each. */
static void write_recipe(ilap_recipe *r) {
    static const struct {
        const char *name, *member, *prefix, *flag;
    } rows[] = {{"n_gpu_layers", "model_params.n_gpu_layers", NULL, "-ngl"},
                {"split_mode", "model_params.split_mode", "LLAMA_SPLIT_MODE_", "-sm"},
                {"main_gpu", "model_params.main_gpu", NULL, "-mg"},
                {"ctx_size", "params.n_ctx", NULL, "-c"},
                {"batch_size", "params.n_batch", NULL, "-b"},
                {"ubatch_size", "params.n_ubatch", NULL, "-ub"},
                {"cache_type_k", "params.type_k", "GGML_TYPE_", "-ctk"},
                {"cache_type_v", "params.type_v", "GGML_TYPE_", "-ctv"}};
    const char *threads = ilap_take_setting(r, "threads"),
               *flash = ilap_take_setting(r, "flash_attn");
    bool is_auto = ilap_equal(flash, "auto"), is_on = ilap_equal(flash, "true");
    ilap_buffer flags = {.arena = r->arena};
    r->language = "c";
    ilap_add_line(r, "params.n_threads = params.n_threads_batch = %s;", threads);
    ilap_add_line(r, "params.flash_attn_type = LLAMA_FLASH_ATTN_TYPE_%s;",
                  is_auto ? "AUTO"
                  : is_on ? "ENABLED"
                          : "DISABLED");
    ilap_buffer_printf(&flags, "-t %s -fa %s", threads, is_auto ? "auto" : is_on ? "on" : "off");
    for (size_t i = 0; i < ILAP_COUNT(rows); i++) {
        if (!ilap_is_given(&r->left, rows[i].name)) continue;
        const char *value = ilap_take_setting(r, rows[i].name);
        ilap_add_line(r, "%s = %s%s;", rows[i].member, rows[i].prefix ? rows[i].prefix : "",
                      ilap_uppercase(r->arena, value));
        ilap_buffer_printf(&flags, " %s %s", rows[i].flag, value);
    }
    ilap_add_line(r, "// or: llama-server -m %s %s",
                  ilap_printable(r->arena, ilap_quote_word(r->arena, r->path)), flags.data);
}

const ilap_tuning ilap_llama_tuning = {
    .offer = offer, .is_pointless = is_pointless, .write_recipe = write_recipe};
