#include "timeline.h"

#include <errno.h>
#include <string.h>
#include <time.h>

static double now_us(const timeline *line) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3 - line->origin_us;
}

bool open_timeline(timeline *line, const char *path) {
    *line = (timeline){.file = fopen(path, "w")};
    if (!line->file) return fail(NULL, "cannot write %s: %s", path, strerror(errno));
    line->origin_us = now_us(line);
    fputs("[{\"ph\": \"M\", \"pid\": 1, \"name\": \"process_name\", \"args\": {\"name\": \"nodes, "
          "each run alone\"}}",
          line->file);
    return true;
}

void start_call(timeline *line) { line->call_start_us = now_us(line); }

void start_node(timeline *line) { line->node_start_us = now_us(line); }

static void write_span(const timeline *line, double start_us) {
    double end_us = now_us(line);
    fprintf(line->file, ",\n{\"ph\": \"X\", \"pid\": 1, \"tid\": 1, \"ts\": %.3f, \"dur\": %.3f, ",
            start_us, end_us - start_us);
}

void end_node(timeline *line, const struct ggml_tensor *node) {
    write_span(line, line->node_start_us);
    fprintf(line->file, "\"cat\": \"node\", \"name\": \"%s\", \"args\": {\"tensor\": \"",
            ggml_op_desc(node));
    for (const char *at = node->name; *at; at++)
        fputc(*at < ' ' || *at > '~' || *at == '"' || *at == '\\' ? '?' : *at, line->file);
    fputs("\"}}", line->file);
}

void end_call(timeline *line, size_t number) {
    write_span(line, line->call_start_us);
    fprintf(line->file, "\"cat\": \"call\", \"name\": \"compute %zu\"}", number);
}

bool close_timeline(timeline *line) {
    fputs("]\n", line->file);
    bool written = !ferror(line->file);
    written &= fclose(line->file) == 0;
    line->file = NULL;
    return written || fail(NULL, "cannot write the timeline: %s", strerror(errno));
}
