#include "session.h"

#include "cache.h"
#include "dimensions.h"
#include "replay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void ort_prepare_environment(void) {
    /* Newer wheels start an uploader with the environment, before any call could turn it off. */
    setenv("ORT_DISABLE_TELEMETRY", "1", 0);
    if (host->mode() == ILAP_MODE_TRIAL) setenv("XLNX_ONNX_EP_REPORT_FILE", ORT_VITISAI_REPORT, 1);
}

/* True too for OpenVINO where nothing says which device it chose. */
static bool computes_on_cpu(const char *provider, const char *hardware) {
    static const char *const always[] = {"cpu", "xnnpack", "dnnl", "acl", "armnn", "azure"};
    if (ort_equal(provider, "openvino"))
        return !strstr(hardware, "GPU") && !strstr(hardware, "NPU");
    return ort_is_among(provider, always, COUNT(always)) || ort_equal(hardware, "CPU") ||
           ort_equal(hardware, ORT_EMULATED);
}

static bool add_provider(OrtSessionOptions *options, ort_session *session) {
    const char *provider = session->provider.text;
    ort_name hardware;
    if (!ort_append_provider(options, provider, &hardware)) return false;
    if (*hardware.text) host->note("hardware", hardware.text);
    session->is_on_cpu = computes_on_cpu(provider, hardware.text);
    return !ort_needs_fixed_dimensions(provider) || ort_fix_dimensions(options);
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

static bool enable_profiling(OrtSessionOptions *options, const char *folder, const char *failure) {
    ilap_native_letter *prefix = ilap_native_path(join_path(folder, "profile").text);
    bool is_enabled = ort_check(ort.EnableProfiling(options, prefix), failure);
    free(prefix);
    return is_enabled;
}

static bool configure(OrtSessionOptions *options, ort_session *session) {
    const char *failure = "ONNX Runtime refused a setting", *provider = session->provider.text;
    session->records_assignment = ort.Session_GetEpGraphAssignmentInfo && host->will_describe();
    session->is_profiling = !session->records_assignment && host->mode() == ILAP_MODE_TRIAL &&
                            !ort_equal(provider, "cpu") && !ort_equal(provider, "vitisai");
    const char *folder = host->folder();
    session->is_profiling |= folder != NULL;
    return ort_check(ort.SetIntraOpNumThreads(options, (int)strtol(setting("threads"), NULL, 10)),
                     failure) &&
           ort_check(ort.SetSessionGraphOptimizationLevel(options, optimization_level()),
                     failure) &&
           add_entries(options, session) &&
           (!session->is_profiling ||
            enable_profiling(options, folder ? folder : setting("scratch"), failure)) &&
           add_provider(options, session);
}

/* With fresh options each time, since a failed attempt leaves its keys in them. */
static bool create(const char *model_path, ort_session *session) {
    const char *failure = "ONNX Runtime cannot load the model";
    OrtSessionOptions *options = NULL;
    ilap_native_letter *path = ilap_native_path(model_path);
    bool created = ort_check(ort.CreateSessionOptions(&options), failure) &&
                   configure(options, session) &&
                   ort_check(ort.CreateSession(ort.env, path, options, &session->handle), failure);
    if (options) ort.ReleaseSessionOptions(options);
    free(path);
    return created;
}

/* A provider that cannot take an option, or cannot start its device, often only logs that. The
 * reason is shown if it turns out to have taken no node. */
static void explain_provider(const char *provider) {
    char text[sizeof ort.last_failure + 128];
    for (size_t i = 0; i < ort.complaint_count; i++) {
        snprintf(text, sizeof text, "%s logged: %s", provider, ort.complaints[i]);
        host->warn("unused_setting", text);
    }
    if (*ort_logged_error())
        snprintf(text, sizeof text, "%s took no node: %s", provider, ort_logged_error());
    else if (ort_unfixed_input())
        snprintf(text, sizeof text,
                 "%s took no node: it needs fixed shapes, and a free dimension of '%.200s' has no "
                 "name of its own to fix it by",
                 provider, ort_unfixed_input());
    else
        return;
    host->note("fallback_reason", text);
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
    if (!ort_equal(session->provider.text, "cpu")) explain_provider(session->provider.text);
    session->replay_option = ort_find_replay_option(session->provider.text);
    return ort_allow_replay(session->replay_option.text) &&
           ort_read_ports(session->handle, session->provider.text, &session->ports);
}

void ort_close_session(ort_session *session) {
    ort_release_ports(&session->ports);
    if (session->handle) ort.ReleaseSession(session->handle);
}

static bool report_assignment(ort_session *session) {
    const char *failure = "ONNX Runtime cannot say where nodes run";
    const OrtEpAssignedSubgraph *const *parts;
    size_t count;
    if (!ort_check(ort.Session_GetEpGraphAssignmentInfo(session->handle, &parts, &count), failure))
        return false;
    session->took_no_node = true;
    for (size_t i = 0; i < count; i++) {
        const char *provider;
        const OrtEpAssignedNode *const *nodes;
        size_t node_count;
        if (!ort_check(ort.EpAssignedSubgraph_GetEpName(parts[i], &provider), failure) ||
            !ort_check(ort.EpAssignedSubgraph_GetNodes(parts[i], &nodes, &node_count), failure))
            return false;
        host->placement(ort_short_name(provider).text, node_count);
        if (!ort_equal(ort_short_name(provider).text, "cpu")) session->took_no_node = false;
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

bool ort_report_placement(ort_session *session) {
    if (ort_equal(session->provider.text, "vitisai")) {
        ort_find_vitisai_report();
        return true;
    }
    if (ort.provider_used_cpu) {
        session->took_no_node = true;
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
    ort_name hardware;
    bool usable = ort_check(ort.CreateSessionOptions(&options), "ONNX Runtime cannot start") &&
                  ort_append_provider(options, provider, &hardware);
    if (options) ort.ReleaseSessionOptions(options);
    return usable;
}
