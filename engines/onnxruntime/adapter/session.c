#include "session.h"

#include "cache.h"
#include "replay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ort_prepare_environment(void) {
    /* Newer wheels start an uploader with the environment, before any call could turn it off. */
    setenv("ORT_DISABLE_TELEMETRY", "1", 0);
    if (host->mode() == ILAP_MODE_TRIAL) setenv("XLNX_ONNX_EP_REPORT_FILE", ORT_VITISAI_REPORT, 1);
}

/* These providers have thread pools of their own, which --threads should govern too. */
static void share_thread_count(const char *provider, ort_options *options) {
    const char *key = ort_equal(provider, "openvino")  ? "num_of_threads"
                      : ort_equal(provider, "xnnpack") ? "intra_op_num_threads"
                                                       : NULL;
    if (!key || ort_option(options, "load_config")) return;
    ort_default_option(options, key, setting("threads"));
    host->effective("threads", ort_option(options, key));
}

/* These providers can run on the CPU themselves, and the label should say so. */
static void note_hardware(const char *provider, const ort_options *options) {
    const char *device = ort_option(options, "device_type"),
               *backend = ort_option(options, "backend_path");
    if (!backend) backend = ort_option(options, "backend_type");
    if (ort_equal(provider, "openvino") && device) host->note("hardware", device);
    if ((ort_equal(provider, "qnn") && backend && strcasestr(backend, "cpu")) ||
        ort_equal(ort_option(options, "MLComputeUnits"), "CPUOnly"))
        host->note("hardware", "CPU");
}

static bool add_provider(OrtSessionOptions *session_options, const char *provider) {
    if (ort_equal(provider, "cpu")) return true;
    ort_options options = ort_read_options("provider_option");
    ort_choose_cache(provider, &options);
    share_thread_count(provider, &options);
    bool added = ort_append_provider(session_options, provider, &options);
    if (added) note_hardware(provider, &options);
    ort_free_options(&options);
    return added;
}

/* A session option that the user typed outranks the flag for the same thing. */
static void apply_switch(ort_options *entries, const char *name, const char *key) {
    if (*setting(name)) ort_default_option(entries, key, ort_is_on(name) ? "1" : "0");
    if (ort_option(entries, key)) host->effective(name, ort_option(entries, key));
}

static bool add_entries(OrtSessionOptions *options, const ort_session *session) {
    ort_options entries = ort_read_options("session_option");
    apply_switch(&entries, "spinning", "session.intra_op.allow_spinning");
    apply_switch(&entries, "flush_denormals", "session.set_denormal_as_zero");
    if (session->records_assignment)
        ort_set_option(&entries, "session.record_ep_graph_assignment_info", "1");
    bool added = true;
    for (size_t i = 0; added && i < entries.count; i++)
        added = ort_check(ort.AddSessionConfigEntry(options, entries.keys[i], entries.values[i]),
                          "ONNX Runtime refused a session option");
    ort_free_options(&entries);
    return added;
}

static unsigned optimization_level(void) {
    const char *level = setting("optimization");
    if (ort_equal(level, "none")) return ORT_OPTIMIZE_NONE;
    if (ort_equal(level, "basic")) return ORT_OPTIMIZE_BASIC;
    return ort_equal(level, "extended") ? ORT_OPTIMIZE_EXTENDED : ORT_OPTIMIZE_ALL;
}

static bool configure(OrtSessionOptions *options, ort_session *session) {
    const char *failure = "ONNX Runtime refused a setting", *provider = session->provider.text;
    session->records_assignment = ort.Session_GetEpGraphAssignmentInfo && host->will_describe();
    session->is_profiling = !session->records_assignment && host->mode() == ILAP_MODE_TRIAL &&
                            !ort_equal(provider, "cpu") && !ort_equal(provider, "vitisai");
    const char *folder = host->folder();
    session->is_profiling |= folder != NULL;
    char profile[PATH_MAX];
    snprintf(profile, sizeof profile, "%s/profile", folder ? folder : setting("scratch"));
    return ort_check(ort.SetIntraOpNumThreads(options, (int)strtol(setting("threads"), NULL, 10)),
                     failure) &&
           ort_check(ort.SetSessionGraphOptimizationLevel(options, optimization_level()),
                     failure) &&
           add_entries(options, session) &&
           (!session->is_profiling || ort_check(ort.EnableProfiling(options, profile), failure)) &&
           add_provider(options, provider);
}

