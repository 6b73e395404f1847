#include "trace.h"

#include <errno.h>
#include <string.h>
#include <time.h>

double clock_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

FILE *open_trace(const char *path, const char *title) {
    FILE *file = fopen(path, "w");
    if (file)
        fprintf(file,
                "[{\"ph\": \"M\", \"pid\": 1, \"name\": \"process_name\", \"args\": {\"name\": "
                "\"%s\"}}",
                title);
    else
        fail(NULL, "cannot write %s: %s", path, strerror(errno));
    return file;
}

static void write_span(FILE *file, double start_us, double end_us) {
    /* With no decimal point, which is a comma once a driver has adopted the user's locale. */
    fprintf(file, ",\n{\"ph\": \"X\", \"pid\": 1, \"tid\": 1, \"ts\": %.0fe-3, \"dur\": %.0fe-3, ",
            1000 * start_us, 1000 * (end_us - start_us));
}

static void write_text(FILE *file, const char *before, const char *text) {
    fprintf(file, "%s\"", before);
    for (const char *at = text; at && *at; at++)
        fputc(*at < ' ' || *at > '~' || *at == '"' || *at == '\\' ? '?' : *at, file);
    fputc('"', file);
}

void write_trace_node(FILE *file, const trace_node *node) {
    write_span(file, node->start_us, node->end_us);
    write_text(file, "\"cat\": \"node\", \"name\": ", node->op);
    write_text(file, ", \"args\": {\"tensor\": ", node->name);
    write_text(file, ", \"device\": ", node->device);
    write_text(file, ", \"inputs\": ", node->inputs);
    write_text(file, ", \"outputs\": ", node->outputs);
    fputs("}}", file);
}

void write_trace_call(FILE *file, double start_us, double end_us, size_t number) {
    write_span(file, start_us, end_us);
    fprintf(file, "\"cat\": \"call\", \"name\": \"compute %zu\"}", number);
}

bool close_trace(FILE *file) {
    fputs("]\n", file);
    bool written = !ferror(file);
    written &= fclose(file) == 0;
    return written || fail(NULL, "cannot write the timeline: %s", strerror(errno));
}
