#include "cache.h"

#include <dirent.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    const char *provider;
    const char *folder_keys[2]; /* the second is an older spelling */
    const char *switch_key, *switch_on;
    long since_version; /* an older one may refuse the key */
} cache_options;

static const cache_options caches[] = {
    {"openvino", {"cache_dir"}},
    {"coreml", {"ModelCacheDirectory"}, .since_version = 21},
    {"migraphx", {"migraphx_model_cache_dir"}, .since_version = 24},
    {"nvtensorrtrtx", {"nv_runtime_cache_path"}, .since_version = 24},
    {"tensorrt", {"trt_engine_cache_path"}, "trt_engine_cache_enable", "1"},
    /* VitisAI keeps its cache in memory unless told not to, and then saves no compile and no
       report. */
    {"vitisai", {"cache_dir", "cacheDir"}, "enable_cache_file_io_in_mem", "0"},
};

static void private_folder(char folder[PATH_MAX]) {
    snprintf(folder, PATH_MAX, "%s/cache", host->setting("scratch", 0));
}

static void point(const cache_options *cache, ort_options *options) {
    bool is_trial = host->mode() == ILAP_MODE_TRIAL, in_use = true;
    const char *typed = NULL;
    for (size_t i = 0; i < 2 && cache->folder_keys[i] && !typed; i++)
        typed = ort_option(options, cache->folder_keys[i]);
    if (cache->switch_key) {
        ort_default_option(options, cache->switch_key, cache->switch_on);
        in_use =
            ort_means_on(ort_option(options, cache->switch_key)) == ort_means_on(cache->switch_on);
        if (is_trial) ort_set_option(options, cache->switch_key, cache->switch_on);
    }
    if (in_use) host->note("compile_cache", typed ? typed : "private");
    if (typed && !is_trial) return;

    char folder[PATH_MAX];
    private_folder(folder);
    mkdir(folder, 0700);
    for (size_t i = 0; i < 2 && cache->folder_keys[i]; i++)
        if (!typed || ort_option(options, cache->folder_keys[i]))
            ort_set_option(options, cache->folder_keys[i], folder);
    /* TensorRT's record of kernel timings is a second cache, which would warm a cold compile. */
    if (is_trial && ort_option(options, "trt_timing_cache_path"))
        ort_set_option(options, "trt_timing_cache_path", folder);
}

void ort_choose_cache(const char *provider, ort_options *options) {
    for (size_t i = 0; i < sizeof caches / sizeof caches[0]; i++)
        if (ort_equal(caches[i].provider, provider) && ort.minor_version >= caches[i].since_version)
            point(&caches[i], options);
}

/* It is in the folder named by the cache key, which VitisAI may have chosen itself. */
void ort_find_vitisai_report(void) {
    char folder[PATH_MAX], path[2 * PATH_MAX];
    private_folder(folder);
    DIR *listing = opendir(folder);
    bool found = false;
    for (const struct dirent *entry; listing && !found && (entry = readdir(listing));) {
        snprintf(path, sizeof path, "%s/%s/" ORT_VITISAI_REPORT, folder, entry->d_name);
        found = access(path, R_OK) == 0;
    }
    if (listing) closedir(listing);
    if (found)
        host->note("vitisai_report", path);
    else
        host->note(
            "fallback_reason",
            "VitisAI wrote no report of its own, so nothing shows that any node ran on the NPU");
}
