#include "load_mode.h"
#include "native.h"

#include <string.h>

typedef struct {
    bool
        is_automatic; /* the file is mapped, unless llama.cpp knows that a device cannot use that */
    bool maps, locks, is_direct;
} load_mode;

/* The tool refuses -lm beside either of the older flags. */
static load_mode asked_mode(void) {
    const char *mode = setting("load_mode");
    if (strcmp(mode, "auto") != 0)
        return (load_mode){.maps = strstr(mode, "mmap"),
                           .locks = strstr(mode, "mlock"),
                           .is_direct = strcmp(mode, "dio") == 0};
    bool locks = setting_is("mlock", "true");
    return (load_mode){.is_automatic = !was_given("mmap") && !locks,
                       .maps = setting_is("mmap", "true"),
                       .locks = locks};
}

#ifdef HEADER_HAS_LLAMA_LOAD_MODE_MMAP
static bool apply_mode(load_mode mode, struct llama_model_params *params) {
    params->load_mode = mode.is_direct ? LLAMA_LOAD_MODE_DIRECT_IO
                        : mode.locks   ? LLAMA_LOAD_MODE_MLOCK
                        : mode.maps    ? LLAMA_LOAD_MODE_MMAP
                                       : LLAMA_LOAD_MODE_NONE;
#ifdef HEADER_HAS_LLAMA_LOAD_MODE_MMAP_MLOCK
    if (mode.maps && mode.locks) params->load_mode = LLAMA_LOAD_MODE_MMAP_MLOCK;
#else
    /* Its one mode that locks also maps. */
    if (mode.locks && !mode.maps) return lacks("--mlock without mapping the file");
#endif
#ifdef HEADER_HAS_LLAMA_LOAD_MODE_AUTO
    if (mode.is_automatic) params->load_mode = LLAMA_LOAD_MODE_AUTO;
#endif
    return true;
}
#else
static bool apply_mode(load_mode mode, struct llama_model_params *params) {
    params->use_mmap = mode.maps;
    params->use_mlock = mode.locks;
#ifdef HEADER_HAS_use_direct_io
    params->use_direct_io = mode.is_direct;
    return true;
#else
    return !mode.is_direct || lacks("-lm dio");
#endif
}
#endif

static bool set_lazy_mode(struct llama_model_params *params) {
#ifdef HEADER_HAS_LLAMA_LAZY_MODE_AUTO
    params->lazy_mode = setting_is("lazy_mode", "on")    ? LLAMA_LAZY_MODE_ON
                        : setting_is("lazy_mode", "off") ? LLAMA_LAZY_MODE_OFF
                                                         : LLAMA_LAZY_MODE_AUTO;
    return true;
#else
    (void)params;
    return !setting_is("lazy_mode", "on") || lacks("-lzm on");
#endif
}

bool set_load_mode(struct llama_model_params *params) {
    load_mode mode = asked_mode();
    if (mode.locks && !llama_supports_mlock()) return lacks("--mlock");
    return apply_mode(mode, params) && set_lazy_mode(params);
}

void report_load_mode(void) {
    load_mode asked = asked_mode();
    bool maps = asked.maps && llama_supports_mmap() && !findings.is_unmapped,
         locks = asked.locks && !findings.lock_failed,
         is_direct = asked.is_direct && ILAP_HAS_DIRECT_READS && !findings.direct_read_failed;
    host->effective("mmap", maps ? "true" : "false");
    host->effective("mlock", locks ? "true" : "false");
    host->effective("load_mode", is_direct       ? "dio"
                                 : maps && locks ? "mmap+mlock"
                                 : maps          ? "mmap"
                                 : locks         ? "mlock"
                                                 : "none");
    host->effective("lazy_mode", findings.reads_lazily ? "on" : "off");
    if (findings.lock_failed)
        host->warn("mlock_failed", "the system refused --mlock, so the weights may be paged out. "
                                   "Raise the limit with 'ulimit -l'.");
    if (asked.is_direct && !is_direct)
        host->warn("unused_setting", "-lm dio had no effect: llama.cpp cannot read this file "
                                     "without the system's cache.");
    if (setting_is("lazy_mode", "on") && !findings.reads_lazily)
        host->warn("unused_setting",
                   "-lzm on had no effect: this model has no tensor that is read on demand.");
}