/* With fresh options each time, since a failed attempt leaves its keys in them. */
static bool create(const char *model_path, ort_session *session) {
    const char *failure = "ONNX Runtime cannot load the model";
    OrtSessionOptions *options = NULL;
    bool created =
        ort_check(ort.CreateSessionOptions(&options), failure) && configure(options, session) &&
        ort_check(ort.CreateSession(ort.env, model_path, options, &session->handle), failure);
    if (options) ort.ReleaseSessionOptions(options);
    return created;
}

bool ort_open_session(const char *model_path, ort_session *session) {
    session->provider = ort_asked_provider();
    bool on_cpu = ort_equal(session->provider.text, "cpu");
    if (!on_cpu) host->asked_for(session->provider.text);
    bool opened = create(model_path, session);
    if (!opened && !on_cpu && ort_is_on("allow_fallback")) {
        host->note("fallback_reason", ort.last_failure);
        session->provider = ort_short_name("cpu");
        host->effective("threads", setting("threads"));
        opened = create(model_path, session);
    }
    if (!opened) return false;
    host->effective("provider", session->provider.text);
    session->is_on_cpu |= ort_equal(session->provider.text, "cpu");
    session->replay_option = ort_find_replay_option(session->provider.text);
    return ort_allow_replay(session->replay_option.text) &&
           ort_read_ports(session->handle, session->provider.text, &session->ports);
}

void ort_close_session(ort_session *session) {
    ort_release_ports(&session->ports);
    if (session->handle) ort.ReleaseSession(session->handle);
}

static bool report_assignment(const ort_session *session) {
    const char *failure = "ONNX Runtime cannot say where nodes run";
    const OrtEpAssignedSubgraph *const *parts;
    size_t count;
    if (!ort_check(ort.Session_GetEpGraphAssignmentInfo(session->handle, &parts, &count), failure))
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *provider;
        const OrtEpAssignedNode *const *nodes;
        size_t node_count;
        if (!ort_check(ort.EpAssignedSubgraph_GetEpName(parts[i], &provider), failure) ||
            !ort_check(ort.EpAssignedSubgraph_GetNodes(parts[i], &nodes, &node_count), failure))
            return false;
        host->placement(ort_short_name(provider).text, node_count);
    }
    return true;
}

bool ort_end_profile(const ort_session *session, const char *move_to) {
    char *path;
    if (!ort_check(ort.SessionEndProfiling(session->handle, ort.allocator, &path),
                   "ONNX Runtime cannot write its profile"))
        return false;
    bool moved =
        !move_to || rename(path, move_to) == 0 || ort_fail(NULL, "ONNX Runtime wrote no profile");
    if (!move_to) host->note("onnxruntime_profile", path);
    return ort_check(ort.AllocatorFree(ort.allocator, path), "") && moved;
}

bool ort_report_placement(const ort_session *session) {
    if (ort_equal(session->provider.text, "vitisai")) {
        ort_find_vitisai_report();
        return true;
    }
    if (ort.provider_used_cpu) {
        host->note("fallback_reason",
                   "OpenVINO could not compile the model for the NPU, and used its own CPU code");
    } else if (session->records_assignment) {
        return report_assignment(session);
    } else if (session->is_profiling) {
        return ort_end_profile(session, NULL);
    }
    host->placement("cpu", ILAP_ALL_NODES);
    return true;
}

bool ort_try_provider(const char *provider) {
    OrtSessionOptions *options = NULL;
    ort_options given = ort_read_options("provider_option");
    bool usable = ort_check(ort.CreateSessionOptions(&options), "ONNX Runtime cannot start") &&
                  ort_append_provider(options, provider, &given);
    if (options) ort.ReleaseSessionOptions(options);
    ort_free_options(&given);
    return usable;
}
