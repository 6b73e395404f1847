/* Runs a Python target, inside the user's interpreter. What a call passes through is here, in C;
 * all else is done by the Target of python/inferlap/_worker. */
#include "interpreter.h"
#include "kit.h"

#include <inferlap/adapter.h>

#include <dlfcn.h>
#include <stdbool.h>
#include <stdlib.h>

#define DECLARE(result, name, parameters) result(*name) parameters;
static struct {
    PYTHON_FUNCTIONS(DECLARE)
} py;

static PyObject *none;
static _Thread_local PyThreadState *released;

/* Each stream has a Target of its own. */
typedef struct {
    PyObject *target, *call, *reset_call, *synchronize_call, *returned;
    bool has_run, has_run_since_bind;
} stream;
static stream first;

/* Has the target describe the pending exception to the host. */
static int report_exception(const stream *s) {
    PyObject *type, *value, *traceback;
    py.PyErr_Fetch(&type, &value, &traceback);
    py.PyErr_NormalizeException(&type, &value, &traceback);
    py.Py_DecRef(py.PyObject_CallMethod(s->target, "report", "OO", value ? value : none,
                                        traceback ? traceback : none));
    py.PyErr_Clear();
    py.Py_DecRef(type);
    py.Py_DecRef(value);
    py.Py_DecRef(traceback);
    return 1;
}

static int discard(const stream *s, PyObject *result) {
    if (!result) return report_exception(s);
    py.Py_DecRef(result);
    return 0;
}

/* Keeps what one of the target's methods returns; None as NULL. */
static int fetch(const stream *s, const char *method, PyObject **into) {
    PyObject *result = py.PyObject_CallMethod(s->target, method, NULL);
    if (!result) return report_exception(s);
    py.Py_DecRef(*into);
    *into = result == none ? NULL : result;
    return *into ? 0 : discard(s, result);
}

/* A phase's __enter__ and __exit__, each bound to its name. */
static PyObject *enter_phase(PyObject *name, PyObject *arguments) {
    (void)arguments;
    py.Py_IncRef(none);
    host->begin_phase(py.PyBytes_AsString(name));
    return none;
}

static PyObject *exit_phase(PyObject *name, PyObject *arguments) {
    (void)arguments;
    host->end_phase(py.PyBytes_AsString(name));
    py.Py_IncRef(none);
    return none;
}

/* Called from Python, through ctypes. `name` is a bytes object. */
ILAP_EXPORT PyObject *ilap_python_hooks(PyObject *name);
PyObject *ilap_python_hooks(PyObject *name) {
    static PyMethodDef hooks[] = {{"__enter__", enter_phase, PYTHON_TAKES_TUPLE, NULL},
                                  {"__exit__", exit_phase, PYTHON_TAKES_TUPLE, NULL}};
    return py.Py_BuildValue("NN", py.PyCFunction_NewEx(&hooks[0], name, NULL),
                            py.PyCFunction_NewEx(&hooks[1], name, NULL));
}

