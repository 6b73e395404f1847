#include "profile.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define NO_PROFILE "LiteRT gives no profile"

bool lrt_open_profile(lrt_profile *profile, const lrt_compiled *compiled) {
    profile->device = compiled->device;
    if (!lrt_check(lrt.LiteRtCompiledModelGetProfiler(compiled->handle, &profile->profiler),
                   NO_PROFILE))
        return false;
    snprintf(profile->path, sizeof profile->path, "%s/nodes.json", host->folder());
    return (profile->file = open_trace(profile->path, "nodes, one after another"));
}

static bool is_within_delegate(const ProfiledEventData *event) {
    return event->event_type == LRT_DELEGATE_EVENT || event->event_type == LRT_TIMED_DELEGATE_EVENT;
}

/* A delegate is one of the graph's nodes. Where it times its own operators, those follow it and
 * stand in its place. They have a length and no start, so all are laid end to end. */
static void write_events(const lrt_profile *profile, const ProfiledEventData *events,
                         size_t count) {
    double at_us = profile->start_us;
    uint64_t node = 0;
    const char *device = "cpu";
    for (const ProfiledEventData *event = events; event < events + count; event++) {
        bool is_node = event->event_type == LRT_OPERATOR_EVENT;
        if (is_node) {
            bool is_builtin =
                strspn(event->tag, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == strlen(event->tag) &&
                !strstr(event->tag, "LITERT");
            node = event->event_metadata1;
            device = is_builtin || strcasestr(event->tag, "xnnpack")
                         ? "cpu"
                         : lrt_device_name(profile->device);
        }
        if (is_node ? event + 1 < events + count && is_within_delegate(event + 1)
                    : !is_within_delegate(event))
            continue;
        char name[64];
        snprintf(name, sizeof name, is_node ? "node %" PRIu64 : "node %" PRIu64 ".%" PRIu64, node,
                 event->event_metadata1);
        write_trace_node(profile->file, &(trace_node){at_us, at_us + (double)event->elapsed_time_us,
                                                      event->tag, name, device});
        /* A node that starts as the last one did would be taken to hold it. */
        at_us += event->elapsed_time_us ? (double)event->elapsed_time_us : 1e-3;
    }
}

bool lrt_turn_profile(lrt_profile *profile) {
    int count = 0;
    if (profile->end_us > 0) {
        if (!lrt_check(lrt.LiteRtGetNumProfilerEvents(profile->profiler, &count), NO_PROFILE))
            return false;
        ProfiledEventData *events = allocate((size_t)count, sizeof *events);
        bool is_read =
            !count ||
            lrt_check(lrt.LiteRtGetProfilerEvents(profile->profiler, count, events), NO_PROFILE);
        if (is_read) write_events(profile, events, (size_t)count);
        free(events);
        if (!is_read) return false;
        write_trace_call(profile->file, profile->start_us, profile->end_us, ++profile->calls);
    }
    profile->end_us = 0;
    return lrt_check(lrt.LiteRtStartProfiler(profile->profiler), NO_PROFILE);
}

bool lrt_finish_profile(lrt_profile *profile, const char *path) {
    bool is_written = lrt_turn_profile(profile);
    is_written &= close_trace(profile->file);
    profile->file = NULL;
    return is_written && (rename(profile->path, path) == 0 || fail(NULL, "cannot write %s", path));
}