static int start(const ilap_host *given) {
    bool found = true;
    host = given;
#define FIND(result, name, parameters)                                                             \
    found &= (*(void **)&py.name = dlsym(RTLD_DEFAULT, #name)) != NULL;
    PYTHON_FUNCTIONS(FIND)
    if (!found) return host->fail("this interpreter does not offer CPython's C interface", NULL);
    none = py.Py_BuildValue("");
    PyObject *program = py.PyImport_ImportModule("__main__");
    first.target = program ? py.PyObject_GetAttrString(program, "target") : NULL;
    py.Py_DecRef(program);
    if (!first.target) return host->fail("the Python adapter is for .py files", NULL);
    return discard(&first, py.PyObject_CallMethod(first.target, "start", "K",
                                                  (unsigned long long)(uintptr_t)host));
}

static int load(stream *s) {
    return fetch(s, "load", &s->call) || fetch(s, "resetter", &s->reset_call);
}

static int open_model(const ilap_host *given, const char *path, void **state) {
    (void)given, (void)path;
    *state = &first;
    return load(&first);
}

/* A target can start to use a device at any time, so each block looks again. */
static int choose(void *state, size_t workload) {
    stream *s = state;
    (void)workload;
    return fetch(s, "synchronizer", &s->synchronize_call);
}

/* The target reads them from the host. */
static int bind(void *state, const ilap_tensor *inputs, size_t count) {
    stream *s = state;
    (void)inputs, (void)count;
    int follows_call = s->has_run_since_bind;
    s->has_run_since_bind = false;
    return discard(s, py.PyObject_CallMethod(s->target, "bind", "i", follows_call));
}

static int reset(void *state) {
    const stream *s = state;
    return s->reset_call ? discard(s, py.PyObject_CallObject(s->reset_call, NULL)) : 0;
}

/* As in a user's loop, a call pays for freeing what the last one returned. */
static int run(void *state) {
    stream *s = state;
    py.Py_DecRef(s->returned);
    s->returned = py.PyObject_CallObject(s->call, NULL);
    if (!s->returned) return report_exception(s);
    s->has_run_since_bind = true;
    if (s->has_run) return 0;
    s->has_run = true;
    return choose(state, 0);
}

static int synchronize(void *state) {
    const stream *s = state;
    if (!s->synchronize_call) return 0;
    host->begin_phase("synchronize");
    PyObject *result = py.PyObject_CallObject(s->synchronize_call, NULL);
    host->end_phase("synchronize");
    return discard(s, result);
}

static int show_returned(const stream *s, const char *method) {
    return discard(
        s, py.PyObject_CallMethod(s->target, method, "(O)", s->returned ? s->returned : none));
}

static int describe(void *state) { return show_returned(state, "describe"); }

static int read_outputs(void *state) { return show_returned(state, "read_outputs"); }

static int call_method(const stream *s, const char *method) {
    return discard(s, py.PyObject_CallMethod(s->target, method, NULL));
}

static int check(void *state) { return call_method(state, "check"); }

/* The target writes through the two addresses. */
/* NOLINTNEXTLINE(readability-non-const-parameter) */
static int device_time(void *state, uint64_t *work_ns, uint64_t *copy_ns) {
    const stream *s = state;
    return discard(s, py.PyObject_CallMethod(s->target, "device_time", "KK",
                                             (unsigned long long)(uintptr_t)work_ns,
                                             (unsigned long long)(uintptr_t)copy_ns));
}

/* These two serve only the engines that are driven from Python. */
static int write_profile(void *state, const char *path) {
    return discard(state, py.PyObject_CallMethod(first.target, "write_profile", "y", path));
}

static int list_devices(void) { return call_method(&first, "list_devices"); }

/* A stream's thread is new to Python the first time, and stays known to it from then on. */
static void waiting(int is_waiting) {
    if (!first.target) return;
    if (is_waiting)
        released = py.PyEval_SaveThread();
    else if (released)
        py.PyEval_RestoreThread(released);
    else
        py.PyGILState_Ensure();
}

/* The first target closes itself once the worker returns, which covers a failed load too. */
static void close_model(void *state) {
    const stream *s = state;
    py.Py_DecRef(s->returned);
    py.Py_DecRef(s->synchronize_call);
    py.Py_DecRef(s->reset_call);
    py.Py_DecRef(s->call);
}

static void close_stream(void *state) {
    stream *s = state;
    close_model(s);
    if (s->target) call_method(s, "close");
    py.Py_DecRef(s->target);
    free(s);
}

static int open_stream(void *first_state, void **state) {
    stream *s = *state = allocate(1, sizeof *s);
    if (!fetch(first_state, "open_stream", &s->target) && !load(s)) return 0;
    close_stream(s);
    return 1;
}

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {.size = sizeof adapter,
                                         .start = start,
                                         .open = open_model,
                                         .bind = bind,
                                         .choose = choose,
                                         .reset = reset,
                                         .run = run,
                                         .synchronize = synchronize,
                                         .describe = describe,
                                         .read_outputs = read_outputs,
                                         .check = check,
                                         .device_time = device_time,
                                         .waiting = waiting,
                                         .profile = write_profile,
                                         .list_devices = list_devices,
                                         .open_stream = open_stream,
                                         .close_stream = close_stream,
                                         .close = close_model};
    return &adapter;
}
